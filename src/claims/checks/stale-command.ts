import type { Check } from '../../core/check.ts';
import { judgeKind } from '../engine/judge.ts';
import { outcomeOfKinds } from '../engine/outcome.ts';
import { impliedPath } from '../kinds/implied-path.ts';
import { lostTask } from '../kinds/lost-task.ts';
import { projectFile } from '../kinds/project-file.ts';
import { selectedPackage } from '../kinds/selected-package.ts';
import { task } from '../kinds/task.ts';
import { taskScript } from '../kinds/task-script.ts';
import { staleReferencesOf } from '../paths/stale-references.ts';

export const staleCommand: Check = {
  id: 'stale-command',
  category: 'documentation',
  summary: 'The instructions give a command whose script, target or file is not there.',
  explanation: `Covers npm, pnpm, yarn and bun scripts (with workspaces, \`--filter\` and a preceding \`cd\`), make targets, just recipes and Task tasks (with their includes), and the script file that a command line runs. Nothing is ever run.

Where git shows that the project had it, it also covers:

- a task of Cargo (aliases and cargo-make), Composer, DDEV, Deno, Gradle, Hatch, mise, Mix, moon, Nox, Nx, PDM, Pixi, Poe, Poetry, Rake, tox, Turborepo, uv, \`swift run\` or \`zig build\`;
- the script file that a task runs;
- the package that a command selects, as with \`pnpm --filter\`, \`npm -w\` or \`cargo -p\`;
- the folder of \`cd web\` or \`make -C web\`, and the module of \`python -m\`, which are at most a warning outside the gate;
- the file that a command needs, such as \`.gitmodules\` for \`git submodule update\`, or a lock file that gave way to another package manager's.

- **error**: git shows the commit that removed it, and the line has not been touched since.
- **warning**: the line was edited later, another manifest has the name, a plugin could bring it, or it never existed.
- **info**: it may be a dependency's binary, a computed target, or an example. So is a task or script that never existed, if the text names it in passing or may have been written for any project, as a skill may.

The fix is safe when the task's command, or the script file's content, can be followed to exactly one present name, and the text does not speak of another time or place. A similar name is only suggested.`,
  needs: [],

  find: (context) =>
    outcomeOfKinds(context, [
      staleReferencesOf(context, 'script'),
      judgeKind(context, lostTask),
      judgeKind(context, task),
      judgeKind(context, taskScript),
      judgeKind(context, projectFile),
      judgeKind(context, selectedPackage),
      judgeKind(context, impliedPath),
    ]),
};
