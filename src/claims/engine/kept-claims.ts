import { memo } from '../../core/memo.ts';
import type { Document } from '../../documents/document.ts';
import { partOf } from '../../formats/markdown/markdown.ts';
import type { Claim } from './claim.ts';

/** For claims that are plain data, and are found by a document's text alone. They are extracted once for each content. */
export function keptClaims<Own extends Claim>(
  name: string,
  extract: (document: Document) => Own[],
): (document: Document) => Own[] {
  return memo((document) => {
    const withoutDocument = (): Omit<Own, 'document'>[] => extract(document).map(({ document: _, ...claim }) => claim);
    return partOf(document.markdown.file, name, withoutDocument).map((claim) => ({ ...claim, document }) as Own);
  });
}
