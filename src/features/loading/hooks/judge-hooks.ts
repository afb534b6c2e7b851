import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { brokenCommands } from './broken-commands.ts';
import { pathFaults } from './command-paths.ts';
import { variableFaults } from './command-variables.ts';
import { deadGroups } from './dead-groups.ts';
import type { HookFile } from './hook-files.ts';
import { idleOptions } from './hook-options.ts';
import { rejectedHooks } from './rejected-hooks.ts';
import { judgeScripts } from './scripts/judge-scripts.ts';

/** What is wrong with the hooks of some files, and the scripts that were read for it. */
export async function judgeHooks(
  context: CheckContext,
  hookFiles: HookFile[],
): Promise<{ observations: Observation[]; files: string[] }> {
  const found = await Promise.all(
    hookFiles.flatMap((hookFile) => [
      rejectedHooks(hookFile),
      deadGroups(hookFile),
      idleOptions(hookFile),
      brokenCommands(context, hookFile),
      pathFaults(context, hookFile),
      variableFaults(context, hookFile),
    ]),
  );
  const scripts = await judgeScripts(context, hookFiles);
  return { observations: [...found.flat(), ...scripts.observations], files: scripts.files };
}
