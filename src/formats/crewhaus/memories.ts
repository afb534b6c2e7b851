import { unique } from '../../core/collections.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../core/snapshot/snapshot.ts';
import { eachLine, valueOfLine } from '../../core/text/log-lines.ts';
import { textAt, valueAt } from '../data.ts';
import { sha256 } from './layout.ts';

const PULLED_TAG = 'shared:';

export interface Note {
  text: string;
  tags: string[];
}

export interface Memory extends Note {
  id: string;
  file: string;
  status: 'live' | 'superseded' | 'expired';
  /** For one that came from a shared store, its hash there. */
  pulledAs?: string;
}

export function memoryHash({ text, tags }: Note): string {
  return sha256(`${text.trim()}\n${unique(tags).sort().join(',')}`);
}

export function noteIn(value: unknown): Note | undefined {
  const [text, tags] = [valueAt(value, 'text'), valueAt(value, 'tags')];
  return typeof text === 'string' && Array.isArray(tags) && tags.every((tag) => typeof tag === 'string')
    ? { text, tags }
    : undefined;
}

/** The lines that are JSON, with their numbers. */
export async function valuesIn(snapshot: Snapshot, path: string): Promise<[value: unknown, line: number][]> {
  const found = locate(snapshot, path);
  const values: [unknown, number][] = [];
  if (found?.kind !== 'file') return values;
  eachLine(path, await streamOf(snapshot, found.path), (line) => {
    const value = valueOfLine(line);
    if (value !== undefined) values.push([value, line.number]);
  });
  return values;
}

export async function readMemories(snapshot: Snapshot, file: string, now: number): Promise<Memory[]> {
  const values = (await valuesIn(snapshot, file)).map(([value]) => value);
  const buried = new Set(values.map((value) => `${textAt(value, 'tombstone')} ${textAt(value, 'target')}`));
  return values.flatMap((value): Memory[] => {
    const [note, id] = [noteIn(value), valueAt(value, 'id')];
    const [expiresAt = Number.POSITIVE_INFINITY, successor] = [
      valueAt(value, 'expiresAt'),
      valueAt(value, 'supersededBy'),
    ];
    if (
      !note ||
      typeof id !== 'string' ||
      typeof valueAt(value, 'createdAt') !== 'string' ||
      typeof expiresAt !== 'number'
    )
      return [];
    const isExpired = buried.has(`expired ${id}`) || now >= expiresAt;
    const status =
      buried.has(`superseded ${id}`) || successor !== undefined ? 'superseded' : isExpired ? 'expired' : 'live';
    const byTag = note.tags.at(-1)?.startsWith(PULLED_TAG)
      ? memoryHash({ ...note, tags: note.tags.slice(0, -1) })
      : undefined;
    return [{ ...note, id, file, status, pulledAs: textAt(value, 'provenance', 'origin', 'contentHash') || byTag }];
  });
}

/** The form that the agent's store recalls. */
export function pulledEntry(
  memory: Note & { contentHash: string; harness: string; fact?: string },
  at: string,
): object {
  const { text, tags, contentHash, harness, fact } = memory;
  return {
    id: `mem_${contentHash.slice(0, 16)}`,
    text,
    tags: [...tags, PULLED_TAG + harness],
    createdAt: at,
    schemaVersion: 2,
    provenance: { origin: { kind: 'sync', harness, fact, contentHash } },
  };
}

export function tombstone(target: string, kind: string, at: string): object {
  return { tombstone: kind, target, at, schemaVersion: 2, reason: 'retracted by the harness that shared it' };
}
