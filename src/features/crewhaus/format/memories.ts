import { unique } from '../../../core/collections.ts';
import { sha256 } from '../../../core/digest.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../../core/snapshot/snapshot.ts';
import { eachLine, isBlank, type LogLine, valueOfLine } from '../../../core/text/log-lines.ts';
import { textAt, valueAt } from '../../../formats/data.ts';

const PULLED_TAG = 'shared:';
const MOST_ECHOES = 50;

export interface Note {
  text: string;
  tags: string[];
}

export interface Memory extends Note {
  id: string;
  file: string;
  status: 'live' | 'superseded' | 'expired';
  /** In milliseconds since 1970. */
  expiresAt?: number;
  /** Empty for a memory of the harness's own. */
  sources: Source[];
}

/** A memory's hash in a shared store, and the harness that put it there. */
export interface Source {
  contentHash: string;
  harness: string;
}

export function memoryHash({ text, tags }: Note): string {
  return sha256(`${text.trim()}\n${unique(tags).sort().join(',')}`);
}

/** Each pull adds a tag, and CrewHaus pushes the result as a new memory. This goes back through those, the nearest first. */
export function sourcesOf({ text, tags }: Note): Source[] {
  const own = tags.findLastIndex((tag) => !tag.startsWith(PULLED_TAG)) + 1;
  return tags
    .slice(own, own + MOST_ECHOES)
    .map((tag, at) => ({
      contentHash: memoryHash({ text, tags: tags.slice(0, own + at) }),
      harness: tag.slice(PULLED_TAG.length),
    }))
    .reverse();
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
  // A push is never undone, so even a torn or misspelt tombstone keeps its memory from being shared.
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
    const origin = (key: string): string => textAt(value, 'provenance', 'origin', key);
    const stated = origin('contentHash') ? [{ contentHash: origin('contentHash'), harness: origin('harness') }] : [];
    const sources = [...stated, ...sourcesOf(note)];
    return [{ ...note, id, file, status, sources, ...(Number.isFinite(expiresAt) && { expiresAt }) }];
  });
}

/** The id that a shared memory has in each harness that pulls it. */
export function pulledIdOf(contentHash: string): string {
  return `mem_${contentHash.slice(0, 16)}`;
}

/** The form that the agent's store recalls. */
export function pulledEntry(memory: Note & Source & { fact?: string; expiresAt?: number }, at: string): object {
  const { text, tags, contentHash, harness, fact, expiresAt } = memory;
  return {
    id: pulledIdOf(contentHash),
    text,
    tags: [...tags, PULLED_TAG + harness],
    createdAt: at,
    schemaVersion: 2,
    expiresAt,
    provenance: { origin: { kind: 'sync', harness, fact, contentHash } },
  };
}

/** For a copy of a retracted memory. The agent's store knows only two kinds. */
export function tombstone(target: string, retraction: string, at: string): object {
  return {
    ...{ tombstone: retraction === 'expired' ? 'expired' : 'superseded', target, at, schemaVersion: 2 },
    reason: retraction === 'erased' ? 'erased from the shared store' : 'retracted by the harness that shared it',
  };
}
