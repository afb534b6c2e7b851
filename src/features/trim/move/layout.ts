// Shares a section's lines between the file and the page. No line is changed here, and each gets at least one place.

import { memo, memoByName } from '../../../core/memo.ts';
import { oneLine } from '../../../core/text/phrases.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import type { Replacement } from '../../../documents/edit.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { movedMark } from '../../../formats/markdown/moved.ts';
import type { Decision } from '../judge/verdict.ts';
import type { Piece } from '../outline/pieces.ts';
import { type Section, titlesIn } from '../outline/sections.ts';
import type { Destination } from './destinations.ts';
import { originOf, pointerOf, signpostOf } from './pointer.ts';

export interface Move {
  decision: Decision;
  destination: Destination;
  /** The whole page, or what is added to one that exists. Its links still start from the section's file. */
  text: string;
  /** For each line of `text` that came from the section, how many lines below the heading it stood. */
  origins: (number | undefined)[];
  /** The places in `Section.pieces` of those that stay. */
  staying: Set<number>;
  /** What is written below the heading, at -1, and below subheadings. */
  added: Map<number, string>;
}

const FILE_DIRECTIVE = /^<!--[-\s]*harness-gc-ignore-file[\s\S]*-->\s*$/i;

export function layOut(decision: Decision, destination: Destination): Move {
  const { candidate } = decision;
  const { section, copies, cited, page } = candidate;
  const { markdown, pieces, heading } = section;
  const { file } = markdown;
  const { stays, goes, isEmptied } = fatesOf(decision);
  const moved = pieces.filter(goes);

  const lines: [string, number | undefined][] = [];
  const write = (text: string, first?: number): void => {
    for (const [at, line] of text.split('\n').entries())
      lines.push([line, first === undefined ? undefined : first + at]);
  };
  const directives = textsOf(markdown)('comment').filter((text) => FILE_DIRECTIVE.test(text));
  if (destination.frontMatter) write(`---\n${destination.frontMatter}\n---\n`);
  if (!page) write([movedMark(copies.map(({ source }) => source.markdown.file.path)), ...directives].join('\n'));
  const top = file.position(section.start).line;
  // Text that is added to a page must not come to stand under the page's last subheading.
  const isHeaded = page && (moved[0]?.kind === 'heading' || titlesIn(parseMarkdown(page)).at(-1) === section.title);
  const ordered = isHeaded || !heading ? moved : [heading, ...moved];
  for (const [at, piece] of ordered.entries()) {
    if (gapBetween(file, ordered[at - 1], piece) !== '\n') write('');
    write(file.slice(piece), file.position(piece.start).line - top);
    if (piece === heading && !page) write(`\n${originOf(candidate)}`);
  }
  // A label of a link may be wrapped, and in any letter case.
  const body = oneLine(lines.map(([line]) => line.replace(/^[\s>]+/, '')).join(' ')).toLowerCase();
  const definitions = textsOf(markdown)('definition').filter(
    (text) => body.includes(oneLine(text.slice(0, text.indexOf(']:') + 1)).toLowerCase()) && !page?.text.includes(text),
  );
  if (definitions.length > 0) write(`\n${definitions.join('\n')}`);

  const added = new Map(page ? [] : [[-1, pointerOf(decision, moved, destination)]]);
  for (const piece of cited)
    if (isEmptied(piece)) added.set(pieces.indexOf(piece), signpostOf(candidate, destination.path));
  return {
    ...{ decision, destination, added },
    text: `${lines.map(([line]) => line).join('\n')}\n`,
    origins: lines.map(([, origin]) => origin),
    staying: new Set(pieces.flatMap((piece, at) => (stays(piece) ? at : []))),
  };
}

const textsOf = memo(({ file, blocks }: Markdown) =>
  memoByName((kind) => blocks.flatMap((block) => (block.kind === kind ? file.slice(block) : []))),
);

/** A heading or a lead is wherever some of its text is, so it may be in both places. */
function fatesOf({
  candidate: { section, cited, pins },
  moving,
}: Decision): Record<'stays' | 'goes' | 'isEmptied', (piece: Piece) => boolean> {
  const { pieces } = section;
  function under(piece: Piece): Piece[] {
    const after = pieces.slice(pieces.indexOf(piece) + 1);
    if (piece.kind === 'lead') return after.filter(({ lead }) => lead === piece);
    const level = piece.blocks[0]?.level ?? 0;
    const end = after.findIndex(({ kind, blocks }) => kind === 'heading' && (blocks[0]?.level ?? 0) <= level);
    const own = after
      .slice(0, end === -1 ? undefined : end)
      .filter(({ kind }) => !['heading', 'lead', 'divider'].includes(kind));
    // A comment that ends the section, such as a tool's start mark, belongs to what follows.
    return own.filter((one) => one.kind !== 'comment' || one !== pieces.at(-1));
  }
  const isOver = ({ kind }: Piece): boolean => kind === 'heading' || kind === 'lead';
  const isEmptied = (piece: Piece): boolean => under(piece).length > 0 && under(piece).every((one) => moving.has(one));
  const holdsCited = (piece: Piece): boolean =>
    [...cited].some(({ blocks: [block] }) => block?.heading === piece.blocks[0]);
  function stays(piece: Piece): boolean {
    if (pins.has(piece)) return true;
    if (piece.kind !== 'divider')
      return isOver(piece) ? cited.has(piece) || holdsCited(piece) || !isEmptied(piece) : !moving.has(piece);
    const next = pieces.slice(pieces.indexOf(piece)).find(({ kind }) => kind !== 'divider');
    return !next || stays(next);
  }
  const goes = (piece: Piece): boolean => (isOver(piece) ? under(piece).some((one) => moving.has(one)) : !stays(piece));
  return { stays, goes, isEmptied };
}

/** Neighbours, and the members of one list or table, are as close as they were. Others are a blank line apart. */
function gapBetween({ text }: TextFile, before: Piece | undefined, piece: Piece): string {
  const isMember = before?.group !== undefined && before.group === piece.group;
  if (!before || (!isMember && piece.lead !== before && text.slice(before.end, piece.start).trim() !== ''))
    return '\n\n';
  return /^\n[^\S\n]*\S/.test(text.slice(before.end, piece.start + 80)) && before.kind !== 'heading' ? '\n' : '\n\n';
}

/** The edits of one copy of the section. They touch no line that stays. */
export function cutsOf({ staying, added }: Move, { markdown: { file }, heading, pieces, end }: Section): Replacement[] {
  const cuts: Replacement[] = [];
  let [last, lastAt] = [heading, -1];
  for (const [at, piece] of [...pieces, undefined].entries()) {
    if (!last || (piece && !staying.has(at))) continue;
    const note = added.get(lastAt);
    if (note !== undefined || at > lastAt + 1) {
      const gap = !piece ? '' : note === undefined ? gapBetween(file, last, piece) : '\n\n';
      cuts.push({
        span: { start: last.end, end: piece?.start ?? end },
        text: (note === undefined ? '' : `\n\n${note}`) + gap,
      });
    }
    [last, lastAt] = [piece, at];
  }
  return cuts;
}
