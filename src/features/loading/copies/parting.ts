import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { shortDigest } from '../../../core/digest.ts';
import type { Change } from '../../../core/history.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { subjectOf } from '../../../documents/known-clean.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { compare, type Drift } from './drift.ts';
import type { Passage } from './passages.ts';

/** How many of the commits that changed both files are searched for one after which they agreed. */
const MOST_JOINT_CHANGES = 4;

export interface Parting {
  change: Change;
  /** Undefined if both changed. */
  path: string | undefined;
}

/** The first change since the two were last the same. */
export async function findParting(
  { history, byContent }: CheckContext,
  a: Markdown,
  b: Markdown,
  today: Drift,
): Promise<Parting | undefined> {
  const past = await history.past();
  const [left = [], right = []] = [a, b].map(({ file }) => past.changesTo(file.path));
  const birth = [left.at(-1), right.at(-1)].sort((x, y) => (x?.age ?? 0) - (y?.age ?? 0))[0];
  const joint = left.filter((change) => right.includes(change)).slice(0, MOST_JOINT_CHANGES);
  const anchors = unique([...joint, birth]).filter((change) => change !== undefined);
  const versions = await Promise.all(
    anchors.map((change) => Promise.all([a, b].map(({ file }) => change.readAfter(file.path)))),
  );
  const anchor = anchors.find((_, at) => {
    const old = versions[at] ?? [];
    const digests = old.map((bytes) => bytes && shortDigest(bytes));
    return byContent.recall([...subjectOf('were the same', [a, b]), ...digests], () => wereSame(old, today));
  });
  if (!anchor) return undefined;
  const change =
    [...left, ...right].filter(({ age }) => age < anchor.age).sort((x, y) => y.age - x.age)[0] ?? past.uncommitted;
  const changed = [a, b].filter((_, at) => [left, right][at]?.includes(change));
  return { change, path: changed.length === 1 ? changed[0]?.file.path : undefined };
}

/** Files that share only parts were the same if a passage that differs today was. */
function wereSame([a, b]: (Uint8Array | undefined)[], today: Drift): boolean {
  if (!a || !b) return false;
  if (Buffer.compare(a, b) === 0) return true;
  try {
    const drift = compare(parseMarkdown(new TextFile('', a)), parseMarkdown(new TextFile('', b)));
    const hasParted = ({ title }: Passage): boolean =>
      today.differences.some(({ passages }) => passages[0]?.title === title);
    return drift.differences.length === 0 && (drift.isWholeCopy || drift.same.some(hasParted));
  } catch {
    // An old version that cannot be read proves nothing.
    return false;
  }
}
