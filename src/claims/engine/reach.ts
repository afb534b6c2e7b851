// Leaves out what nobody asks after, and what a judged change can neither have written nor broken where that is cheap to tell.

import type { CheckContext } from '../../core/check.ts';
import { filterAsync } from '../../core/collections.ts';
import type { Document } from '../../documents/document.ts';
import type { Claim, ClaimKind } from './claim.ts';
import { isTouched, originOf } from './judged-change.ts';

export function documentsInReach<Own extends Claim>(
  context: CheckContext,
  { mayBeBrokenIn }: ClaimKind<Own>,
  documents: Document[],
): Promise<Document[]> | Document[] {
  const { base, trial } = context;
  const asked = documents.filter(({ names }) => names.some((name) => trial?.files?.has(name) ?? true));
  if (!base || !mayBeBrokenIn) return asked;
  return filterAsync(asked, async (one) => (await isTouched(context, base, one)) || mayBeBrokenIn(one, context));
}

export function claimsInReach<Own extends Claim>(
  context: CheckContext,
  { mayBeBroken }: ClaimKind<Own>,
  claims: Own[],
): Promise<Own[]> | Own[] {
  const { base } = context;
  if (!base || !mayBeBroken) return claims;
  return filterAsync(
    claims,
    async (one) => (await originOf(context, base, one)) !== 'kept' || mayBeBroken(one, context),
  );
}
