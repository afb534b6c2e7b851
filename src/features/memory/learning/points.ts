import type { Files } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { Topics } from '../../../documents/similarity/topics.ts';
import { everyEntry, type Reflection, said } from '../reflections/log.ts';
import { newestFirst } from '../reflections/select.ts';

/** One of the things that surprised in an entry. A long entry numbers several. */
export interface Point {
  entry: Reflection;
  text: string;
  /** Counts the entries from the oldest. */
  order: number;
}

const NUMBERED = /(?:^|(?<=[.:;*] |\.))\*{0,2}\((?:[a-h]|[1-9])\) (?=\S)/;
const SHORTEST_LEAD = 120;

export function pointsOf(entry: Reflection, order: number): Point[] {
  const [lead = '', ...numbered] = said(entry, 'surprise').split(NUMBERED);
  // "Three things." only announces the others.
  const texts = numbered.length > 0 && lead.length < SHORTEST_LEAD ? numbered : [lead, ...numbered];
  return texts.filter((text) => text.trim() !== '').map((text) => ({ entry, text, order }));
}

/** Of all entries, the archived ones too, from the oldest. */
export const surprisesOf = memo(async (context: Files): Promise<{ points: Point[]; topics: Topics<Point> }> => {
  const points = newestFirst(await everyEntry(context))
    .reverse()
    .flatMap(pointsOf);
  return { points, topics: new Topics(points, ({ text }) => text) };
});
