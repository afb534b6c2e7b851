import type { Check, CheckContext } from '../../../core/check.ts';
import { addTo, groupBy, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import type { Written } from '../format/entries.ts';
import { logOf, type Reflection } from './log.ts';

/** The same context, in which the log's entries are the only documents. The aggregate is one read in place of many. */
const logAsDocuments = memo(async (context: CheckContext) => {
  const { active, file } = await logOf(context);
  const places = active.map((entry) => ({
    entry,
    copy: entry.copies.find((copy) => copy.file === file) ?? entry.main,
  }));
  const documents = unique(places.map(({ copy }) => copy.file.path));
  const byFile = groupBy(
    places.sort((a, b) => a.copy.start - b.copy.start),
    ({ copy }) => copy.file.path,
  );
  return { context: { ...context, scope: { ...context.scope, documents } }, byFile };
});

/** What one of the reference checks proves to be gone, by the entry that names it. */
export async function outdatedEntries(outer: CheckContext, check: Check): Promise<Map<Reflection, Observation[]>> {
  const { context, byFile } = await logAsDocuments(outer);
  const found = new Map<Reflection, Observation[]>();
  const canRun = byFile.size > 0 && context.history.absence === undefined;
  for (const observation of canRun ? (await check.find(context)).observations : []) {
    // An entry describes the time when it was written, so a name that history does not know proves nothing.
    const isProven = observation.evidence.some(({ commit, text }) => commit || text.endsWith('not yet committed'));
    const entry =
      isProven && observation.severity !== 'info'
        ? entryAt(byFile.get(observation.file) ?? [], observation.line)
        : undefined;
    if (entry) addTo(found, entry, observation);
  }
  return found;
}

function entryAt(places: { entry: Reflection; copy: Written }[], line: number): Reflection | undefined {
  const offset = places[0]?.copy.file.lineSpan(line).start ?? 0;
  let [low, high] = [0, places.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((places[middle]?.copy.start ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  const place = places[low];
  return place && place.copy.start <= offset && offset < place.copy.end ? place.entry : undefined;
}
