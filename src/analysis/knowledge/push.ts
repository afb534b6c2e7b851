import type { Operation, Place } from '../../core/plan/plan.ts';
import { jsonLines } from '../../formats/crewhaus/layout.ts';
import { memoryHash, type Note } from '../../formats/crewhaus/memories.ts';
import {
  fragmentFile,
  fragmentHash,
  fragmentPath,
  LONGEST_ITEM,
  SHARED_MANIFEST,
  SHARED_MEMORIES,
  type SharedStore,
  spellingsOf,
} from '../../formats/crewhaus/shared-store.ts';
import type { Holdings } from './holdings.ts';
import { maskedIn, type Redactor } from './redactor.ts';

const SECRET = 'it may hold a secret of an unknown kind';
const TOO_LONG = `it is longer than ${LONGEST_ITEM} characters`;

/** Names a memory by its id and a fragment by its file, and never quotes either. */
export interface Item {
  kind: 'memory' | 'grader' | 'prompt';
  name: string;
  contentHash?: string;
  /** The families of secrets and personal data that were masked. */
  masked?: string[];
  reason?: string;
}

export interface Exchange {
  store: SharedStore;
  redactor: Redactor;
  /** In ISO form. */
  at: string;
  placeOf(path: string): Place;
}

export interface Pushed {
  pushed: Item[];
  heldBack: Item[];
  operations: Operation[];
}

export function redactedNote({ text, tags }: Note, redactor: Redactor): Note | undefined {
  const [safe, safeTags] = [redactor(text), tags.flatMap((tag) => redactor(tag) ?? [])];
  return safe === undefined || safeTags.length < tags.length ? undefined : { text: safe, tags: safeTags };
}

/** Adds to `store` too, so that later pushes and all pulls are planned on the result. */
export function push(holdings: Holdings, exchange: Exchange): Pushed {
  const result: Pushed = { pushed: [], heldBack: [], operations: [] };
  const lines = pushMemories(holdings, exchange, result);
  pushFragments(holdings, exchange, result);
  const { at, placeOf } = exchange;
  const record = {
    action: 'push',
    at,
    memories: result.pushed.filter(({ kind }) => kind === 'memory').map(({ contentHash }) => contentHash),
    fragments: result.pushed
      .filter(({ kind }) => kind !== 'memory')
      .map(({ kind, contentHash }) => `${kind}:${contentHash}`),
  };
  if (lines.length > 0)
    result.operations.push({ op: 'append', ...placeOf(SHARED_MEMORIES), content: jsonLines(lines) });
  if (result.pushed.length > 0)
    result.operations.push({ op: 'append', ...placeOf(SHARED_MANIFEST), content: jsonLines([record]) });
  return result;
}

function pushMemories(
  { name: harness, memories }: Holdings,
  { store, redactor, at }: Exchange,
  result: Pushed,
): object[] {
  const lines: object[] = [];
  for (const memory of memories.filter(({ status, pulledAs }) => status === 'live' && pulledAs === undefined)) {
    const item: Item = { kind: 'memory', name: memory.id };
    const note = memory.text.length > 2 * LONGEST_ITEM ? memory : redactedNote(memory, redactor);
    if (!note || note.text.length > LONGEST_ITEM) {
      result.heldBack.push({ ...item, reason: note ? TOO_LONG : SECRET });
      continue;
    }
    const contentHash = memoryHash(note);
    if (store.memories.has(contentHash) || note.text.trim() === '') continue;
    store.memories.set(contentHash, { ...note, contentHash, harness });
    lines.push({ contentHash, ...note, provenance: { harness, pushedAt: at } });
    const masked = maskedIn([memory.text, ...memory.tags].join(), [note.text, ...note.tags].join());
    result.pushed.push({ ...item, contentHash, masked });
  }
  return lines;
}

function pushFragments(
  { name: harness, fragments }: Holdings,
  { store, redactor, at, placeOf }: Exchange,
  result: Pushed,
): void {
  for (const { kind, file: name, body: own } of fragments.filter(
    ({ origin, body }) => origin === 'own' && body.trim() !== '',
  )) {
    const body = own.length > 2 * LONGEST_ITEM ? own : redactor(own);
    if (body === undefined || body.length > LONGEST_ITEM) {
      result.heldBack.push({ kind, name, reason: body === undefined ? SECRET : TOO_LONG });
      continue;
    }
    const spellings = [...spellingsOf(body), body.replace(/\r?\n/g, '\r\n')];
    if (spellings.some((it) => store.fragments.has(fragmentPath(kind, fragmentHash(it))))) continue;
    const fragment = { kind, contentHash: fragmentHash(body), body, harness };
    const path = fragmentPath(kind, fragment.contentHash);
    store.fragments.set(path, fragment);
    result.operations.push({ op: 'create', ...placeOf(path), content: fragmentFile(fragment, at) });
    result.pushed.push({ kind, name, contentHash: fragment.contentHash, masked: maskedIn(own, body) });
  }
}
