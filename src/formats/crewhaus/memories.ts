import { unique } from '../../core/collections.ts';
import { sha256 } from '../../core/digest.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../core/snapshot/snapshot.ts';
import { eachLine, isBlank, type LogLine, valueOfLine } from '../../core/text/log-lines.ts';
import { textAt, valueAt } from '../data.ts';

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

/** The lines that are JSON, with their numbers. `onBroken` gets the others. */
export async function valuesIn(
  snapshot: Snapshot,
  path: string,
  onBroken?: (line: LogLine) => void,
): Promise<[value: unknown, line: number][]> {
  const found = locate(snapshot, path);
  const values: [unknown, number][] = [];
  if (found?.kind !== 'file') return values;
  eachLine(path, await streamOf(snapshot, found.path), (line) => {
    const value = valueOfLine(line);
    if (value !== undefined) values.push([value, line.number]);
    else if (!isBlank(line)) onBroken?.(line);
  });
  return values;
}

function entryIn(value: unknown): (Note & { id: string; expiresAt: number }) | undefined {
  const [note, id, expiresAt = Number.POSITIVE_INFINITY] = [
    noteIn(value),
    valueAt(value, 'id'),
    valueAt(value, 'expiresAt'),
  ];
  const isDated = typeof valueAt(value, 'createdAt') === 'string' && typeof expiresAt === 'number';
  return note && typeof id === 'string' && isDated ? { ...note, id, expiresAt } : undefined;
}

/** The numbers of the lines that were meant as memories or tombstones, and are none. */
export async function damagedLines(snapshot: Snapshot, file: string): Promise<number[]> {
  const broken: number[] = [];
  const odd = (await valuesIn(snapshot, file, ({ number }) => broken.push(number))).filter(
    ([value]) => Array.isArray(value) || (valueAt(value, 'tags') !== undefined && !entryIn(value)),
  );
  return [...broken, ...odd.map(([, line]) => line)].sort((a, b) => a - b);
}

export async function readMemories(snapshot: Snapshot, file: string, now: number): Promise<Memory[]> {
  // A push is never undone, so even a tombstone that is torn or misspelt keeps its memory at home.
  const [superseded, expired] = [new Set<string>(), new Set<string>()];
  const lines = await valuesIn(snapshot, file, ({ buffer, from, to }) => {
    for (const [, id = ''] of buffer.toString('utf8', from, to).matchAll(/"target"\s*:\s*"([^"]*)"/g))
      superseded.add(id);
  });
  for (const [value] of lines) {
    const kind = valueAt(value, 'tombstone');
    if (kind !== undefined) (kind === 'expired' ? expired : superseded).add(textAt(value, 'target'));
  }
  return lines.flatMap(([value]): Memory[] => {
    const entry = entryIn(value);
    if (!entry) return [];
    const { id, expiresAt, ...note } = entry;
    const isSuperseded = superseded.has(id) || valueAt(value, 'supersededBy') !== undefined;
    const status = isSuperseded ? 'superseded' : expired.has(id) || now >= expiresAt ? 'expired' : 'live';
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
