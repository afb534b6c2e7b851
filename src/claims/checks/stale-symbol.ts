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
import { snippet } from '../kinds/snippet.ts';
import { subcommand } from '../kinds/subcommand.ts';
import { tool } from '../kinds/tool.ts';
import { variable } from '../kinds/variable.ts';
import { judgeNames } from '../symbols/judge-names.ts';

export const staleSymbol: Check = {
  id: 'stale-symbol',
  category: 'documentation',
  summary: 'The instructions name a function, class, variable, flag, subcommand, skill or subagent that is gone.',
  explanation: `A name is reported only if no code or settings file has it now, and git shows the commit that removed its definition. Comments and changelogs neither define a name nor keep it alive. It works in any language, by patterns.

- **error**: the line has not been touched since that commit.
- **warning**: the line was edited later or gives the name as an example, or something outside the project may still answer to the name, as with an environment variable or a deleted skill.
- **info**: the text may be telling of its removal, or was written since as an example.

Old versions of the code are searched up to \`limits.historyBytes\`, the likeliest first: files named like the symbol, named near it or changed together with the instructions, then deleted files, then the newest changes. A note says when the search stopped at that limit.

Following a skill's rename is a safe fix. A symbol's likely new name is for review.`,
  needs: ['history'],

  find(context) {
    return outcomeOfKinds(context, [
      judgeKind(context, agent),
      judgeKind(context, sampleImport),
      judgeKind(context, settingKey),
      judgeNames(context, [definition, variable, flag, tool, snippet, quoted, sampleKey]),
      judgeKind(context, parameter),
      judgeKind(context, subcommand),
    ]);
  },
};
