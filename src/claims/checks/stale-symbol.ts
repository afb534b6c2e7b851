import type { Check } from '../../core/check.ts';
import { discover } from '../../documents/discover.ts';
import { documentOutcome } from '../../documents/outcome.ts';
import { symbolMentionsOf } from '../symbols/mentions.ts';
import { argumentsAt, ownProgramsOf } from '../symbols/own-programs.ts';
import { staleAgents } from '../symbols/stale-agents.ts';
import { staleDefinitions } from '../symbols/stale-definitions.ts';
import { staleSubcommands } from '../symbols/stale-subcommands.ts';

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

  async find(context) {
    const documents = (await discover(context)).documents.filter(({ standing }) => standing.is === 'own');
    const programs = documents.length > 0 ? await ownProgramsOf(context) : new Set<string>();
    const isOwnCommand = (line: string): boolean =>
      argumentsAt(line, programs) !== undefined ||
      /^\s*(?:\S+ +){0,3}(?:\.\/|scripts\/|bin\/|tools\/)[\w./-]+ /.test(line);
    const mentions = documents.flatMap((document) => symbolMentionsOf(document, isOwnCommand));
    const [definitions, ...others] = await Promise.all([
      staleDefinitions(context, mentions),
      staleSubcommands(context, documents, programs),
      documents.length > 0 ? staleAgents(context, documents) : [],
    ]);
    return documentOutcome(context, {
      observations: [...definitions.observations, ...others.flat()].filter((one) => one !== undefined),
      notes: definitions.notes,
      references: mentions.length,
    });
  },
};
