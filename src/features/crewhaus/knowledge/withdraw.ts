import type { Memory } from '../format/memories.ts';
import { pulledIdOf } from '../format/memories.ts';
import { retractionKey } from '../format/shared-store.ts';
import type { Exchange, Item } from './exchange.ts';
import type { Holdings } from './holdings.ts';
import { isAuthor } from './identity.ts';
import { hashesOf } from './outgoing.ts';

/** Ours, and CrewHaus's for a credential. */
const MASK = /\[REDACTED:[\w-]+\]|\*{3}/;

/**
 * Retracts in `store` what a harness has shared and since forgotten, and returns the lines that say so. A retraction is
 * never undone, so it takes a tombstone or an expiry: a memory that is merely missing may be in a backup.
 */
export function withdraw({ identity, memories, former }: Holdings, exchange: Exchange): { item: Item; line: object }[] {
  const { store, redactor, at, isAhead } = exchange;
  // The live ones come first, so that a text which was learned again stays.
  const own = [...memories, ...former]
    .filter(({ sources }) => sources.length === 0)
    .sort((a, b) => Number(b.status === 'live') - Number(a.status === 'live'));
  const byHash = new Map(own.toReversed().flatMap((it) => hashesOf(it, redactor).map((hash) => [hash, it] as const)));
  return [...store.memories.values()].flatMap((shared) => {
    if (!isAuthor(identity, shared) || store.retractions.has(retractionKey(shared))) return [];
    const { contentHash, harness, text, expiresAt = Number.POSITIVE_INFINITY } = shared;
    const memory = byHash.get(contentHash) ?? (shared.harnessId ? undefined : originalOf(text, own));
    const reason = memory?.status ?? (expiresAt <= Date.parse(at) ? 'expired' : 'live');
    if (reason === 'live' || (reason === 'expired' && isAhead)) return [];
    store.retractions.set(retractionKey(shared), reason);
    const name = memory?.id ?? pulledIdOf(contentHash);
    return [{ item: { kind: 'memory', name, contentHash, reason }, line: { contentHash, harness, at, reason } }];
  });
}

/** Of a text that another program has masked by rules of its own: the memory that has all that stands around the masks. */
function originalOf(masked: string, own: Memory[]): Memory | undefined {
  const pieces = masked.split(MASK);
  if (pieces.length === 1 || pieces.join('').trim() === '') return undefined;
  return own.find(({ text }) => {
    let from = 0;
    const isInOrder = pieces.every((piece) => {
      const start = text.indexOf(piece, from);
      from = start + piece.length;
      return start >= 0;
    });
    return isInOrder && text.startsWith(pieces[0] ?? '') && text.endsWith(pieces.at(-1) ?? '');
  });
}
