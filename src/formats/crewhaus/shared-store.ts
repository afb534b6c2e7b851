import { sha256 } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import { nameOf } from '../../core/paths.ts';
import { listFolder, locate } from '../../core/snapshot/locate.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { decode } from '../../core/text/encoding.ts';
import { type LogLine, valueOfLine } from '../../core/text/log-lines.ts';
import { textAt } from '../data.ts';
import { memoryHash, type Note, noteIn, valuesIn } from './memories.ts';

export const SHARED_MEMORIES = 'memories.jsonl';
export const SHARED_MANIFEST = 'manifest.jsonl';
/** In UTF-16 units. CrewHaus skips what is longer. */
export const LONGEST_ITEM = 65_536;
const HEADER = '#! crewhaus-knowledge ';
const KINDS = { grader: ['graders', '.yaml'], prompt: ['prompts', '.md'] } as const;

export type FragmentKind = keyof typeof KINDS;

interface SharedMemory extends Note {
  contentHash: string;
  harness: string;
  fact?: string;
}

export interface SharedFragment {
  kind: FragmentKind;
  contentHash: string;
  body: string;
  harness: string;
}

export interface SharedStore {
  memories: Map<string, SharedMemory>;
  /** By their paths. Undefined for one that is there, but cannot be used. */
  fragments: Map<string, SharedFragment | undefined>;
  /** The kind of tombstone, by content hash. */
  retractions: Map<string, string>;
  warnings: string[];
}

export function fragmentHash(body: string): string {
  return sha256(body.trim());
}

/** The second is for a file whose line ends git or an editor has changed. */
export function spellingsOf(body: string): string[] {
  return [body, body.replaceAll('\r\n', '\n')];
}

export function fragmentPath(kind: FragmentKind, contentHash: string): string {
  return `${KINDS[kind][0]}/${contentHash}${KINDS[kind][1]}`;
}

export function fragmentFile({ body, harness }: SharedFragment, pushedAt: string): Uint8Array {
  return Buffer.from(`${HEADER}${JSON.stringify({ harness, pushedAt })}\n${body}`);
}

export async function readSharedStore(snapshot: Snapshot): Promise<SharedStore> {
  const store: SharedStore = { memories: new Map(), fragments: new Map(), retractions: new Map(), warnings: [] };
  const odd = [SHARED_MEMORIES, 'retractions.jsonl'].find(
    (it) => snapshot.entry(it) && locate(snapshot, it)?.kind !== 'file',
  );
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
    const origin = {
      harness: textAt(value, 'provenance', 'harness') || 'unknown',
      fact: textAt(value, 'origin', 'fact') || undefined,
    };
    if (!note) skip(`${SHARED_MEMORIES}:${line}`, 'it is no memory');
    else if (note.text.length > LONGEST_ITEM) skip(`${SHARED_MEMORIES}:${line}`, 'it is too long');
    else if (memoryHash(note) !== contentHash)
      skip(`${SHARED_MEMORIES}:${line}`, 'its hash no longer matches its text');
    else if (!store.memories.has(contentHash)) store.memories.set(contentHash, { ...note, contentHash, ...origin });
  }
  for (const [value] of await valuesIn(snapshot, 'retractions.jsonl')) {
    const contentHash = textAt(value, 'contentHash');
    // Only the harness that shared a memory can take it back.
    if (store.memories.get(contentHash)?.harness === textAt(value, 'harness'))
      store.retractions.set(contentHash, textAt(value, 'reason') === 'expired' ? 'expired' : 'superseded');
  }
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
  return body.length > LONGEST_ITEM
    ? 'it is too long'
    : { kind, contentHash, body, harness: textAt(header, 'harness') || 'unknown' };
}
