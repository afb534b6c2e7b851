import type { Check } from '../../core/check.ts';
import { documentOutcome } from '../../documents/outcome.ts';
import { staleReferencesOf } from '../paths/stale-references.ts';
import { staleTasks } from '../tasks/stale-tasks.ts';

export const staleCommand: Check = {
  id: 'stale-command',
  category: 'documentation',
  summary: 'The instructions give a command whose script, target or file is not there.',
  explanation: `Covers npm, pnpm, yarn and bun scripts (with workspaces, \`--filter\` and a preceding \`cd\`), make targets, just recipes and Task tasks (with their includes), and the script file that a command line runs. Nothing is ever run.

- **error**: git shows the commit that removed it, and the line has not been touched since.
- **warning**: the line was edited later, another manifest has the name, or it never existed.
- **info**: it may be a dependency's binary, a computed target, or an example.

The fix is safe when the task's command, or the script file's content, can be followed to exactly one present name, and the text does not speak of another time or place.`,
  needs: [],

  async find(context) {
    const [scripts, tasks] = await Promise.all([staleReferencesOf(context, 'script'), staleTasks(context)]);
    return documentOutcome(context, {
      observations: [...scripts.observations, ...tasks.observations],
      references: scripts.references + tasks.checked,
      problems: tasks.problems,
    });
  },
};
