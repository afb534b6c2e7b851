import type { Operation } from '../../../core/plan/plan.ts';
import { jsonLines } from '../format/layout.ts';
import { memoryHash } from '../format/memories.ts';
import {
  fragmentFile,
  fragmentHash,
  fragmentHashes,
  fragmentPath,
  RETRACTIONS,
  retractionKey,
  SHARED_MANIFEST,
  SHARED_MEMORIES,
} from '../format/shared-store.ts';
import { type Exchange, type Item, keyOf } from './exchange.ts';
import type { Holdings } from './holdings.ts';
import { doubtAbout, outgoingNote } from './outgoing.ts';
import { maskedIn } from './redactor.ts';
import { withdraw } from './withdraw.ts';

export interface Pushed {
  pushed: Item[];
  heldBack: Item[];
  /** Memories that the harness had shared, and has since forgotten. */
  withdrawn: Item[];
  operations: Operation[];
}

/** Adds to `store` too, so that later pushes and all pulls are planned on the result. */
export function push(holdings: Holdings, exchange: Exchange): Pushed {
  const retractions = withdraw(holdings, exchange);
  const result: Pushed = { pushed: [], heldBack: [], withdrawn: retractions.map(({ item }) => item), operations: [] };
  const append = (path: string, lines: object[]): void => {
    if (lines.length > 0)
      result.operations.push({ op: 'append', ...exchange.placeOf(path), content: jsonLines(lines) });
  };
  const lines = pushMemories(holdings, exchange, result);
  pushFragments(holdings, exchange, result);
  const keys = (isMemory: boolean): string[] =>
    result.pushed
      .filter(({ kind }) => (kind === 'memory') === isMemory)
      .map((it) => keyOf(it.kind, it.contentHash ?? ''));
  const record = { action: 'push', at: exchange.at, memories: keys(true), fragments: keys(false) };
  append(SHARED_MEMORIES, lines);
  append(SHARED_MANIFEST, result.pushed.length > 0 ? [record] : []);
  append(
    RETRACTIONS,
    retractions.map(({ line }) => line),
  );
  return result;
}

function pushMemories({ identity, memories }: Holdings, { store, redactor, at }: Exchange, result: Pushed): object[] {
  const lines: object[] = [];
  const { name: harness, id: harnessId } = identity;
  for (const memory of memories.filter(({ status, sources }) => status === 'live' && sources.length === 0)) {
    const item: Item = { kind: 'memory', name: memory.id };
    const note = outgoingNote(memory, redactor);
    if ('reason' in note) {
      result.heldBack.push({ ...item, ...note });
      continue;
    }
    const contentHash = memoryHash(note);
    if (store.erased.has(contentHash) || store.erased.has(memoryHash(memory))) {
      result.heldBack.push({ ...item, reason: 'it was erased from the store' });
      continue;
    }
    const shared = store.memories.get(contentHash);
    if (shared && store.retractions.has(retractionKey(shared)))
      result.heldBack.push({ ...item, reason: 'the same text was shared before, and retracted' });
    if (shared || note.text.trim() === '') continue;
    const { expiresAt } = memory;
    const sources = [{ contentHash, harness }];
    store.memories.set(contentHash, { ...note, contentHash, harness, harnessId, expiresAt, sources });
    lines.push({ contentHash, ...note, provenance: { harness, pushedAt: at, harnessId }, expiresAt });
    const masked = maskedIn([memory.text, ...memory.tags].join(), [note.text, ...note.tags].join());
    result.pushed.push({ ...item, contentHash, ...note, masked });
  }
  return lines;
}

function pushFragments({ identity, fragments }: Holdings, exchange: Exchange, result: Pushed): void {
  const { store, redactor, at, placeOf } = exchange;
  for (const own of fragments.filter(({ origin, body }) => origin === 'own' && body.trim() !== '')) {
    const { kind, file: name, body } = own;
    const doubt = doubtAbout(own, redactor);
    if (doubt) {
      result.heldBack.push({ kind, name, ...doubt });
      continue;
    }
    if (fragmentHashes(body).some((hash) => store.fragments.has(fragmentPath(kind, hash)))) continue;
    const fragment = { kind, contentHash: fragmentHash(body), body, harness: identity.name, harnessId: identity.id };
    const path = fragmentPath(kind, fragment.contentHash);
    store.fragments.set(path, fragment);
    result.operations.push({ op: 'create', ...placeOf(path), content: fragmentFile(fragment, at) });
    result.pushed.push({ kind, name, contentHash: fragment.contentHash, text: body, masked: [] });
  }
}
