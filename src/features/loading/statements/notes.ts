import { memo } from '../../../core/memo.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';

/** A paragraph or a bullet of something that an agent takes for true. */
export interface Note {
  markdown: Markdown;
  block: Block;
  text: string;
  /** A bullet in the first column. */
  isBullet: boolean;
}

export const notesOf = memo((markdown: Markdown): Note[] => {
  const { file, blocks } = markdown;
  return blocks.flatMap((block) => {
    if (block.kind !== 'paragraph') return [];
    const marker = file.text.slice(file.text.lastIndexOf('\n', block.start - 1) + 1, block.start);
    // A numbered step, a box to tick or a nested item holds only in its own procedure.
    if (!/^(?:[-*+] +)?$/.test(block.start === 0 ? '' : marker) || /^\[[ xX]\]/.test(file.slice(block))) return [];
    return [{ markdown, block, text: file.slice(block), isBullet: block.start > 0 && marker !== '' }];
  });
});
