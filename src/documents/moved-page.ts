import type { CheckContext } from '../core/check.ts';
import { noteSought, searching } from '../core/recording.ts';
import { readText } from '../core/text/text-file.ts';
import { MARK_OPENING, movedFrom } from '../formats/markdown/moved.ts';
import { withPlainAscii } from '../formats/source/source-bytes.ts';
import { isMarkdown } from './document.ts';

/** Whether `trim` made the page. Any other is only searched, so that a kept result outlives an edit of a changelog. */
export async function isMovedPage({ snapshot, policy }: CheckContext, path: string): Promise<boolean> {
  const { maxFileBytes } = policy.limits;
  if (isMarkdown(path)) {
    noteSought({ among: 'pages', trace: MARK_OPENING, inComments: true });
    const bytes = await searching(() => snapshot.read(path, maxFileBytes)).catch(() => undefined);
    if (bytes && !withPlainAscii(bytes).includes(MARK_OPENING)) return false;
  }
  const text = await readText(snapshot, path, maxFileBytes).catch(() => undefined);
  return text !== undefined && movedFrom(text).length > 0;
}
