import { sha256 } from '../../../core/digest.ts';
import { UserError } from '../../../core/errors.ts';
import { nameOf } from '../../../core/paths.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { decode } from '../../../core/text/encoding.ts';
import { type LogLine, valueOfLine } from '../../../core/text/log-lines.ts';
import { textAt, valueAt } from '../../../formats/data.ts';
import { memoryHash, type Note, noteIn, type Source, sourcesOf, valuesIn } from './memories.ts';

export const SHARED_MEMORIES = 'memories.jsonl';
export const SHARED_MANIFEST = 'manifest.jsonl';
export const RETRACTIONS = 'retractions.jsonl';
/** In UTF-16 units. CrewHaus skips what is longer. */
export const LONGEST_ITEM = 65_536;
const HEADER = '#! crewhaus-knowledge ';
const KINDS = { grader: ['graders', '.yaml'], prompt: ['prompts', '.md'] } as const;

export type FragmentKind = keyof typeof KINDS;

export interface Author {
  /** Its folder's name. */
  harness: string;
  /** Ours. CrewHaus neither writes nor minds it. */
  harnessId?: string;
}

interface SharedMemory extends Note, Author {
  contentHash: string;
  fact?: string;
  /** Ours, like `harnessId`. */
  expiresAt?: number;
  /** The memory itself, and then those that it is a pulled copy of. */
  sources: Source[];
}

export interface SharedFragment extends Author {
  kind: FragmentKind;
  contentHash: string;
  body: string;
}

export interface SharedStore {
  memories: Map<string, SharedMemory>;
  /** By their paths. Undefined for one that is there, but cannot be used. */
  fragments: Map<string, SharedFragment | undefined>;
  /** The reasons, by `retractionKey`. */
  retractions: Map<string, string>;
  /** The hashes of memories that were removed as personal data. */
  erased: Set<string>;
  warnings: string[];
}

/** Only the harness that shared a memory can take it back. */
export function retractionKey({ contentHash, harness }: Source): string {
  return `${contentHash} ${harness}`;
}

export function fragmentHash(body: string): string {
  return sha256(body.trim());
}

/** The second is for a file whose line ends git or an editor has changed. */
export function spellingsOf(body: string): string[] {
  return [body, body.replaceAll('\r\n', '\n')];
}

/** Its hashes with its own line ends, with LF and with CRLF. */
export function fragmentHashes(body: string): string[] {
  return [...spellingsOf(body), body.replace(/\r?\n/g, '\r\n')].map(fragmentHash);
}

export function fragmentPath(kind: FragmentKind, contentHash: string): string {
  return `${KINDS[kind][0]}/${contentHash}${KINDS[kind][1]}`;
}

export function fragmentFile({ body, harness, harnessId }: SharedFragment, pushedAt: string): Uint8Array {
  return Buffer.from(`${HEADER}${JSON.stringify({ harness, pushedAt, harnessId })}\n${body}`);
}

export async function readSharedStore(snapshot: Snapshot): Promise<SharedStore> {
  const store: SharedStore = {
    memories: new Map(),
    fragments: new Map(),
    retractions: new Map(),
    erased: new Set(),
    warnings: [],
  };
  const odd = [SHARED_MEMORIES, RETRACTIONS].find((it) => snapshot.entry(it) && locate(snapshot, it)?.kind !== 'file');
  if (odd)
    throw new UserError(`${odd} of the shared store is no file that can be read.`, {
      code: 'unreadable-file',
      hint: 'Put the file itself there.',
    });
  const skip = (where: string, why: string): number =>
    store.warnings.push(`${where} of the shared store is skipped: ${why}.`);
  const broken = ({ number }: LogLine): number => skip(`${SHARED_MEMORIES}:${number}`, 'it is not valid JSON');
  for (const [value, line] of await valuesIn(snapshot, SHARED_MEMORIES, broken)) {
    const [note, contentHash] = [noteIn(value), textAt(value, 'contentHash')];
    if (!note) skip(`${SHARED_MEMORIES}:${line}`, 'it is no memory');
    else if (note.text.length > LONGEST_ITEM) skip(`${SHARED_MEMORIES}:${line}`, 'it is too long');
    else if (memoryHash(note) !== contentHash)
      skip(`${SHARED_MEMORIES}:${line}`, 'its hash no longer matches its text');
    else if (!store.memories.has(contentHash)) store.memories.set(contentHash, sharedMemory(note, contentHash, value));
  }
  await readRetractions(snapshot, store);
  for (const kind of ['grader', 'prompt'] as const) {
    const [folder, ending] = KINDS[kind];
    for (const path of listFolder(snapshot, folder).filter(
      (it) => it.endsWith(ending) && !nameOf(it).startsWith('.'),
    )) {
      const fragment = await readFragment(snapshot, path, kind, nameOf(path).slice(0, -ending.length));
      if (typeof fragment === 'string') skip(path, fragment);
      store.fragments.set(`${folder}/${nameOf(path)}`, typeof fragment === 'string' ? undefined : fragment);
    }
  }
  return store;
}

function authorIn(provenance: unknown): Author {
  return {
    harness: textAt(provenance, 'harness') || 'unknown',
    harnessId: textAt(provenance, 'harnessId') || undefined,
  };
}

function sharedMemory(note: Note, contentHash: string, line: unknown): SharedMemory {
  const [author, expiresAt] = [authorIn(valueAt(line, 'provenance')), valueAt(line, 'expiresAt')];
  return {
    ...{ ...note, ...author, contentHash },
    fact: textAt(line, 'origin', 'fact') || undefined,
    expiresAt: typeof expiresAt === 'number' ? expiresAt : undefined,
    sources: [{ contentHash, harness: author.harness }, ...sourcesOf(note)],
  };
}

async function readRetractions(snapshot: Snapshot, store: SharedStore): Promise<void> {
  const lines = await valuesIn(snapshot, RETRACTIONS, ({ buffer, from, to, number }) => {
    store.warnings.push(`${RETRACTIONS}:${number} of the shared store is not valid JSON. Mend it, or take it out.`);
    // It may have been an erasure, and a push is never undone.
    for (const [hash] of buffer.toString('latin1', from, to).matchAll(/[0-9a-f]{64}/g)) store.erased.add(hash);
  });
  for (const [value] of lines) {
    const [contentHash, reason] = [textAt(value, 'contentHash'), textAt(value, 'reason')];
    const key = retractionKey({ contentHash, harness: textAt(value, 'harness') });
    store.retractions.set(key, reason === 'expired' || reason === 'erased' ? reason : 'superseded');
    if (reason === 'erased') store.erased.add(contentHash);
  }
}

/** Or why it cannot be used. */
async function readFragment(
  snapshot: Snapshot,
  path: string,
  kind: FragmentKind,
  contentHash: string,
): Promise<SharedFragment | string> {
  const bytes =
    snapshot.entry(path)?.kind === 'file'
      ? await snapshot.read(path, 8 * LONGEST_ITEM).catch(() => undefined)
      : undefined;
  const text = bytes && decode(bytes)?.text;
  if (text === undefined) return 'it is no text file that can be read, or far too long';
  const first = text.startsWith(HEADER) ? text.slice(0, text.indexOf('\n') + 1) : '';
  const buffer = Buffer.from(first.slice(HEADER.length));
  const header = valueOfLine({ buffer, from: 0, to: buffer.length });
  const body = spellingsOf(header instanceof Object ? text.slice(first.length) : text).find(
    (it) => fragmentHash(it) === contentHash,
  );
  if (body === undefined) return 'its name no longer matches its body';
  return body.length > LONGEST_ITEM ? 'it is too long' : { kind, contentHash, body, ...authorIn(header) };
}
