import type { CheckContext, Problem } from '../../core/check.ts';
import type { Observation } from '../../core/finding.ts';
import { discover } from '../../documents/discover.ts';
import { unlessInDoubt } from '../../documents/edit.ts';
import { whyElsewhere } from '../engine/other-place.ts';
import { describeTask } from './describe-task.ts';
import { judgeTask } from './judge-task.ts';
import { Manifests } from './manifests.ts';
import { findMissingTask } from './missing-task.ts';
import { taskReferencesOf } from './task-references.ts';

/** Scripts, targets and recipes that the documents name and no manifest has. */
export async function staleTasks(
  context: CheckContext,
): Promise<{ observations: Observation[]; checked: number; problems: Problem[] }> {
  const manifests = new Manifests(context);
  const documents = (await discover(context)).documents.filter(({ standing }) => standing.is !== 'record');
  const pending = documents.flatMap((document) =>
    taskReferencesOf(document.markdown).map(async (reference) => {
      const missing = await findMissingTask(context, manifests, document, reference);
      const verdict = missing && judgeTask(missing);
      if (!verdict) return undefined;
      const found = describeTask(missing, verdict, (await context.history.gap()) === undefined);
      const { name, block, code } = reference;
      return unlessInDoubt(found, () => whyElsewhere(context, document.markdown, { ...name, block, code }));
    }),
  );
  const observations = (await Promise.all(pending)).filter((observation) => observation !== undefined);
  return { observations, checked: pending.length, problems: manifests.reader.problems };
}
