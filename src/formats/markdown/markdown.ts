import type { Parts } from '../../core/by-content/by-content.ts';
import { memo } from '../../core/memo.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { type Block, findBlocks } from './blocks.ts';
import { findInlines, type Inline } from './inline.ts';

export type { Block };

export interface Markdown {
  file: TextFile;
  blocks: Block[];
  /** Code spans, links and comments, in order. */
  inlinesOf(block: Block): Inline[];
}

/** What has been read out of a file so far. Fill it from the cache before the file is parsed. */
export const partsOf = memo((_: TextFile): Parts => new Map());

/** Computes once for a file's path and content, also from run to run. So it must be plain data that nobody changes. */
export function partOf<Part>(file: TextFile, name: string, compute: () => Part): Part {
  const parts = partsOf(file);
  if (!parts.has(name)) parts.set(name, compute());
  return parts.get(name) as Part;
}

/** A `memo` by the rules of `partOf`. */
export function keptPart<Part>(name: string, compute: (markdown: Markdown) => Part): (markdown: Markdown) => Part {
  return (markdown) => partOf(markdown.file, name, () => compute(markdown));
}

/**
 * Reads only the syntax that bears on references. A full parser took half the time of a whole check, and it hides the
 * Markdown that prompts put inside XML tags. The tests hold this one against `@lezer/markdown`.
 */
export const parseMarkdown = memo((file: TextFile): Markdown => {
  const blocks = partOf(file, 'blocks', () => findBlocks(file));
  const inlines = partOf(file, 'inlines', () => new Map<Block, Inline[]>());
  function inlinesOf(block: Block): Inline[] {
    const found = inlines.get(block) ?? (block.kind === 'code' ? [] : findInlines(file.text, block));
    inlines.set(block, found);
    return found;
  }
  return { file, blocks, inlinesOf };
});
