import type { CheckContext } from '../../core/check.ts';
import { type Reviewed, type ReviewedFile, reviewedInAll } from '../../core/figures.ts';
import { tokensIn } from '../../core/text/tokens.ts';
import type { Document } from '../../documents/document.ts';
import { startsOf } from '../loading/index.ts';
import type { Reviews } from './ledger/reviews.ts';

/** The ledger is committed and quotes its documents, so one that git ignores stays out. So does a copy from elsewhere. */
export function isReviewable({ snapshot }: CheckContext, { path, standing }: Document): boolean {
  return snapshot.paths.hasFile(path) && (standing.is === 'own' || standing.is === 'secondary');
}

/** Those that some host loads at every start. */
export async function alwaysLoaded(context: CheckContext, documents: Document[]): Promise<Document[]> {
  const loaded = new Set((await startsOf(context)).flatMap(({ files }) => files));
  return documents.filter((document) => loaded.has(document.path) && isReviewable(context, document));
}

/** How much has been read of each file that loads at every start. */
export async function coverageByFile(context: CheckContext, reviews: Reviews): Promise<ReviewedFile[]> {
  return (await alwaysLoaded(context, reviews.documents)).map((document) => {
    let [read, all] = [0, 0];
    for (const block of document.markdown.blocks) {
      const tokens = tokensIn(document.markdown.file.slice(block));
      all += tokens;
      if (reviews.ledgers.length > 0 && reviews.isRead(document, block)) read += tokens;
    }
    return { file: document.path, tokens: read, of: all };
  });
}

/** Undefined when nothing loads at every start. */
export async function coverageOf(context: CheckContext, reviews: Reviews): Promise<Reviewed | undefined> {
  const total = reviewedInAll(await coverageByFile(context, reviews));
  return total.of === 0 ? undefined : total;
}
