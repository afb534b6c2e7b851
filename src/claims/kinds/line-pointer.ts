import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { quoted } from '../../core/text/quoting.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { isMarkdown } from '../../documents/document.ts';
import { Reader } from '../../documents/reader.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import { writtenIn } from '../engine/authorship.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { after } from '../engine/world.ts';
import { fileNamed } from '../pointers/target.ts';

/** `src/a.ts:5-7` or `src/a.ts#L5-L7`. */
interface LinePointer extends Claim {
  path: string;
  first: number;
  last: number;
  /** Where the line numbers start. */
  numbersAt: number;
}

/** With what its lines held when it was written. */
interface DatedPointer extends LinePointer {
  held: string[];
}

const NUMBERS = /(?::L?|#L)(\d+)(?:[-–]L?(\d+))?(?![\w:]|[,.] ?\d)/y;
/** A reader who lands so few lines off still sees what was meant. */
const TOLERATED_DRIFT = 3;
/** From here on, a reader lands in other code. */
const MISLEADING_DRIFT = 10;
const REACH = 200;
const IDENTIFIER = /\b\w*?[a-z][A-Z_]\w+/g;
const WORD = /[\p{L}\d_-]{5,}/gu;

export const linePointer: ClaimKind<DatedPointer> = {
  needsProof: true,

  async extract(document, context) {
    const { markdown, standing, kind } = document;
    // Notes and reports cite the code of their own day, and nobody keeps those numbers up.
    if (standing.is !== 'own' || kind === 'memory' || !/\w(?::L?|#L)\d/.test(markdown.file.text)) return [];
    const pointers = referencesOf(markdown).flatMap(({ start, end, path: written, block, code, label }) => {
      NUMBERS.lastIndex = end;
      const [suffix, first, last = first] = (block.kind !== 'code' && NUMBERS.exec(markdown.file.text)) || [];
      const path = suffix && written ? fileNamed(context, document, written) : undefined;
      if (!suffix || path === undefined) return [];
      const place = { start, end: end + suffix.length, document, block, code, label };
      return { ...place, path, first: Number(first), last: Number(last), numbersAt: end };
    });
    return (await Promise.all(pointers.map((pointer) => dated(context, pointer)))).flat();
  },

  async holds({ path, first, last, held }, world) {
    const lines = await world.read(path, linesOf);
    if (!lines) return undefined;
    const near = new Set(lines.slice(Math.max(first - 1 - TOLERATED_DRIFT, 0), last + TOLERATED_DRIFT));
    const telling = held.filter(isTelling);
    return telling.filter((line) => near.has(line)).length * 2 >= telling.length;
  },

  sources: ({ path }) => ({ paths: [path] }),

  async describe(claim, _, context) {
    const { path, first, last, held, numbersAt, document, label } = claim;
    const { file } = document.markdown;
    const lines = (await new Reader(context).parse(path, linesOf)) ?? [];
    const [head, tail] = [held.findIndex(isTelling), held.findLastIndex(isTelling)];
    const shiftOf = (at: number): number | undefined =>
      sole(lines.flatMap((line, index) => (line === held[at] ? index + 1 - first - at : [])));
    const shift = shiftOf(head);
    const was = { text: `it pointed to ${quoted(held[head] ?? '', 80)}` };
    // Any edit above the lines moves them, and the file is still the right one.
    const base = { verb: `${path} changed`, evidence: [was], isAdvisory: true };
    if (shift === undefined) {
      const doubt = 'the lines may only have been reworded';
      return { ...base, message: `${file.slice(claim)} no longer holds what it did`, doubt };
    }
    if (Math.abs(shift) <= TOLERATED_DRIFT) return undefined;

    const endShift = lines[first - 1 + tail + shift] === held[tail] ? shift : shiftOf(tail);
    const moved = [first + shift, last + (endShift ?? shift)];
    const numbers = file.text.slice(numbersAt, claim.end).replace(/\d+/g, () => String(moved.shift()));
    const text = file.text.slice(claim.start, numbersAt) + numbers;
    // The lines may have been the wrong ones from the start, so only a name from the text shows that they are meant.
    const isNamed = sharesWord(textAround(claim), held, IDENTIFIER);
    const isSure =
      isNamed && endShift !== undefined && last + endShift >= first + shift && !(label && /\d/.test(file.slice(label)));
    return {
      ...base,
      message: `what ${file.slice(claim)} pointed to is now at line ${first + shift}`,
      repair: { text, basis: isSure ? 'likely' : 'guess', premises: [{ path, state: 'content' }] },
      doubt: doubtAbout(claim, shift),
    };
  },
};

function doubtAbout(pointer: DatedPointer, shift: number): string | undefined {
  const { path, first, last, held } = pointer;
  if (isMarkdown(path)) return 'lines of a page are mostly cited in a review of its day';
  const isOutOfRange = last > first && Math.abs(shift) > last - first;
  if (Math.abs(shift) < MISLEADING_DRIFT && !isOutOfRange) return 'the lines are still close by';
  // A made-up example has a line number too, and some line of a real file is bound to be there.
  return sharesWord(textAround(pointer), held) ? undefined : 'the text has no word of those lines';
}

function textAround({ document, block, start, end }: LinePointer): string {
  const { text } = document.markdown.file;
  return `${text.slice(Math.max(block.start, start - REACH), start)} ${text.slice(end, Math.min(block.end, end + REACH))}`;
}

function sharesWord(text: string, lines: string[], pattern = WORD): boolean {
  const words = new Set(
    lines
      .join(' ')
      .match(pattern)
      ?.map((word) => word.toLowerCase()),
  );
  return text.match(pattern)?.some((word) => words.has(word.toLowerCase())) === true;
}

/** Nothing for a pointer that needs no look at history. */
async function dated(context: CheckContext, pointer: LinePointer): Promise<DatedPointer[]> {
  const { document, path, first, last } = pointer;
  const present = (await new Reader(context).parse(path, linesOf))?.slice(first - 1, last) ?? [];
  // Line 1 stands for the whole file, and lines that have a name from the text are still the right ones.
  if (first <= 1 || sharesWord(textAround(pointer), present, IDENTIFIER)) return [];
  const written = await writtenIn(await context.history.past(), document, pointer);
  const lines = written && (await after(context, written, [path]).read(path, linesOf));
  const held = lines?.slice(first - 1, last) ?? [];
  return held.some(isTelling) ? [{ ...pointer, held }] : [];
}

const linesOf = memo(({ text }: TextFile) => text.split('\n').map((line) => line.trim()));

/** A blank line or a bracket is found anywhere. */
function isTelling(line: string): boolean {
  return line.length >= 6 && /\p{L}/u.test(line);
}
