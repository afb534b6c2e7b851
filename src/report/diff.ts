import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { unique } from '../core/collections.ts';
import { lazy, memo, memoByName } from '../core/memo.ts';
import type { Operation, Plan } from '../core/plan/plan.ts';
import { WITHHELD } from '../core/secrets/unknown.ts';
import { locate } from '../core/snapshot/locate.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { decode } from '../core/text/encoding.ts';
import type { Paint } from './paint.ts';
import { escapeLine, printable, quotableLines } from './printable.ts';

/** Comparing takes time that grows with the square of the changed lines, and nobody reads so long a preview. */
const MOST_CHANGED_LINES = 5000;

/** A file before or after the plan. */
interface Side {
  isThere: boolean;
  /** Undefined for a binary file. */
  text: string | undefined;
  lines(): string[];
}

interface Style {
  paint: Paint;
  withheld: ReadonlySet<string>;
}

/**
 * A unified diff from a snapshot to its overlay, for people to read: it is redacted, and its line ends are LF. The
 * `withheld` lines are not shown, nor what takes their place.
 */
export async function diffLines(
  plan: Pick<Plan, 'operations'>,
  before: Snapshot,
  after: Snapshot,
  paint: Paint,
  withheld: ReadonlySet<string> = new Set(),
): Promise<string[]> {
  const rewritten = plan.operations.filter((operation) => !actOf(operation)).map(({ path }) => path);
  const files = await Promise.all(
    unique(rewritten).map(async (path) =>
      fileLines(path, await sidesIn(before)(path), await sidesIn(after)(path), { paint, withheld }),
    ),
  );
  const acts = plan.operations.flatMap((operation) => actOf(operation) ?? []);
  return [...acts.map((act) => paint('bold', printable(act))), ...files.flat()];
}

/** For an operation that a change of content does not describe. */
function actOf(operation: Operation): string | undefined {
  if ('to' in operation) return `${operation.op} ${operation.path} to ${operation.to.path}`;
  if ('link' in operation) return `link ${operation.path} to ${operation.link}`;
  if (operation.op === 'edit' && operation.cuts) return `cut ${bytesIn(operation.cuts)} bytes out of ${operation.path}`;
  if (operation.op === 'append' && operation.path.endsWith('.jsonl'))
    return `add ${operation.content.length} bytes to ${operation.path}`;
  if (operation.op === 'chmod') return `chmod ${operation.mode.toString(8)} ${operation.path}`;
  return operation.op === 'remove' ? `remove ${operation.path}` : undefined;
}

function bytesIn(cuts: number[]): number {
  return cuts.reduce((sum, offset, at) => (at % 2 === 0 ? sum - offset : sum + offset), 0);
}

/** A page shows a diff for each of a file's fixes, and all of them start from one snapshot. */
const sidesIn = memo((snapshot: Snapshot) =>
  memoByName(async (path): Promise<Side> => {
    const located = locate(snapshot, path);
    const bytes = located?.kind === 'file' ? await snapshot.read(located.path, Number.POSITIVE_INFINITY) : undefined;
    const text = bytes ? decode(bytes)?.text.replace(/\r\n?/g, '\n') : '';
    return { isThere: bytes !== undefined, text, lines: lazy(() => quotableLines(path, text ?? '')) };
  }),
);

function fileLines(path: string, old: Side, current: Side, style: Style): string[] {
  const header = [
    `--- ${old.isThere ? `a/${path}` : '/dev/null'}`,
    `+++ ${current.isThere ? `b/${path}` : '/dev/null'}`,
  ];
  return [...header.map((line) => style.paint('bold', printable(line))), ...changeLines(old, current, style)];
}

function changeLines(old: Side, current: Side, style: Style): string[] {
  if (old.text === undefined || current.text === undefined) return ['(binary content)'];
  const patch = structuredPatch('', '', old.text, current.text, '', '', {
    context: 3,
    maxEditLength: MOST_CHANGED_LINES,
  });
  if (!patch) return [`(over ${MOST_CHANGED_LINES} lines differ)`];
  return patch.hunks.flatMap((hunk) => hunkLines(hunk, old.lines(), current.lines(), style));
}

function hunkLines(
  hunk: StructuredPatchHunk,
  oldLines: string[],
  newLines: string[],
  { paint, withheld }: Style,
): string[] {
  let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
  let replacesWithheld = false;
  const shown = (sign: string, line = ''): string => {
    if (sign !== '+') replacesWithheld = sign === '-' && (replacesWithheld || withheld.has(line));
    return escapeLine(sign + (withheld.has(line) || (sign === '+' && replacesWithheld) ? WITHHELD : line));
  };
  const lines = hunk.lines.map((line) => {
    if (line.startsWith('-')) return paint('red', shown('-', oldLines[oldAt++]));
    if (line.startsWith('+')) return paint('green', shown('+', newLines[newAt++]));
    if (line.startsWith('\\')) return paint('dim', line);
    newAt++;
    return shown(' ', oldLines[oldAt++]);
  });
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const header = `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
  return [paint('cyan', header), ...lines];
}
