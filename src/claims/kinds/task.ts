import type { CheckContext } from '../../core/check.ts';
import { childOf, foldersUpFrom, parentOf } from '../../core/paths.ts';
import { isCopyable, isPageOfSkill, isShipped } from '../../documents/document.ts';
import { neverEvidence } from '../../documents/evidence.ts';
import { isPlaceholder } from '../../documents/names.ts';
import { CONVENTIONAL_TASK } from '../../formats/tasks/invocation.ts';
import type { ClaimKind, Fault } from '../engine/claim.ts';
import { isAmongAlternatives } from '../tasks/alternatives.ts';
import { declares, type Source, tasksOf } from '../tasks/declared.ts';
import { faultOf, subjectOfTask, type Task } from '../tasks/fault.ts';
import { manifestsOf } from '../tasks/manifests.ts';
import { type PlacedTask, placedTasksOf } from '../tasks/place.ts';

const LONGEST_LEAD = 120;

/** The `lint` of `npm run lint` or `make lint`, in the manifest that the runner would find. */
export const task: ClaimKind<Task> = {
  async extract(document, context) {
    const tasks = (await placedTasksOf(context)(document)).filter(({ runner }) => runner.manifests);
    return Promise.all(tasks.map(async (one) => ({ ...one, files: await filesFor(context, one) })));
  },

  async holds({ runner, files, name, canRun }, world) {
    if (world.sources) return declares(world, runner, files, name.value);
    // Reading them here names the broken ones, which must not be taken for empty.
    const found = await Promise.all(files.map(({ path }) => world.read(path, tasksOf(runner))));
    return files.length === 0 || (!found[0] && world.context.snapshot.entry(files[0]?.path ?? '')) ? undefined : canRun;
  },

  sources: ({ files }) => ({ paths: files.map(({ path }) => path), isOneEnough: true }),

  subjectOf: subjectOfTask,

  async describe(claim, broke, context) {
    const { document, runner, name, isPlaced } = claim;
    const others = isPlaced ? [] : await manifestsOf(context).offering(runner)(name.value);
    const [other] = others;
    // Instructions often leave out the `cd`, so a task that some folder has is stale only if it moved there since.
    const isNamed = others.some(({ path }) => document.markdown.file.text.includes(`${parentOf(path)}/`));
    const isMoved = broke?.story === 'untouched' && !isNamed;
    const fault = other && !isMoved ? undefined : await faultOf(context, claim, broke);
    if (!fault) return undefined;
    const evidence = [
      ...(broke ? [] : [await neverEvidence(context.history)]),
      ...(fault.evidence ?? []),
      ...(other ? [{ text: `${other.path} has a ${runner.noun} of that name` }] : []),
    ];
    // A skill or a command may name a usual task only as an instance of its sort.
    const isGeneric = isCopyable(document) && CONVENTIONAL_TASK.test(name.value);
    const ifWrittenLate = document.standing.is === 'own' && !isGeneric ? 'warning' : 'info';
    const withoutProof = broke ? ifWrittenLate : await gradeIfNeverThere(context, claim, fault);
    const cues = [
      ...(fault.cues ?? []),
      ...(isAmongAlternatives(context.snapshot.paths, claim) ? (['example'] as const) : []),
    ];
    return { ...fault, evidence, cues, withoutProof, isNeverError: other !== undefined };
  },
};

/** Without a manifest, those that the runner used to find. */
async function filesFor(
  { history }: CheckContext,
  { document, runner, meant, isPlaced }: PlacedTask,
): Promise<Source[]> {
  if (meant.length > 0 || isPlaced) return meant.flatMap(({ files }) => files);
  const { gone } = await history.past();
  return foldersUpFrom(document.homes[0] ?? '')
    .flatMap((folder) => runner.manifests?.map((name) => childOf(folder, name)) ?? [])
    .filter((path) => gone.hasFile(path))
    .map((path) => ({ path, prefix: '' }));
}

async function gradeIfNeverThere(
  context: CheckContext,
  claim: Task,
  { repair }: Fault,
): Promise<Fault['withoutProof']> {
  const { document, meant, isCommand, isPlaced, mayBeBinary } = claim;
  const name = claim.name.value;
  if (!isCommand || meant.some(({ open }) => open) || document.standing.is !== 'own' || standsForOthers(claim))
    return undefined;
  const isBorrowed = isCopyable(document) || isPageOfSkill(document);
  if (repair) return !isBorrowed || (await isOnlySlip(context, claim)) ? 'warning' : 'info';
  const mayBeProgram = mayBeBinary && !name.includes(':') && !CONVENTIONAL_TASK.test(name);
  // The instructions of a folder without a manifest, such as a template, tell how to work somewhere else.
  const hasOwnManifest = isPlaced || meant.some(({ path }) => document.homes.includes(parentOf(path)));
  return isBorrowed || mayBeProgram || !hasOwnManifest || isInPassing(claim) ? 'info' : 'warning';
}

/** A skill that was written for any project has a name near to one of ours by chance, and other tasks that we lack. */
async function isOnlySlip(context: CheckContext, { document, name }: Task): Promise<boolean> {
  const others = (await placedTasksOf(context)(document)).filter(
    (one) => one.isCommand && one.name.value !== name.value,
  );
  return !isShipped(document) && others.length > 0 && others.every(({ canRun }) => canRun);
}

/** Far into a paragraph or a row, the words before a command may have turned to another project. */
function isInPassing({ document, block, code, start }: Task): boolean {
  const before = document.markdown.file.text.slice(block.start, code?.start ?? start);
  return block.kind !== 'code' && (before.length > LONGEST_LEAD || /`.*`.*`/s.test(before));
}

/** `make TARGET` and `just recipe` mean any task, `npm run lint/test` either of two, and `just web/build` a folder's. */
function standsForOthers({ runner, name: { value } }: Task): boolean {
  return isPlaceholder(value) || value === runner.noun || /^[A-Z_]+$|\//.test(value);
}
