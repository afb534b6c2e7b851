import type { Check } from '../../core/check.ts';
import { judgeKind } from '../engine/judge.ts';
import { outcomeOfKinds } from '../engine/outcome.ts';
import { agent } from '../kinds/agent.ts';
import { definition } from '../kinds/definition.ts';
import { flag } from '../kinds/flag.ts';
import { sampleImport } from '../kinds/import.ts';
import { parameter } from '../kinds/parameter.ts';
import { quoted } from '../kinds/quoted.ts';
import { sampleKey } from '../kinds/sample-key.ts';
import { settingKey } from '../kinds/setting-key.ts';
import { signature } from '../kinds/signature.ts';
import { snippet } from '../kinds/snippet.ts';
import { subcommand } from '../kinds/subcommand.ts';
import { tool } from '../kinds/tool.ts';
import { variable } from '../kinds/variable.ts';
import { judgeNames } from '../symbols/judge-names.ts';

export const staleSymbol: Check = {
  id: 'stale-symbol',
  category: 'documentation',
  summary:
    'The instructions name a function, class, variable, flag, key, tool, route, subcommand or skill that is gone.',
  explanation: `A name is reported if no code or settings file has it now, and git shows the commit that took it out. Comments, changelogs and the mocks of tests do not keep a name alive. It works in any language, by patterns.

It reads names in inline code, in bold and in samples of code or settings: functions, classes, fields, parameters, environment variables, flags, keys, MCP tools, subcommands, skills and subagents, and strings such as routes, tables and messages. An import in a sample is compared with its module, a function's signature with its definition, and a key such as \`server.port\` with the file that the text names.

A name that never existed is reported only from the company that it keeps. \`SHOP_PORT\` is, if it is listed with other \`SHOP_\` variables that the code does read. Any other name is, if the project defines two thirds of the names in its list, column or enumeration. A skill, command or subagent may describe other code, so there this is a warning only for the name of a type.

- **error**: the project defined the name, and the line has not been touched since that commit.
- **warning**: the line was edited later, or is a sample or an example, or something outside the project may still answer to the name, as with an environment variable or a deleted skill.
- **info**: the line was written after the name went, or may be telling of that, or the code only used the name, which may be a library's.

It is also **info** where the text may mean something else, unless a change under \`--staged\` or \`--since\` removes the name:

- The name's whole package left the project.
- It is an example of a prefix or suffix that its line gives first.
- A field lives on in another spelling, as \`dry_run\` for \`dryRun\`.
- It is only a field, a key or a string, and its line was edited later.
- It was a word that stood only in a string, or a key whose whole file went, and it has no new name.
- The text sets and uses the variable itself.
- Only a script that the text does not name had it.
- A sample calls it with no object or import, or defines the function itself.
- A key left a tool's hidden file of settings.
- A skill's new name stands beside its old one.

What uncommitted edits and the three newest commits removed is always found, and so is all that a change under \`--staged\` or \`--since\` removed. Older code is searched up to \`limits.historyBytes\`, the likeliest first: files named like the symbol, named near it, holding the names beside it or changed together with its line, then deleted files, then the newest changes. A note says when the search stopped at that limit.

Following a skill's rename is a safe fix where the finding is an error. A symbol's new name is offered for review, and only if nothing else changed around its definition.`,
  needs: ['history'],

  find(context) {
    return outcomeOfKinds(context, [
      judgeKind(context, agent),
      judgeKind(context, sampleImport),
      judgeKind(context, settingKey),
      judgeNames(context, [definition, variable, flag, tool, snippet, quoted, sampleKey]),
      judgeKind(context, parameter),
      judgeKind(context, signature),
      judgeKind(context, subcommand),
    ]);
  },
};
