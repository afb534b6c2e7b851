import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { joinPath, parentOf } from '../../core/paths.ts';
import { isIgnored } from '../../core/snapshot/ignore-rules.ts';
import { exists } from '../../core/snapshot/locate.ts';
import { scriptOf } from '../../formats/programs.ts';
import { commandsIn } from '../../formats/shell.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { tasksOf } from '../tasks/declared.ts';
import { type Manifest, manifestsOf, offers } from '../tasks/manifests.ts';
import { type PlacedTask, placedTasksOf } from '../tasks/place.ts';

interface Script {
  written: string;
  path: string;
}

interface TaskScript extends PlacedTask {
  manifest: Manifest;
  script: Script;
}

/** A task that is still declared, and runs a script file of the project. */
export const taskScript: ClaimKind<TaskScript> = {
  async extract(document, context) {
    const found = (await placedTasksOf(context)(document)).map(async (task) => {
      const { runner, meant, name } = task;
      const candidates = runner.manifests ? meant : await manifestsOf(context).offering(runner)(name.value);
      const manifest = sole(candidates.filter((one) => offers(one, name.value)));
      return manifest ? scriptsOf(manifest)(name.value).map((script) => ({ ...task, manifest, script })) : [];
    });
    return (await Promise.all(found)).flat();
  },

  // A file that git ignores is built, or each person's own.
  holds: async ({ script: { path } }, world) =>
    world.sources
      ? (await world.bytes(path)) !== undefined
      : exists(world.context.snapshot, path) || isIgnored(world.context.snapshot, path, false),

  async sources({ script: { path } }, { history }: CheckContext) {
    const past = await history.past();
    return { paths: past.gone.hasFile(path) ? [path] : [] };
  },

  async describe({ runner, name, manifest, script }, broke) {
    // A task that was written since may expect a file that something makes.
    const then = await Promise.all(manifest.files.map(({ path }) => broke?.before.read(path, tasksOf(runner))));
    if (!then.some((file) => [...(file?.tasks.values() ?? [])].some((body) => body.includes(script.written))))
      return undefined;
    return {
      message: `the ${runner.noun} "${name.value}" of ${manifest.path} runs ${script.path}, which is gone`,
      verb: 'deleted or moved',
      withoutProof: 'warning',
      ignoredCues: ['made'],
    };
  },
};

/** In a task that changes its folder or tests something first, we cannot tell which file it runs. */
const scriptsOf = memo(({ path, tasks }: Manifest) =>
  memoByName((name): Script[] => {
    const body = tasks.get(name) ?? '';
    if (!/\.\w|\//.test(body) || /^\[|\b(?:cd|pushd|if)\b|--(?:cwd|dir|project)/.test(body)) return [];
    const commands = body.split('\n').flatMap((line) => commandsIn(line.replace(/^\s*@/, '')));
    return commands.flatMap(({ words, guarded }) => {
      const written = guarded ? undefined : scriptOf(words)?.value;
      const script =
        written === undefined || /^[/~]|[$*{]/.test(written) ? undefined : joinPath(parentOf(path), written);
      // Named twice, it may be made by one step and run by the next.
      const isMade = written === undefined || tasks.has(written) || body.split(written).length > 2;
      return script === undefined || isMade ? [] : { written, path: script };
    });
  }),
);
