// The three ways in which a store keeps records: as lines of a log, in one array, or each in its own file.

import type { Files, Problem } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { nameOf, stemOf } from '../../../core/paths.ts';
import { type Operation, type Part, PROJECT } from '../../../core/plan/plan.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import { streamOf } from '../../../core/snapshot/snapshot.ts';
import { Cuts, isBlank, type LogLine, readLog, valueOfLine } from '../../../core/text/log-lines.ts';
import { MOST_LEVELS, tooDeepAt } from '../../../core/text/nesting.ts';
import { readText, type TextFile } from '../../../core/text/text-file.ts';
import { strictJson, textAt } from '../../../formats/data.ts';
import { type AnyRecord, isRecordWith } from './records.ts';

export interface Row<Value> {
  value: Value;
  path: string;
  /** In a log. */
  line?: LogLine;
  /** The row as it was read, once it has changed. */
  former?: Row<Value>;
}

/** A line, an item or a file that is no record. It is reported, and left as it is. */
export interface Damage extends Problem {
  line: number;
  isWholeFile?: boolean;
  /** For an item of an array: its id, or else its place. */
  item?: string;
}

/** The records of one kind, as they were read. */
export interface Collection<Value> {
  path: string;
  /** In the order of the store. */
  rows: Row<Value>[];
  damage: Damage[];
  isMissing?: boolean;
  /** Why none of it could be read. */
  failure?: UserError;
  /** What leaves it with these rows. */
  write(rows: Row<Value>[]): Promise<Part>;
}

type Keys<Key extends string> = readonly ('id' | Key)[];
type Having<Key extends string> = AnyRecord & Record<Key, string>;

const NOTHING: Part = { operations: [], premises: [] };

export async function logCollection<Key extends string>(
  files: Files,
  name: string,
  keys: Keys<Key>,
): Promise<Collection<Having<Key>>> {
  const rows: Row<Having<Key>>[] = [];
  const damage: Damage[] = [];
  const {
    path,
    value: input,
    ...state
  } = await attempt(files, name, async (real) =>
    readLog(real, await streamOf(files.snapshot, real), (line) => {
      const value = valueOfLine(line);
      if (isTooDeep(line)) damage.push(tooDeep(real, line.number));
      else if (isRecordWith(value, keys)) rows.push({ value, path: real, line: { ...line } });
      else if (!isBlank(line)) damage.push(noRecord(real, line.number, value, keys));
      if (hasOddTime(value)) damage.push(oddTime(real, line.number));
    }),
  );
  const write = async (now: Row<Having<Key>>[]): Promise<Part> => {
    const cuts = new Cuts();
    let kept = 0;
    for (const row of rows) {
      if (now[kept] === row) kept++;
      else if (row.line) cuts.add(row.line);
    }
    const content = Buffer.from(
      now
        .slice(kept)
        .map(({ value }) => `${JSON.stringify(value)}\n`)
        .join(''),
    );
    const appends: Operation[] = content.length > 0 ? [{ op: 'append', root: PROJECT, path, content }] : [];
    return {
      operations: [...cuts.operationsOn(path), ...appends],
      premises: [],
      inputs: input && cuts.count > 0 ? [input] : [],
    };
  };
  return { path, rows, damage, write, ...state };
}

export async function arrayCollection<Key extends string>(
  files: Files,
  name: string,
  keys: Keys<Key>,
): Promise<Collection<Having<Key>>> {
  let file: TextFile | undefined;
  const {
    path,
    value: items,
    ...state
  } = await attempt(files, name, async (real): Promise<unknown[]> => {
    file = await readText(files.snapshot, real, files.policy.limits.maxFileBytes);
    const value = await storedJson(file);
    if (Array.isArray(value)) return value;
    throw new UserError(`${real}:1 is not a JSON array.`, { code: 'malformed-file', hint: 'Restore it from git.' });
  });
  const rows = (items ?? []).flatMap((value) => (isRecordWith(value, keys) ? { value, path } : []));
  const odd = [...(items ?? []).entries()].filter(([, item]) => !isRecordWith(item, keys));
  const damage = odd.map(([at, item]) => ({
    file: path,
    line: 1,
    item: textAt(item, 'id') || `item ${at + 1}`,
    message: `Item ${at + 1} of ${path} lacks one of ${keys.join(', ')}.`,
    hint: MEND,
  }));

  const write = async (now: Row<Having<Key>>[]): Promise<Part> => {
    const values: unknown[] = now.map(({ value }) => value);
    for (const [at, item] of odd) values.splice(at, 0, item);
    if (!file || !items) {
      // In plain UTF-8, since the old encoding may be the very fault.
      const content = Buffer.from(JSON.stringify(values, null, 2));
      const whole: Operation = file
        ? { op: 'edit', root: PROJECT, path, edits: [{ offset: 0, expected: file.bytes, replacement: content }] }
        : { op: 'create', root: PROJECT, path, content };
      return { operations: [whole], premises: [] };
    }
    const formers = new Map<unknown, unknown>(now.map(({ value, former }) => [value, former?.value]));
    const { jsonEdit } = await import('../../../formats/json-edit.ts');
    return { operations: jsonEdit(file, items, values, { formerOf: (item) => formers.get(item) }), premises: [] };
  };
  return { path, rows, damage, write, ...state };
}

interface FolderLayout<Value> {
  /** In the sqlite backend's tree. Its keys are sorted, and a record is known by its id and not by its file's name. */
  isExport: boolean;
  /** Where a new record goes, below the folder. */
  nameOf?(value: Value): string;
}

export async function folderCollection<Key extends string>(
  files: Files,
  name: string,
  keys: Keys<Key>,
  layout: FolderLayout<Having<Key>>,
): Promise<Collection<Having<Key>>> {
  const { snapshot, policy } = files;
  const { isExport, nameOf: newName = ({ id }) => `${id}.json` } = layout;
  const found = locate(snapshot, name);
  const path = found?.path ?? name;
  const paths = listFolder(snapshot, path)
    .flatMap((one) => (isExport && snapshot.entry(one)?.kind === 'folder' ? listFolder(snapshot, one) : one))
    .filter((one) => one.endsWith('.json') && (isExport || nameOf(one) !== 'index.json'));
  const texts = new Map<string, TextFile>();
  const rows: Row<Having<Key>>[] = [];
  const damage: Damage[] = [];
  for (const one of paths) {
    const { value, failure } = await attempt(files, one, async (real) => {
      const file = await readText(snapshot, real, policy.limits.maxFileBytes);
      texts.set(one, file);
      return storedJson(file);
    });
    if (failure) damage.push({ file: one, line: 1, message: failure.message, hint: failure.hint, isWholeFile: true });
    else if (!isRecordWith(value, keys)) damage.push({ ...noRecord(one, 1, value, keys), isWholeFile: true });
    else if (isExport || value.id === stemOf(one)) rows.push({ value, path: one });
    else
      damage.push({
        file: one,
        line: 1,
        message: `${one}:1 has another id than its name.`,
        hint: MEND,
        isWholeFile: true,
      });
  }
  const timeOf = ({ value }: Row<AnyRecord>): string => String(value.timestamp ?? value.created_at ?? '');
  rows.sort((a, b) => compareText(timeOf(a), timeOf(b)) || compareText(a.value.id, b.value.id));

  const write = async (now: Row<Having<Key>>[]): Promise<Part> => {
    const { jsonEdit, withSortedKeys } = await import('../../../formats/json-edit.ts');
    const [read, kept] = [new Set(rows), new Set(now.map((row) => row.former ?? row))];
    const written = now.flatMap((row): Operation[] => {
      const file = row.former && read.has(row.former) ? texts.get(row.path) : undefined;
      if (file) return jsonEdit(file, row.former?.value, row.value, { sortsKeys: isExport });
      if (read.has(row)) return [];
      const text = isExport
        ? `${JSON.stringify(withSortedKeys(row.value), null, 2)}\n`
        : JSON.stringify(row.value, null, 2);
      return [{ op: 'create', root: PROJECT, path: `${path}/${newName(row.value)}`, content: Buffer.from(text) }];
    });
    // No folder goes: the server applies deletions only for a kind whose folder exists.
    const removals = rows
      .filter((row) => !kept.has(row))
      .map((row): Operation => ({ op: 'remove', root: PROJECT, path: row.path }));
    return { operations: [...written, ...removals], premises: [] };
  };
  return {
    path,
    rows,
    damage,
    write,
    isMissing: !found,
    failure: found && found.kind !== 'folder' ? outside(name) : undefined,
  };
}

export function emptyCollection<Value>(path: string, failure?: UserError): Collection<Value> {
  return { path, rows: [], damage: [], failure, write: async () => NOTHING };
}

const MEND = 'Mend it, or restore it from git. It was left as it is.';

/** A short line cannot nest far enough to overflow the stack, and nearly all are short. */
function isTooDeep({ buffer, from, to }: LogLine): boolean {
  return to - from > 1000 && tooDeepAt(buffer.toString('latin1', from, to)) !== undefined;
}

function tooDeep(file: string, line: number): Damage {
  return { file, line, message: `${file}:${line} is nested more than ${MOST_LEVELS} levels deep.`, hint: MEND };
}

function hasOddTime(value: unknown): boolean {
  return isRecordWith(value, ['timestamp']) && !/^\d{4}-\d\d-\d\d/.test(value.timestamp);
}

/** Twining orders times as text, so such an entry would pass for the oldest or the newest. */
function oddTime(file: string, line: number): Damage {
  const message = `${file}:${line} has a timestamp that is not in ISO form, so its place among the newest is unknown.`;
  return { file, line, message, hint: 'Write it like 2026-03-02T14:30:00.000Z.' };
}

export function noRecord(file: string, line: number, value: unknown, keys: readonly string[]): Damage {
  const fault = value === undefined ? 'is not valid JSON' : `lacks one of ${keys.join(', ')}`;
  return { file, line, message: `${file}:${line} ${fault}.`, hint: MEND };
}

/** Twining reads only plain UTF-8, so to accept more would hide a record that it cannot see. */
export async function storedJson(file: TextFile): Promise<unknown> {
  const [first, second] = file.bytes;
  if (first === 0 || second === 0 || first === 0xef || first === 0xfe || first === 0xff)
    throw new UserError(`${file.path}:1 has a byte order mark or is UTF-16, which Twining cannot read.`, {
      code: 'malformed-file',
      hint: 'Save it as UTF-8 without a mark. It was left as it is.',
    });
  return strictJson(file);
}

/** Reads a file behind its links. */
export async function attempt<Value>(
  { snapshot }: Files,
  name: string,
  read: (path: string) => Promise<Value>,
): Promise<{ path: string; value?: Value; isMissing?: boolean; failure?: UserError }> {
  const found = locate(snapshot, name);
  if (!found) return snapshot.entry(name) ? { path: name, failure: outside(name) } : { path: name, isMissing: true };
  if (found.kind !== 'file') return { path: name, failure: outside(name) };
  try {
    return { path: found.path, value: await read(found.path) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { path: found.path, failure: error };
  }
}

/** Why nothing can be written at a path that need not exist yet. */
export function obstacleAt({ snapshot }: Files, name: string, kind: 'file' | 'folder'): UserError | undefined {
  const found = locate(snapshot, name);
  return (found ? found.kind === kind : !snapshot.entry(name)) ? undefined : outside(name);
}

function outside(path: string): UserError {
  return new UserError(`${path} is not what a store has there, or leads out of the project.`, {
    code: 'unreadable-file',
    hint: 'Put the file or folder itself in its place.',
  });
}
