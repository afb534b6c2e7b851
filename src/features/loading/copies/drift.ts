import type { Markdown } from '../../../formats/markdown/markdown.ts';
import { coverage, keysOf, likeness, ownUnits, type Passage, passagesOf, type Unit } from './passages.ts';

/** One passage, as each of two files has it. */
export interface Difference {
  passages: [Passage | undefined, Passage | undefined];
  own: [Unit[], Unit[]];
}

export interface Drift {
  /** Most of each file is in the other. */
  isWholeCopy: boolean;
  /** Passages that both files have word for word. */
  same: Passage[];
  differences: Difference[];
}

const ALIKE = 0.6;
const MOST_COMPARED = 100_000;

export function compare(a: Markdown, b: Markdown): Drift {
  const [left, right] = [passagesOf(a), passagesOf(b)];
  const isWholeCopy =
    Math.min(coverage(a, b), coverage(b, a)) >= 0.5 && Math.max(coverage(a, b), coverage(b, a)) >= ALIKE;
  const drift: Drift = { isWholeCopy, same: [], differences: [] };
  const unmatched = new Set(right);
  for (const passage of left) {
    const score = (other: Passage): number => likeness(passage, other) + (other.title === passage.title ? 0.15 : 0);
    // Past this size, only passages with one title are compared.
    const rivals =
      left.length * right.length > MOST_COMPARED ? right.filter(({ title }) => title === passage.title) : right;
    const [best] = rivals.map((other) => ({ other, score: score(other) })).sort((x, y) => y.score - x.score);
    const other = best && best.score >= ALIKE ? best.other : undefined;
    if (other) unmatched.delete(other);
    const own: Difference['own'] = [ownUnits(passage, b), other ? ownUnits(other, a) : []];
    if (other && own.flat().length === 0) drift.same.push(passage);
    else if (other ? isWholeCopy || isOneText(passage, other, b) : isWholeCopy && isMissed(passage, own[0]))
      drift.differences.push({ passages: [passage, other], own });
  }
  for (const other of isWholeCopy ? unmatched : []) {
    const own = ownUnits(other, a);
    if (isMissed(other, own)) drift.differences.push({ passages: [undefined, other], own: [[], own] });
  }
  return drift;
}

/** In files that are not copies as a whole, two passages are one text if they share sentences and not only words. */
function isOneText({ units }: Passage, other: Passage, file: Markdown): boolean {
  const shared = units.filter(({ key }) => keysOf(file).has(key)).length;
  return shared >= 2 && shared * 2 >= Math.min(units.length, other.units.length);
}

/** A section about the file's own host is not missed in the other. */
function isMissed({ title, units }: Passage, own: Unit[]): boolean {
  return (
    own.length > 0 && !/\bhost\b/.test(title) && units.filter(({ namesHost }) => namesHost).length * 3 < units.length
  );
}
