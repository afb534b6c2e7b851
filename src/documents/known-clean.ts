import type { Subject } from '../core/by-content/by-content.ts';
import type { CheckContext } from '../core/check.ts';
import { contentIdOf } from '../core/text/text-file.ts';
import type { Markdown } from '../formats/markdown/markdown.ts';

/** For a result that depends only on the paths, the texts and the order of some documents. */
export function subjectOf(work: string, documents: Markdown[]): Subject {
  return [work, ...documents.flatMap(({ file }) => [file.path, contentIdOf(file)])];
}

/**
 * What a search finds in some documents. Where it once found nothing, it is not run again until one of them changes.
 * `work` names the search, and holds whatever it depends on besides the documents.
 */
export function unlessKnownClean<Found>(
  { byContent }: CheckContext,
  work: string,
  documents: Markdown[],
  search: () => Found[],
): Found[] {
  let found: Found[] | undefined;
  const hasAny = byContent.recall(subjectOf(work, documents), () => {
    found = search();
    return found.length > 0;
  });
  return hasAny ? (found ?? search()) : [];
}
