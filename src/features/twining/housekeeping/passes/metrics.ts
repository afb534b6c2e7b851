import { streamOf } from '../../../../core/snapshot/snapshot.ts';
import { Cuts, isBlank, readLog, valueOfLine } from '../../../../core/text/log-lines.ts';
import { valueAt } from '../../../../formats/data.ts';
import { attempt, noRecord } from '../../format/collections.ts';
import type { Draft } from '../draft.ts';
import { olderThan } from '../pass.ts';

/** Returns how many lines go. Broken lines, and those without a time, stay. */
export async function rotateMetrics(draft: Draft, days: number): Promise<number> {
  const { files, folder } = draft.store;
  const isOld = olderThan(days, draft.now);
  const cuts = new Cuts();
  const {
    path,
    value: input,
    failure,
  } = await attempt(files, `${folder}/metrics.jsonl`, async (real) =>
    readLog(real, await streamOf(files.snapshot, real), (line) => {
      const value = valueOfLine(line);
      if (isOld(valueAt(value, 'timestamp'))) cuts.add(line);
      else if (value === undefined && !isBlank(line)) draft.damage.push(noRecord(real, line.number, value, []));
    }),
  );
  if (failure) throw failure;
  if (input && cuts.count > 0)
    draft.others.push({
      operations: cuts.operationsOn(path),
      premises: [],
      inputs: [input],
      locks: [draft.lockOf('metrics.jsonl')],
    });
  return cuts.count;
}
