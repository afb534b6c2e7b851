import { groupBy } from '../../../core/collections.ts';
import { type Operation, PROJECT } from '../../../core/plan/plan.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { inState } from '../format/layout.ts';
import { pulledEntry, pulledIdOf, type Source, tombstone } from '../format/memories.ts';
import { retractionKey, type SharedStore } from '../format/shared-store.ts';
import { appending, type Exchange, type Item, keyOf } from './exchange.ts';
import { type Holdings, landingOf, PULLED_LOG, PULLED_VERSION } from './holdings.ts';
import { hashesOf, keysOf } from './outgoing.ts';

export interface Pulled {
  pulled: Item[];
  /** Copies of memories that their owner has taken back. */
  retracted: Item[];
  operations: Operation[];
}

/** `past` has the keys of the store's items that are, or were, the harness's own. */
export function pull(snapshot: Snapshot, holdings: Holdings, past: string[], exchange: Exchange): Pulled {
  const { harness, memories, former, fragments, everPulled } = holdings;
  // What it has forgotten or deleted counts as known, so that it does not come back.
  const known = new Set([
    ...past,
    ...everPulled,
    ...[...memories, ...former].flatMap((memory) => hashesOf(memory, exchange.redactor)),
    ...fragments.flatMap(keysOf),
  ]);
  const result: Pulled = { pulled: [], retracted: [], operations: [] };
  pullMemories(snapshot, holdings, known, exchange, result);
  retract(snapshot, holdings, exchange, result);
  pullFragments(snapshot, harness, known, exchange, result);
  const unlogged = [...result.pulled, ...pulledEarlier(snapshot, holdings, exchange.store)]
    .filter(({ kind, contentHash = '' }) => !everPulled.has(keyOf(kind, contentHash)))
    .map(({ kind, contentHash }) => ({ version: PULLED_VERSION, contentHash, ...(kind !== 'memory' && { kind }) }));
  result.operations.push(...appending(snapshot, inState(harness, PULLED_LOG), unlogged));
  return result;
}

function pullMemories(
  snapshot: Snapshot,
  { recalled }: Holdings,
  known: Set<string>,
  { store, at }: Exchange,
  result: Pulled,
): void {
  const isRuledOut = (source: Source): boolean =>
    known.has(source.contentHash) ||
    store.erased.has(source.contentHash) ||
    store.retractions.has(retractionKey(source)) ||
    (store.memories.get(source.contentHash)?.expiresAt ?? Number.POSITIVE_INFINITY) <= Date.parse(at);
  const lines: object[] = [];
  // An original comes before the copies that were pulled and pushed again, since those lack its expiry.
  for (const memory of [...store.memories.values()].sort((a, b) => a.sources.length - b.sources.length)) {
    const { sources, contentHash } = memory;
    if (sources.some(isRuledOut)) continue;
    for (const source of sources) known.add(source.contentHash);
    lines.push(pulledEntry(memory, at));
    result.pulled.push({ kind: 'memory', name: pulledIdOf(contentHash), contentHash });
  }
  result.operations.push(...appending(snapshot, recalled, lines));
}

/** A copy is matched by its own record of where it came from, since an erased memory is no longer in the store. */
function retract(snapshot: Snapshot, { memories }: Holdings, { store, at }: Exchange, result: Pulled): void {
  const due = memories.flatMap(({ id, file, status, sources }) => {
    const source = status === 'live' ? sources.find((it) => store.retractions.has(retractionKey(it))) : undefined;
    const reason = source && store.retractions.get(retractionKey(source));
    return reason ? [{ id, file, reason, contentHash: source.contentHash }] : [];
  });
  for (const { id, contentHash, reason } of due)
    result.retracted.push({ kind: 'memory', name: id, contentHash, reason });
  for (const [file, some] of groupBy(due, (it) => it.file)) {
    const lines = some.map(({ id, reason }) => tombstone(id, reason, at));
    result.operations.push(...appending(snapshot, file, lines));
  }
}

function pullFragments(
  snapshot: Snapshot,
  harness: string,
  known: Set<string>,
  { store }: Exchange,
  result: Pulled,
): void {
  for (const fragment of store.fragments.values()) {
    if (!fragment) continue;
    const { kind, contentHash, body } = fragment;
    const [path, keys] = [landingOf(harness, kind, contentHash), keysOf(fragment)];
    if (keys.some((key) => known.has(key)) || snapshot.entry(path)) continue;
    for (const key of keys) known.add(key);
    result.operations.push({ op: 'create', root: PROJECT, path, content: Buffer.from(body) });
    result.pulled.push({ kind, name: path, contentHash });
  }
}

/** CrewHaus's own pulls leave no record, and without one what is deleted later would come back. */
function pulledEarlier(snapshot: Snapshot, { harness, memories }: Holdings, store: SharedStore): Omit<Item, 'name'>[] {
  const hashes = new Set(memories.flatMap(({ sources }) => sources[0]?.contentHash ?? []));
  return [
    ...[...hashes]
      .filter((it) => store.memories.has(it))
      .map((contentHash) => ({ kind: 'memory' as const, contentHash })),
    ...[...store.fragments.values()].flatMap((it) =>
      it && snapshot.entry(landingOf(harness, it.kind, it.contentHash)) ? [it] : [],
    ),
  ];
}
