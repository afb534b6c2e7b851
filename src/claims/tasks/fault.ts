import type { Subject } from '../../core/by-content/by-content.ts';
import type { CheckContext } from '../../core/check.ts';
import { isIgnored } from '../../core/snapshot/ignore-rules.ts';
import { isShipped } from '../../documents/document.ts';
import { CONVENTIONAL_TASK } from '../../formats/tasks/invocation.ts';
import { RUNNERS, type Runner } from '../../formats/tasks/runners.ts';
import type { Break, Fault } from '../engine/claim.ts';
import { MADE_FOR_OTHERS } from '../paths/shape.ts';
import type { Source } from './declared.ts';
import { type Manifest, manifestsOf } from './manifests.ts';
import type { PlacedTask } from './place.ts';
import { replacementFor, rewrite } from './replacement.ts';

export interface Task extends PlacedTask {
  /** The files that could declare it. */
  files: Source[];
}

export function subjectOfTask({ runner, files, name }: Task): Subject {
  return ['task', Object.values<Runner>(RUNNERS).indexOf(runner), name.value, JSON.stringify(files)];
}

/** What to say of a task that is not declared, and what to run instead. */
export async function faultOf(context: CheckContext, task: Task, broke: Break | undefined): Promise<Fault | undefined> {
  const { document, runner, meant, files } = task;
  const name = task.name.value;
  const source = files.find(({ path, prefix }) => broke?.before.sources?.includes(path) && name.startsWith(prefix));
  const manifest: Manifest | undefined = source
    ? (meant.find((one) => one.files.includes(source)) ?? (await manifestsOf(context).load(runner)(source.path)))
    : meant[0];
  if (!manifest) return undefined;
  const isThere = context.snapshot.entry(manifest.path) !== undefined;
  // What git ignores is made on each machine.
  if (!isThere && (await isIgnored(context.snapshot, manifest.path, false))) return undefined;
  const loss = broke && source && { ...source, runner, name, change: broke.change };
  const replacement = await replacementFor(context, task, manifest, loss);
  const edit = replacement && rewrite(task, replacement);
  const fact = isThere
    ? `${manifest.path} has no ${runner.noun} "${name}"`
    : `${manifest.path} is gone, and with it the ${runner.noun} "${name}"`;
  const computing = replacement?.isHeir ? undefined : meant.find(({ open }) => open);
  const isUsers = isShipped(document) && CONVENTIONAL_TASK.test(name);
  const premises = manifest.files.map(({ path }) => ({ path, state: 'content' as const }));
  return {
    message: edit && !replacement.isHeir ? `${fact}; did you mean "${edit.text}"?` : fact,
    verb: 'removed',
    evidence: replacement?.isHeir ? [{ text: `its command now runs as "${replacement.name}"` }] : [],
    span: { start: edit?.start ?? task.start, end: task.end },
    repair: edit && { text: edit.text, basis: replacement.basis, premises },
    doubt: isUsers ? MADE_FOR_OTHERS : computing && `${computing.path} also computes names`,
    // What a sentence says is made is the task's output.
    ignoredCues: ['made'],
  };
}
