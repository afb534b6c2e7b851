import { hash } from 'node:crypto';
import { groupBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { oneLine } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/text-file.ts';
import { tokensIn } from '../../core/text/tokens.ts';
import type { Document } from '../../documents/document.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';

/** A section of a document, or a part of a long one. */
export interface Passage extends Span {
  /** Changes with its text, so an answer for an older text fits no passage. */
  id: string;
  document: Document;
  blocks: Block[];
  line: number;
  lastLine: number;
  tokens: number;
}

/** A model looks up about as much in a long passage as in a short one, so a long one gets less care for each line. */
const MOST_CHARACTERS = 6000;

/** Stands for a paragraph, row or code block, however it is wrapped or indented. The ledger stores these. */
export const fingerprintOf = memo(({ file }: Markdown) =>
  memo((block: Block): string => hash('sha1', oneLine(file.slice(block).replace(/\n[ \t>]+/g, ' '))).slice(0, 8)),
);

/** Tells equal blocks apart. The title is left out, since twins differ in it. */
export function sectionOf(markdown: Markdown, block: Block): string {
  const headings: string[] = [];
  for (let heading = block.heading; heading && heading.level > 1; heading = heading.heading)
    headings.push(fingerprintOf(markdown)(heading));
  return hash('sha1', headings.join()).slice(0, 8);
}

export const blocksOf = memo((markdown: Markdown) => groupBy(markdown.blocks, fingerprintOf(markdown)));

/** The block that an offset lies in, or whose list sign or fence it lies in. */
export function blockAt(blocks: Block[], offset: number): Block | undefined {
  return blocks.find(({ end }) => offset < end) ?? blocks.at(-1);
}

export const passagesOf = memo((document: Document): Passage[] => {
  const { file } = document.markdown;
  const seen = new Map<string, number>();
  return partsOf(document.markdown).map((blocks) => {
    const start = blocks[0]?.kind === 'front-matter' ? 0 : file.lineAround(blocks[0]?.extent.start ?? 0).start;
    const last = blocks.at(-1);
    const end = Math.min(last?.kind === 'code' ? last.extent.end : (last?.end ?? 0), file.text.length);
    const text = file.slice({ start, end });
    const repeats = seen.get(text) ?? 0;
    seen.set(text, repeats + 1);
    return {
      id: hash('sha1', [document.path, repeats, text].join('\0')).slice(0, 8),
      ...{ document, blocks, start, end },
      line: file.position(start).line,
      lastLine: file.position(end).line,
      tokens: tokensIn(text),
    };
  });
});

export function passageAt(document: Document, offset: number): Passage | undefined {
  return passagesOf(document).findLast(({ start }) => start <= offset);
}

/** A heading with nothing below it goes with the next section. A long section is cut between items or paragraphs. */
function partsOf({ blocks }: Markdown): Block[][] {
  const parts: Block[][] = [];
  let part: Block[] = [];
  let hasBody = false;
  for (const block of blocks) {
    const size = block.end - (part[0]?.start ?? block.start);
    const staysWithLead = block.lead !== undefined && size < 2 * MOST_CHARACTERS;
    if (hasBody && (block.kind === 'heading' || (size > MOST_CHARACTERS && !staysWithLead))) {
      parts.push(part);
      [part, hasBody] = [[], false];
    }
    part.push(block);
    hasBody ||= block.kind !== 'heading';
  }
  return part.length > 0 ? [...parts, part] : parts;
}

/** Those above it, outermost first. */
export function headingsOf({ document, blocks: [first] }: Passage): string[] {
  const headings: string[] = [];
  for (let heading = first?.heading; heading; heading = heading.heading)
    headings.unshift(oneLine(document.markdown.file.slice(heading)));
  return headings;
}
