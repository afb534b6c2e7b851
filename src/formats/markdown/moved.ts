// A page that `trim` made opens with a comment that names the files from which its text came.

import { memo } from '../../core/memo.ts';
import { joinPath } from '../../core/paths.ts';
import type { TextFile } from '../../core/text/text-file.ts';

export const MARK_OPENING = '<!-- harness-gc: moved from';
const MARK = new RegExp(`^${MARK_OPENING} (.+?) -->$`, 'm');
/** Front matter may come first. */
const HEAD = 2000;

export function movedMark(sources: string[]): string {
  return `${MARK_OPENING} ${sources.join(', ')} -->`;
}

/** Empty for any other file. */
export const movedFrom = memo(({ text }: TextFile): string[] =>
  (MARK.exec(text.slice(0, HEAD))?.[1]?.split(', ') ?? []).flatMap((path) => joinPath('', path) ?? []),
);
