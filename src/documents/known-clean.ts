import type { Subject } from '../core/by-content/by-content.ts';
import type { CheckContext } from '../core/check.ts';
import { contentIdOf, type TextFile } from '../core/text/text-file.ts';

/** For a result that depends only on the paths, the texts and the order of some files. */
export function subjectOf(work: string, parsed: { file: TextFile }[]): Subject {
  return [work, ...parsed.flatMap(({ file }) => [file.path, contentIdOf(file)])];
}

/**
 * What a search finds in some files. Where it once found nothing, it is not run again until one of them changes.
 * `work` names the search, and holds whatever it depends on besides the files.
 */
export function unlessKnownClean<Found>(
  { byContent }: CheckContext,
  work: string,
  parsed: { file: TextFile }[],
  search: () => Found[],
): Found[] {
  let found: Found[] | undefined;
  const hasAny = byContent.recall(subjectOf(work, parsed), () => {
    found = search();
    return found.length > 0;
  });
  return hasAny ? (found ?? search()) : [];
}
