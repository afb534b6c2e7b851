import type { CheckContext } from '../../core/check.ts';
import { type Reviewed, type ReviewedFile, reviewedInAll } from '../../core/figures.ts';
import { tokensIn } from '../../core/text/tokens.ts';
import type { Document } from '../../documents/document.ts';
import { subjectOf } from '../../documents/known-clean.ts';
import type { Block } from '../../formats/markdown/markdown.ts';
import { startsOf } from '../loading/index.ts';
import type { Reviews } from './ledger/reviews.ts';

export const NOT_REVIEWED = 'nothing has been reviewed';

type Read = Pick<Reviews, 'documents' | 'isRead'>;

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
export async function coverageByFile(context: CheckContext, reviews: Read): Promise<ReviewedFile[]> {
  return (await alwaysLoaded(context, reviews.documents)).map((document) => {
    const { file, blocks } = document.markdown;
    const tokensOf = (some: Block[]): number => some.reduce((sum, block) => sum + tokensIn(file.slice(block)), 0);
    return {
      file: document.path,
      tokens: tokensOf(blocks.filter((block) => reviews.isRead(document, block))),
      of: context.byContent.recall(subjectOf('tokens in blocks', [document.markdown]), () => tokensOf(blocks)),
    };
  });
}

/** Undefined when nothing loads at every start. */
export async function coverageOf(context: CheckContext, reviews: Read): Promise<Reviewed | undefined> {
  const total = reviewedInAll(await coverageByFile(context, reviews));
  return total.of === 0 ? undefined : total;
}
