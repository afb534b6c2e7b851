import { traceInFiles } from '../../../claims/engine/trace.ts';
import { declares } from '../../../claims/tasks/declared.ts';
import { manifestsOf, offers } from '../../../claims/tasks/manifests.ts';
import { heirOf } from '../../../claims/tasks/task-heir.ts';
import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import type { Change } from '../../../core/history.ts';
import { placeOf } from '../../../documents/edit.ts';
import { changeEvidence, neverEvidence } from '../../../documents/evidence.ts';
import { placeText } from '../../../formats/data-places.ts';
import type { HookHandler } from '../../../formats/hosts/hooks.ts';
import { invocationsIn } from '../../../formats/tasks/invocation.ts';
import type { Launch } from '../launch/launches.ts';
import { resolveScript } from '../launch/script-path.ts';
import type { HookFile } from './hook-files.ts';

/** A hook that runs a package script, a make target or a recipe that is not there. */
export async function missingTaskOf(
  context: CheckContext,
  { file, origin }: HookFile,
  event: string,
  handler: HookHandler,
  launch: Launch,
): Promise<Observation | undefined> {
  const [invocation] = launch.isGuarded ? [] : invocationsIn(launch.words);
  if (!invocation || invocation.workspaces.length > 0 || invocation.file !== undefined) return undefined;
  const manifests = manifestsOf(context);
  const { runner, program, mayBeBinary } = invocation;
  const name = invocation.name.value;
  const folder = resolveScript(context, origin, launch.folders, invocation.folder ?? '.')?.path;
  const path = folder === undefined ? undefined : manifests.nearest(runner, folder);
  const manifest = path === undefined ? undefined : await manifests.load(runner)(path);
  if (!manifest || manifest.open || offers(manifest, name) || /[$./]/.test(name)) return undefined;
  const paths = manifest.files.map((source) => source.path);
  const loss = await traceInFiles(context, paths, (world) => declares(world, runner, manifest.files, name));
  if (mayBeBinary && (!loss || (await manifests.mayProvide(name)))) return undefined;
  const source = manifest.files.find((one) => one.path === loss?.path);
  const writtenIn = async (): Promise<Change | undefined> =>
    (
      await traceInFiles(
        context,
        [file.path],
        async (world) => !(await world.read(file.path, ({ text }) => text.includes(name))),
      )
    )?.change;
  const heir = loss && source && (await heirOf(context, { ...source, runner, name, change: loss.change }, writtenIn));
  return {
    severity: 'error',
    ...placeOf(file, await placeText(file, handler.keys, name)),
    message: `the ${event} hook has ${program} run "${name}", which is not in ${manifest.path}`,
    evidence: [loss ? changeEvidence('removed', loss.change, loss.path) : await neverEvidence(context.history)],
    suggestion: heir?.name,
  };
}
