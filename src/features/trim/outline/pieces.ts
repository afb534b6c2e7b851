// Cuts a file into runs of whole lines that can move by themselves. Every line with text is in exactly one.

import { memo } from '../../../core/memo.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { referencesByBlock } from '../../../documents/references/extract.ts';
import type { Reference } from '../../../documents/references/reference.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';
import { enclosuresOf } from './enclosures.ts';

export interface Piece extends Span {
  /** A `lead` introduces the items or rows after it. `steps` is a whole numbered list. */
  kind: 'heading' | 'text' | 'lead' | 'item' | 'row' | 'steps' | 'comment' | 'definition' | 'divider';
  blocks: Block[];
  /** For an item or a row: its list or table, and the piece that introduces that. */
  group?: Span | undefined;
  lead?: Piece | undefined;
}

const NUMBERED = /^[\s>]*(\d{1,9})[.)]/;
const DIVIDER = /^\s*([-*_])(?:\s*\1){2,}\s*$/;
/** It ends in a colon or a question mark, or is only a label in bold. */
const INTRODUCES = /[:：?？][*_\s]*$|^\s*\*\*[^*\n]+\*\*\s*$/;
/** A comment that tells a tool how to treat what comes next. */
const DIRECTIVE = /ignore|disable|skip/i;

export const piecesOf = memo((markdown: Markdown): Piece[] => {
  const { file } = markdown;
  const elements = enclosuresOf(markdown).filter(({ isElement }) => isElement);
  const pieces: Piece[] = [];
  for (const piece of withOtherLines(file, markdown.blocks)) {
    const last = pieces.at(-1);
    const inElement = last && elements.some(({ start, end }) => last.end > start && piece.start < end);
    if (last && (piece.start <= last.end || inElement || continues(file, last, piece))) join(last, piece);
    else pieces.push(piece);
  }
  return withLeads(file, pieces);
});

export function referencesIn(markdown: Markdown, pieces: Iterable<Piece>): Reference[] {
  return [...pieces].flatMap(({ blocks }) => blocks.flatMap((block) => referencesByBlock(markdown).get(block) ?? []));
}

/** The words in bold with which it opens. */
export function labelOf(file: TextFile, piece: Piece): string | undefined {
  return /^[\s>]*(?:[-*+]\s+|\d+[.)]\s+|\|\s*)?\*\*([^*\n]{2,50})\*\*/.exec(file.slice(piece))?.[1];
}

/** No block holds a divider, the line below a table's header, or an empty item. */
function* withOtherLines(file: TextFile, blocks: Block[]): Generator<Piece> {
  let at = 0;
  function* linesUpTo(end: number): Generator<Piece> {
    for (const { 0: line, index } of file.text.slice(at, end).matchAll(/^.*\S.*$/gm)) {
      const start = at + index;
      // Any other line starts where the piece before it ends, so that `piecesOf` joins the two.
      const isDivider = DIVIDER.test(line);
      yield {
        kind: isDivider ? 'divider' : 'text',
        start: isDivider ? start : at,
        end: start + line.length,
        blocks: [],
      };
    }
  }
  for (const block of blocks) {
    const { start } = file.lineAround(block.extent.start);
    const last = Math.max(block.extent.end, block.end);
    const { end } = file.lineAround(block.kind === 'front-matter' ? last - 1 : last);
    yield* linesUpTo(start);
    yield { kind: kindOf(file, block, start), start, end, blocks: [block], group: block.group };
    at = Math.max(at, end);
  }
  yield* linesUpTo(file.text.length);
}

function kindOf(file: TextFile, { kind, group, start }: Block, lineStart: number): Piece['kind'] {
  const before = file.text.slice(lineStart, start);
  if (kind === 'heading') return group === undefined && before.trim() === '' ? 'heading' : 'text';
  if (kind === 'front-matter') return 'comment';
  if (kind === 'row' || kind === 'definition' || kind === 'comment') return kind;
  return group === undefined ? 'text' : NUMBERED.test(before) ? 'steps' : 'item';
}

/** Whether a piece would make no sense without the one before it. */
function continues(file: TextFile, last: Piece, piece: Piece): boolean {
  if ([last, piece].some(({ kind }) => kind === 'heading' || kind === 'divider' || kind === 'definition')) return false;
  const [before, text] = [file.slice(last), file.slice(piece)];
  if (last.blocks.at(-1)?.kind === 'comment') return last.blocks.length === 1 && DIRECTIVE.test(before);
  // Such a comment covers the whole list or table after it.
  if (last.blocks[0]?.kind === 'comment' && piece.group && last.blocks[1]?.group === piece.group) return true;
  if (piece.kind === 'comment') return false;
  if (/^\s*>/.test(text)) return /^\s*>.*$/.test(before.slice(before.lastIndexOf('\n') + 1)) || isLead(file, last);
  if (piece.kind === 'steps')
    return last.kind === 'steps'
      ? NUMBERED.exec(text)?.[1] !== '1' || last.end + 1 === piece.start
      : isLead(file, last);
  if (piece.kind === 'item' || piece.kind === 'row') return false;
  if (piece.blocks[0]?.kind === 'code') return last.kind === 'steps' || last.kind === 'text';
  return isLead(file, last);
}

function isLead(file: TextFile, { kind, blocks }: Piece): boolean {
  const last = blocks.at(-1);
  return kind === 'text' && last?.kind === 'paragraph' && INTRODUCES.test(file.slice(last));
}

function join(last: Piece, piece: Piece): void {
  if (piece.start > last.end && (last.kind === 'comment' || piece.kind === 'steps'))
    last.kind = piece.kind === 'steps' ? 'steps' : 'text';
  last.end = Math.max(last.end, piece.end);
  last.blocks.push(...piece.blocks);
}

/** A table's header is the lead of its rows, together with any sentence that introduces the table. */
function withLeads(file: TextFile, pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const [at, piece] of pieces.entries()) {
    const last = result.at(-1);
    const isMember = piece.kind === 'item' || piece.kind === 'row';
    if (isMember && last && last.group === piece.group) piece.lead = last.kind === 'lead' ? last : last.lead;
    else if (piece.kind === 'row') {
      piece.kind = pieces[at + 1]?.group === piece.group ? 'lead' : 'text';
      if (last && isLead(file, last)) {
        result.pop();
        Object.assign(piece, { start: last.start, blocks: [...last.blocks, ...piece.blocks] });
      }
    } else if (isMember && last && isLead(file, last)) {
      last.kind = 'lead';
      piece.lead = last;
    }
    result.push(piece);
  }
  return result;
}
