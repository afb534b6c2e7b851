import { type Operation, type Plan, PROJECT } from '../../../core/plan/plan.ts';
import { Reader } from '../../../documents/reader.ts';
import { planOf } from '../../../engine/files.ts';
import type { Project } from '../../../engine/project.ts';
import { WORKFLOWS } from '../../../formats/github-workflows.ts';
import { HARNESS_FILES } from '../../../formats/harness-md/harness.ts';
import type { Invocation } from '../command.ts';
import { chooseAction } from './choose-action.ts';

/** A workflow that is there stays as it is, since people adapt them. */
export async function planWorkflows(
  invocation: Invocation,
  { root, context }: Project,
  given: string | undefined,
): Promise<{ plan: Plan; notes: string[] }> {
  const isThere = (path: string): boolean => Boolean(context.snapshot.entry(path));
  const workflows = Object.entries(WORKFLOWS);
  if (given === undefined && workflows.every(([path]) => isThere(path)))
    return { plan: await planOf(context, []), notes: [] };

  const action = await chooseAction(invocation, root, given);
  const operations: Operation[] = [];
  const notes: string[] = [];
  for (const [path, textFor] of workflows) {
    const text = textFor(action);
    if (!isThere(path)) operations.push({ op: 'create', root: PROJECT, path, content: Buffer.from(text) });
    else if ((await new Reader(context).text(path))?.text !== text)
      notes.push(`${path} exists, and was left as it is.`);
  }
  if (operations.length > 0 && !action.startsWith('./'))
    notes.push(
      `The workflows use the Action ${action.replace(/ # (.*)/, ' ($1)')}.`,
      'If that repository is private, it serves only private ones, and only once its Settings allow that, under Actions, General, Access.',
    );
  if (operations.length > 0 && !HARNESS_FILES.some(isThere))
    notes.push('They run the rules that fit this project, which `harness-gc rules` lists.');
  return { plan: await planOf(context, [{ operations, premises: [] }]), notes };
}
