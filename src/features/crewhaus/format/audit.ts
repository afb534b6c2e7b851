// The audit log: one hash chain through a file for each day, and an anchor that names its last record.

import { compareText } from '../../../core/collections.ts';
import { sha256 } from '../../../core/digest.ts';
import { UserError } from '../../../core/errors.ts';
import { nameOf } from '../../../core/paths.ts';
import { type Operation, PROJECT } from '../../../core/plan/plan.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../../core/snapshot/snapshot.ts';
import { eachLine, type LogLine, valueOfLine } from '../../../core/text/log-lines.ts';
import { textAt, valueAt } from '../../../formats/data.ts';
import { dayOf, jsonLines } from './layout.ts';

export const ANCHOR = '_chain-tail.json';
const MOST_ANCHOR_BYTES = 64 * 1024;

export type AuditRecord = Record<'ts' | 'version' | 'kind' | 'seq' | 'payload' | 'prevHash' | 'hash', unknown>;

/** How far the chain has been found whole. */
export interface Tip {
  count: number;
  hash: string;
  file: string;
  line: number;
}

export interface Break {
  file: string;
  /** 0 for the anchor. */
  line: number;
  reason: string;
  /** It looks like a writer that died, and not like tampering. */
  isLikelyCrash: boolean;
}

export interface Chain {
  tip: Tip;
  anchor?: Uint8Array;
  broken?: Break;
}

const START: Tip = { count: 0, hash: 'GENESIS', file: '', line: 0 };

export function chainFiles(snapshot: Snapshot, folder: string): string[] {
  if (locate(snapshot, folder)?.kind === 'unknown' || (!locate(snapshot, folder) && snapshot.entry(folder)))
    throw outOfSight(folder);
  return listFolder(snapshot, folder).filter((path) => path.endsWith('.jsonl'));
}

/** In the order of keys that the log has. */
export function recordIn(value: unknown): AuditRecord {
  const { ts, version, kind, seq, payload, prevHash, hash }: Partial<AuditRecord> =
    value instanceof Object ? value : {};
  return { ts, version, kind, seq, payload, prevHash, hash };
}

function hashOf({ ts, version, kind, seq, payload, prevHash }: Omit<AuditRecord, 'hash'>): string {
  return sha256(`${prevHash}|${JSON.stringify({ ts, version, kind, seq, payload })}`);
}

/** Streams the chain from `from` on, and stops at the first break. */
export async function verifyChain(
  snapshot: Snapshot,
  folder: string,
  from: Tip = START,
  visit?: (record: AuditRecord) => void,
): Promise<Chain> {
  const tip = { ...from };
  const files = chainFiles(snapshot, folder).filter((path) => compareText(nameOf(path), from.file) >= 0);
  let [broken, earlierHash]: [Break | undefined, unknown] = [undefined, undefined];
  for (const path of files) {
    const [file, found] = [nameOf(path), locate(snapshot, path)];
    if (found?.kind !== 'file') throw outOfSight(path);
    eachLine(path, await streamOf(snapshot, found.path), (line) => {
      if (broken || line.to === line.from || (file === from.file && line.number <= from.line)) return;
      const value = line.number === 1 && line.start > 0 ? undefined : valueOfLine(line);
      const record = recordIn(value);
      const reason = faultOf(value, record, tip);
      if (reason) {
        broken = { file, line: line.number, reason, isLikelyCrash: path === files.at(-1) && !value && isOpen(line) };
        return;
      }
      earlierHash = record.prevHash;
      Object.assign(tip, { count: tip.count + 1, hash: record.hash, file, line: line.number });
      visit?.(record);
    });
    if (broken) return { tip, broken };
  }
  const found = locate(snapshot, `${folder}/${ANCHOR}`);
  if (!found) return { tip };
  if (found.kind !== 'file') throw outOfSight(`${folder}/${ANCHOR}`);
  const anchor = await snapshot.read(found.path, MOST_ANCHOR_BYTES);
  return { tip, anchor, broken: anchorFault(anchor, tip, earlierHash) };
}

function faultOf(value: unknown, record: AuditRecord, { count, hash }: Tip): string | undefined {
  if (value === undefined || value === null) return 'malformed JSON: the line is no record';
  if (record.prevHash !== hash) return 'prevHash mismatch: the record before it is missing, or is another';
  if (record.seq !== count) return `seq gap: ${count} should come next`;
  try {
    return record.hash === hashOf(record) ? undefined : 'hash mismatch: the record was changed after it was written';
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return 'malformed JSON: it is nested too deeply to be hashed';
  }
}

function anchorFault(bytes: Uint8Array, { hash, count }: Tip, earlierHash: unknown): Break | undefined {
  const anchor = valueOfLine({ buffer: Buffer.from(bytes), from: 0, to: bytes.length });
  const place = { file: ANCHOR, line: 0 };
  if (!(anchor instanceof Object)) return { ...place, reason: 'chain-tail anchor unreadable', isLikelyCrash: true };
  if (textAt(anchor, 'hash') === hash && (valueAt(anchor, 'seq') ?? count - 1) === count - 1) return undefined;
  const isOneBehind = textAt(anchor, 'hash') === earlierHash;
  const what = isOneBehind ? 'it is one record behind' : 'it does not name the last record';
  return { ...place, reason: `chain-tail anchor mismatch: ${what}`, isLikelyCrash: isOneBehind };
}

function isOpen({ start, end, from, to }: LogLine): boolean {
  return end - start === to - from;
}

function outOfSight(path: string): UserError {
  return new UserError(`${path} cannot be read from here: it is no file, or its link leads out of the project.`, {
    code: 'unreadable-file',
    hint: 'Put the audit log itself there.',
  });
}

/** The next record of a whole chain, and what writes it. `isNew` says whether a path has yet to be made. */
export function appendTo(
  folder: string,
  { tip, anchor }: Chain,
  entry: { ts: number; kind: string; payload: object },
  isNew: (path: string) => boolean,
): { seq: number; hash: string; operations: Operation[] } {
  const body = {
    ts: entry.ts,
    version: 1,
    kind: entry.kind,
    seq: tip.count,
    payload: entry.payload,
    prevHash: tip.hash,
  };
  const [seq, hash] = [tip.count, hashOf(body)];
  // A record in a file that sorts before the newest would break the chain.
  const name = [`${dayOf(entry.ts)}.jsonl`, tip.file].sort(compareText)[1] ?? '';
  const log = { root: PROJECT, path: `${folder}/${name}` };
  const tail = { root: PROJECT, path: `${folder}/${ANCHOR}` };
  const content = Buffer.from(JSON.stringify({ day: name.replace(/\.jsonl$/, ''), hash, seq }));
  const operations: Operation[] = [
    { op: 'append', ...log, content: jsonLines([{ ...body, hash }]) },
    anchor
      ? { op: 'edit', ...tail, edits: [{ offset: 0, expected: anchor, replacement: content }] }
      : { op: 'create', ...tail, content, mode: 0o600 },
  ];
  if (isNew(log.path)) operations.push({ op: 'chmod', ...log, mode: 0o600 });
  if (isNew(folder)) operations.push({ op: 'chmod', root: PROJECT, path: folder, mode: 0o700 });
  return { seq, hash, operations };
}

export function describeBreak(folder: string, { file, line, reason, isLikelyCrash }: Break): string {
  const crash = isLikelyCrash ? ' That is likely a crash during the last append, and not tampering.' : '';
  return `The audit chain breaks at ${folder}/${file}${line > 0 ? `:${line}` : ''}: ${reason}.${crash}`;
}

/** With CrewHaus's keys. */
export function verdictOf({ tip, anchor, broken }: Chain): object {
  if (!broken) return { ok: true, recordsChecked: tip.count, anchorChecked: !!anchor, externalAnchorChecked: false };
  const { isLikelyCrash: likelyCrash, ...place } = broken;
  return { ok: false, recordsChecked: tip.count, ...place, likelyCrash };
}
