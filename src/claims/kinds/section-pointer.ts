import type { CheckContext } from '../../core/check.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { literal } from '../../core/text/pattern.ts';
import { contentIdOf, type Span, type TextFile } from '../../core/text/text-file.ts';
import { type Document, isMarkdown } from '../../documents/document.ts';
import { Reader } from '../../documents/reader.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import { SECTION_WORD } from '../../documents/word-lists.ts';
import { type Block, keptPart } from '../../formats/markdown/markdown.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { fileNamed } from '../pointers/target.ts';

/** "The Releasing section", "`guide.md` § Setup" or "(see “Setup”)". Only a heading can tell where the title ends. */
interface SectionPointer extends Claim {
  /** The word or quotation mark beside which a title may stand. */
  sign: Span;
  /** A page that is named nearby, and the document itself. */
  pages: string[];
}

const REACH = 90;
/** A quotation that ends a remark in brackets, or follows the name of a page. It points in any language. */
const OPENING_QUOTE = /(?<=[(（][^()（）\n]{2,30}|\.md\b[^\n"“„«「]{1,12})["“„«「](?=[^\n"“”»」]{3,60}["“”»」])/g;
const MARKS = String.raw`[\s*_\x60"'“”„«»「」『』:]*`;
/** A title is set off, or has a capital that no sentence explains, or is in a script that has none. */
const TITLE_BEFORE = /(?:[*_`"”“»」]|\p{Lo}|[\p{L},] \p{Lu}[\p{L}\d&/-]*(?: [\p{L}\d&/-]+){0,3}) ?$/u;
const TITLE_AFTER = /^:? ?[*_`"“„«「\p{Lu}\p{Lo}]/u;

export const sectionPointer: ClaimKind<SectionPointer> = {
  needsProof: true,
  isMostlyUntrue: true,

  extract(document, context) {
    if (document.standing.is === 'record' || document.standing.is === 'portable') return [];
    return pointersIn(document.markdown).map((one) => ({
      ...one,
      document,
      pages: pagesOf(context, document, one.block, one.sign),
    }));
  },

  async holds(claim, world) {
    const titles = await Promise.all(claim.pages.map((page) => world.read(page, titlesOf)));
    return titles.some((some) => some && titleIn(claim, some));
  },

  sources: ({ pages }) => ({ paths: pages }),

  subjectOf: ({ document, sign }) => ['section', contentIdOf(document.markdown.file), sign.start, sign.end],

  async describe(claim, broke, context) {
    const { file } = claim.document.markdown;
    const reader = new Reader(context);
    for (const page of claim.pages) {
      const span = titleIn(claim, (await broke?.before.read(page, titlesOf)) ?? []);
      if (!span) continue;
      const title = file.slice(span).replace(/\s+/g, ' ');
      // A reader still finds a heading that only grew, or that became a label in bold.
      const stillThere = new RegExp(String.raw`^(?:#+ .*|[\s>*\d.-]*\*\*|.*<summary>.*)${literal(title)}`, 'im');
      const texts = await Promise.all(claim.pages.map((one) => reader.text(one)));
      if (texts.some((one) => one && stillThere.test(one.text))) return undefined;
      return {
        message: `${page === file.path ? 'this file' : page} has no section "${title}"`,
        verb: 'its heading was removed',
        span,
        isNeverError: true,
        ignoredCues: ['optional', 'made', 'example'],
      };
    }
    return undefined;
  },
};

const pointersIn = keptPart('section pointers', ({ file, blocks }) => {
  const signs = [...file.text.matchAll(SECTION_WORD), ...quotesIn(file.text)].sort((a, b) => a.index - b.index);
  let at = 0;
  return signs.flatMap(({ 0: word, index }) => {
    while ((blocks[at]?.end ?? index) < index) at++;
    const block = blocks[at];
    if ((block?.kind !== 'paragraph' && block?.kind !== 'row') || index < block.start) return [];
    const sign = { start: index, end: index + word.length };
    const [before, after] = sidesOf(file, block, sign);
    if (!TITLE_BEFORE.test(before) && !TITLE_AFTER.test(after)) return [];
    const start = sign.start - (/(?:\S+ )?\S*$/.exec(before.slice(-20))?.[0].length ?? 0);
    const end = sign.end + (/^ ?\S*/.exec(after)?.[0].length ?? 0);
    return { start, end, block, sign };
  });
});

function quotesIn(text: string): RegExpExecArray[] {
  const sticky = new RegExp(OPENING_QUOTE, 'y');
  return [...text.matchAll(/["“„«「](?=[\p{Lu}\p{Lo}])/gu)].flatMap(({ index }) => {
    sticky.lastIndex = index;
    const found = sticky.exec(text);
    return found ? [found] : [];
  });
}

function sidesOf({ text }: TextFile, block: Block, { start, end }: Span): [string, string] {
  const sides = [
    text.slice(Math.max(block.start, start - REACH), start),
    text.slice(end, Math.min(block.end, end + REACH)),
  ];
  const [before = '', after = ''] = sides.map((side) => side.replaceAll('\n', ' '));
  return [before, after];
}

function pagesOf(context: CheckContext, document: Document, block: Block, sign: Span): string[] {
  const nearby = (pageReferences(document).get(block) ?? []).filter(
    ({ start, end }) => end > sign.start - REACH && start < sign.end + REACH,
  );
  return unique([...nearby.flatMap(({ path }) => fileNamed(context, document, path) ?? []), document.path]);
}

const pageReferences = memo(({ markdown }: Document) =>
  groupBy(
    referencesOf(markdown).filter(({ path }) => isMarkdown(path)),
    ({ block }) => block,
  ),
);

/** The headings in lower case, longest first, without their numbers, icons and closing remarks in brackets. */
const titlesOf = memo(({ text }: TextFile): string[] =>
  [...text.matchAll(/^#{1,6} +(.*)/gm)]
    .map(([, heading = '']) => heading.replace(/^[^\p{L}]+|[*`]|\s*\([^()]*\)\s*$|[\s#:]+$/gu, '').toLowerCase())
    .filter(({ length }) => length >= 2)
    .sort((a, b) => b.length - a.length),
);

const MARKS_AT_END = new RegExp(`${MARKS}(?:的|の)?$`);
const MARKS_AT_START = new RegExp(`^${MARKS}`);

/** Where one of these titles stands right beside the sign. */
function titleIn({ document, block, sign }: SectionPointer, titles: string[]): Span | undefined {
  const { file } = document.markdown;
  const [left, right] = sidesOf(file, block, sign);
  const [before, after] = [left.replace(MARKS_AT_END, ''), right.replace(MARKS_AT_START, '')];
  const [end, start] = [sign.start - left.length + before.length, sign.end + right.length - after.length];
  const [lowerBefore, lowerAfter] = [before.toLowerCase(), after.toLowerCase()];
  const isEdge = (at: number): boolean => !/[\p{Ll}\p{Lu}\d-]/u.test(file.text.charAt(at));
  for (const title of titles) {
    if (lowerBefore.endsWith(title) && isEdge(end - title.length - 1)) return { start: end - title.length, end };
    if (lowerAfter.startsWith(title) && isEdge(start + title.length)) return { start, end: start + title.length };
  }
  return undefined;
}
