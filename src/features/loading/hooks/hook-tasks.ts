import { neverThere, wasNamedIn } from '../../../claims/paths/fate.ts';
import { type Manifests, offers } from '../../../claims/tasks/manifests.ts';
import { findLoss } from '../../../claims/tasks/task-history.ts';
import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { placeOf } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { placeText } from '../../../formats/data-places.ts';
import type { HookHandler } from '../../../formats/hosts/hooks.ts';
import { invocationsIn } from '../../../formats/tasks/invocation.ts';
import type { Launch } from '../launch/launches.ts';
import { resolveScript } from '../launch/script-path.ts';
import type { HookFile } from './hook-files.ts';

/** A hook that runs a package script, a make target or a recipe that is not there. */
export async function missingTaskOf(
  context: CheckContext,
  manifests: Manifests,
  { file, origin }: HookFile,
  event: string,
  handler: HookHandler,
  launch: Launch,
): Promise<Observation | undefined> {
  const [invocation] = launch.isGuarded ? [] : invocationsIn(launch.words);
  if (!invocation || invocation.workspaces.length > 0 || invocation.file !== undefined) return undefined;
  const { runner, program, mayBeBinary } = invocation;
  const name = invocation.name.value;
  const folder = resolveScript(context, origin, launch.folders, invocation.folder ?? '.')?.path;
  const path = folder === undefined ? undefined : manifests.nearest(runner, folder);
  const manifest = path === undefined ? undefined : await manifests.load(runner, path, true);
  if (!manifest || manifest.open || offers(manifest, name) || /[$./]/.test(name)) return undefined;
  const loss = await findLoss(
    await context.history.past(),
    runner,
    manifest,
    name,
    wasNamedIn({ file: file.path, as: name }),
  );
  if (mayBeBinary && (!loss || (await manifests.mayProvide(name)))) return undefined;
  return {
    severity: 'error',
    ...placeOf(file, await placeText(file, handler.keys, name)),
    message: `the ${event} hook has ${program} run "${name}", which is not in ${manifest.path}`,
    evidence: [loss ? changeEvidence('removed', loss.change) : await neverThere(context)],
    suggestion: loss?.renamedTo,
  };
}
