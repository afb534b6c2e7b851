import { type Operation, PROJECT } from '../../core/plan/plan.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { inState, jsonLines } from '../../formats/crewhaus/layout.ts';
import { memoryHash, pulledEntry, tombstone } from '../../formats/crewhaus/memories.ts';
import { fragmentHash, spellingsOf } from '../../formats/crewhaus/shared-store.ts';
import { type Holdings, landingOf, PULLED_LOG, PULLED_VERSION } from './holdings.ts';
import { type Exchange, type Item, redactedNote } from './push.ts';

export interface Pulled {
  pulled: Item[];
  /** Copies of memories that their owner has taken back. */
  retracted: Item[];
  operations: Operation[];
}

export function pull(snapshot: Snapshot, holdings: Holdings, exchange: Exchange): Pulled {
  const result: Pulled = { pulled: [], retracted: [], operations: [] };
  const append = (path: string, lines: object[]): void => {
    if (lines.length === 0) return;
    const isNew = !snapshot.entry(path) && !result.operations.some((operation) => operation.path === path);
    result.operations.push({ op: 'append', root: PROJECT, path, content: jsonLines(lines) });
    if (isNew) result.operations.push({ op: 'chmod', root: PROJECT, path, mode: 0o600 });
  };
  const { harness, name, recalled, memories } = holdings;
  const { store, at } = exchange;

  const known = knownMemories(holdings, exchange);
  // What a harness shared and no longer has, it has forgotten.
  const fresh = [...store.memories.values()].filter(
    (memory) => memory.harness !== name && !known.has(memory.contentHash) && !store.retractions.has(memory.contentHash),
  );
  append(
    recalled,
    fresh.map((memory) => pulledEntry(memory, at)),
  );
  append(
    inState(harness, PULLED_LOG),
    fresh.map(({ contentHash }) => ({ version: PULLED_VERSION, contentHash })),
  );
  for (const { contentHash } of fresh)
    result.pulled.push({ kind: 'memory', name: `mem_${contentHash.slice(0, 16)}`, contentHash });

  for (const { id, file, status, pulledAs: contentHash = '' } of memories) {
    const reason = store.retractions.get(contentHash);
    if (status !== 'live' || reason === undefined) continue;
    append(file, [tombstone(id, reason, at)]);
    result.retracted.push({ kind: 'memory', name: id, contentHash, reason });
  }

  const bodies = holdings.fragments.flatMap(({ kind, body }) =>
    [body, exchange.redactor(body) ?? body].flatMap(spellingsOf).map((it) => `${kind} ${fragmentHash(it)}`),
  );
  const has = new Set(bodies);
  for (const fragment of store.fragments.values()) {
    // An earlier version of its own prompt is no news to a harness.
    if (!fragment || fragment.harness === name) continue;
    const { kind, contentHash, body } = fragment;
    const [path, keys] = [
      landingOf(harness, kind, contentHash),
      spellingsOf(body).map((it) => `${kind} ${fragmentHash(it)}`),
    ];
    if (keys.some((key) => has.has(key)) || snapshot.entry(path)) continue;
    for (const key of keys) has.add(key);
    result.operations.push({ op: 'create', root: PROJECT, path, content: Buffer.from(body) });
    result.pulled.push({ kind, name: path, contentHash });
  }
  return result;
}

/** Under every hash that a shared store may have for them. Forgotten ones count, so that they do not come back. */
function knownMemories({ memories, former, everPulled }: Holdings, { redactor }: Exchange): Set<string | undefined> {
  const hashes = [...memories, ...former].flatMap((memory) => [
    memoryHash(memory),
    memory.pulledAs ?? memoryHash(redactedNote(memory, redactor) ?? memory),
  ]);
  return new Set([...everPulled, ...hashes]);
}
