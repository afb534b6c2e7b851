import { decode } from '../../core/text/encoding.ts';
import { isOwnReport } from '../own-report.ts';
import { withoutDocstrings } from './comments.ts';

/** Empty for a file that is absent or no text, and for a saved report, which only quotes names. */
export function comparedText(bytes: Uint8Array | undefined): string {
  return (bytes && !isOwnReport(bytes) && decode(bytes)?.text) || '';
}

/** The words of the lines that an edit of a file removed or changed. */
export function removedWords(path: string, before: string, after: string): string[] {
  // Code can be taken out by putting a docstring's quotes around it, which edits none of its lines.
  const linesOf = (text: string): string[] => withoutDocstrings(text, path).split(/\r?\n/);
  return surplus(linesOf(before), linesOf(after)).join('\n').match(/\w+/g) ?? [];
}

/** The items that are left when each of the others has cancelled one that equals it. */
export function surplus(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
}
