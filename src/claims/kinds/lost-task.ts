import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { extensionOf, isInside } from '../../core/paths.ts';
import { literal } from '../../core/text/pattern.ts';
import { isCopyable } from '../../documents/document.ts';
import { Reader } from '../../documents/reader.ts';
import type { Runner } from '../../formats/tasks/runners.ts';
import type { Break, ClaimKind } from '../engine/claim.ts';
import type { World } from '../engine/world.ts';
import { declares, type Source, tasksOf } from '../tasks/declared.ts';
import { faultOf, subjectOfTask, type Task } from '../tasks/fault.ts';
import { filesOf, manifestsOf } from '../tasks/manifests.ts';
import { type PlacedTask, placedTasksOf } from '../tasks/place.ts';

/**
 * A task that some file of the project declared while the text named it, and that none declares now. This needs neither
 * the folder in which the command runs nor a list of the runner's own commands, so it serves every runner.
 */
export const lostTask: ClaimKind<Task> = {
  needsProof: true,

  async extract(document, context) {
    const tasks = (await placedTasksOf(context)(document)).filter(({ canRun }) => !canRun);
    return Promise.all(tasks.map(async (one) => ({ ...one, files: await filesFor(context, one) })));
  },

  async holds({ runner, files, name }, world) {
    if (world.sources) return declares(world, runner, files, name.value);
    if (files.length === 0) return undefined;
    if ((await manifestsOf(world.context).offering(runner)(name.value)).length > 0) return true;
    return (await mayComeOtherwise(world.context)(runner)(name.value)) ? undefined : false;
  },

  sources: ({ files }) => ({ paths: files.map(({ path }) => path), isOneEnough: true }),

  subjectOf: subjectOfTask,

  async describe(claim, broke, context) {
    const { runner, name } = claim;
    const [path] = broke?.before.sources ?? [];
    if (!broke || path === undefined || (!runner.manifests && (await wentElsewhere(broke, path, name.value))))
      return undefined;
    // A manifest that cannot be read is not an empty one.
    const reader = new Reader(context);
    await reader.parse(path, tasksOf(runner));
    const fault = reader.problems.length > 0 ? undefined : await faultOf(context, claim, broke);
    return fault && { ...fault, isNeverError: runner.hasPlugins === true && fault.repair?.basis !== 'verified' };
  },
};

/** Where the runner's own search is known, the kind `task` has tried that, and only the folders below are left. */
async function filesFor(context: CheckContext, { document, runner, meant, isPlaced }: PlacedTask): Promise<Source[]> {
  if (runner.manifests && (isPlaced || isCopyable(document) || document.standing.is !== 'own')) return [];
  const all = await everDeclaring(context)(runner);
  const tried = new Set(meant.flatMap(({ files }) => files.map(({ path }) => path)));
  // A manifest in a hidden folder is some tool's.
  const isBelow = (path: string): boolean =>
    document.homes.some((home) => isInside(path, home) && !/(?:^|\/)\.[^/]+\//.test(path.slice(home.length))) &&
    !tried.has(path);
  return runner.manifests ? all.filter(({ path }) => isBelow(path)) : all;
}

const everDeclaring = memo((context: CheckContext) =>
  memo(async (runner: Runner): Promise<Source[]> => {
    const { gone } = await context.history.past();
    const present = (await manifestsOf(context).loadAll(runner)).flatMap(({ files }) => files);
    const paths = [...present.filter(({ prefix }) => prefix === '').map(({ path }) => path), ...filesOf(runner, gone)];
    return unique(paths).map((path) => ({ path, prefix: '' }));
  }),
);

/** A manifest includes what we cannot read, or still has the word, perhaps as a plugin or a dependency that now brings the task. */
const mayComeOtherwise = memo((context: CheckContext) =>
  memo((runner: Runner) =>
    memoByName(async (name) => {
      const manifests = await manifestsOf(context).loadAll(runner);
      if (!runner.manifests && manifests.some(({ open }) => open)) return true;
      const paths = runner.hasPlugins ? manifests.map(({ path }) => path) : [];
      const files = await Promise.all(paths.map((path) => new Reader(context).text(path)));
      const word = new RegExp(`^(?![ \\t]*(?:#|//)).*(?<![\\w-])${literal(name)}(?![\\w-])`, 'm');
      return files.some((file) => file?.text.includes(name) && word.test(file.text));
    }),
  ),
);

/** The change that took the name from one file put it into a like one, which the runner may load in a way that we do not know. */
async function wentElsewhere({ change, before, after }: Break, from: string, name: string): Promise<boolean> {
  const word = new RegExp(`(?<![\\w-])${literal(name)}(?![\\w-])`);
  const has = (world: World, path: string): Promise<boolean | undefined> =>
    world.read(path, ({ text }) => word.test(text));
  const others = change.touched().filter((path) => path !== from && extensionOf(path) === extensionOf(from));
  const gains = others.map(async (path) => (await has(after, path)) && !(await has(before, path)));
  return (await Promise.all(gains)).includes(true);
}
