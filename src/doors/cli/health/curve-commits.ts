import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Commit } from '../../../core/finding.ts';
import { hasCome } from '../../../core/time.ts';

const MOST = 6;
const FEWEST = 3;

/**
 * The last commit of the main line before each of six calendar months, oldest first. A shorter life is divided evenly.
 * Neither is counted back from the tip, so a new commit adds one at most, and what is kept of the others still serves.
 * In a short life the tip counts too, if the files have been edited since.
 */
export async function curveCommits(
  { history, now }: CheckContext,
  isEdited: () => Promise<boolean>,
): Promise<Commit[]> {
  const [tip, ...earlier] = await history.mainline();
  if (!tip) return [];
  const end = hasCome(tip.time * 1000, now) ? new Date(tip.time * 1000) : now;
  const starts = Array.from({ length: MOST }, (_, back) => Date.UTC(end.getUTCFullYear(), end.getUTCMonth() - back));
  const monthly = unique(
    starts.flatMap((start) => earlier.find(({ time }) => time * 1000 < start) ?? earlier.at(-1) ?? []),
  ).reverse();
  if (monthly.length >= FEWEST) return monthly;
  const life = earlier.slice(0, earlier.findIndex(({ id }) => id === monthly[0]?.id) + 1).reverse();
  if (await isEdited()) life.push(tip);
  // When the stride doubles, every other commit stays.
  const stride = 2 ** Math.ceil(Math.log2(Math.max(life.length / MOST, 1)));
  return life.filter((_, at) => at % stride === 0);
}
