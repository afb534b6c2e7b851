import type { Files } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { isOneTopic, likeness } from '../../../documents/similarity/topics.ts';
import { repeatsOf } from '../reflections/duplicates.ts';
import { type Point, surprisesOf } from './points.ts';

/** One surprise in two or more entries. */
export interface Theme {
  /** One for each entry, from the oldest. */
  points: Point[];
  /** What most of them share, the rarest first. */
  terms: string[];
}

export const themesOf = memo(async (context: Files): Promise<Theme[]> => {
  const { points, topics } = await surprisesOf(context);
  const repeats = await repeatsOf(context);
  const leaders = new Map<Point, Point>();
  // From the newest, since `nearest` favours later items.
  for (const point of points.filter(({ entry }) => !repeats.has(entry)).reverse()) {
    const vector = topics.vectorOf(point);
    const near = topics
      .nearest(vector, (other) => leaders.has(other) && other.entry !== point.entry)
      .filter(isOneTopic);
    // Being like one member is not enough, or a chain of likenesses would join unlike things.
    const isNearLeader = (leader: Point | undefined): boolean =>
      leader !== undefined && likeness(vector, topics.vectorOf(leader)).score >= 0.12;
    leaders.set(point, near.map(({ item }) => leaders.get(item)).find(isNearLeader) ?? point);
  }
  const groups = [...groupBy(leaders.keys(), (point) => leaders.get(point)).values()].map((group) =>
    [...new Map(group.map((point) => [point.entry, point])).values()].reverse(),
  );
  return groups
    .filter(({ length }) => length > 1)
    .map((group) => {
      const vectors = group.slice(-5).map((point) => topics.vectorOf(point).weights);
      const isShared = (term: string): boolean =>
        vectors.filter((weights) => weights.has(term)).length > Math.max(vectors.length / 2, 1);
      const weightOf = (term: string): number => Math.max(...vectors.map((weights) => weights.get(term) ?? 0));
      return {
        points: group,
        terms: unique(vectors.flatMap((weights) => [...weights.keys()]))
          .filter(isShared)
          .sort((a, b) => weightOf(b) - weightOf(a)),
      };
    })
    .filter(({ terms }) => terms.length > 0);
});
