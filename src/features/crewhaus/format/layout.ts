import type { Files } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import { childOf, nameOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { readText, type TextFile } from '../../../core/text/text-file.ts';
import { parseData, textAt } from '../../../formats/data.ts';

export const SPEC_FILE = 'crewhaus.yaml';
export const STATE = '.crewhaus';
const MOST_DEPTH = 6;
const UNSEARCHED = [STATE, '.git', '.worktrees', 'dist', 'node_modules'];

/** `harness` is the folder that holds the spec file. */
export function inState(harness: string, path: string): string {
  return childOf(harness, `${STATE}/${path}`);
}

export function isHarness(snapshot: Snapshot, folder: string): boolean {
  return [SPEC_FILE, STATE].some((name) => snapshot.entry(childOf(folder, name)));
}

/** The folders that hold a spec file, the links on the way, which are not followed, and the folders that lie too deep. */
export function harnessesUnder(
  snapshot: Snapshot,
  top: string,
  mostDepth = MOST_DEPTH,
): Record<'harnesses' | 'links' | 'unsearched', string[]> {
  const [harnesses, links, unsearched]: [string[], string[], string[]] = [[], [], []];
  const visit = (folder: string, depth: number): void => {
    if (snapshot.entry(childOf(folder, SPEC_FILE))) harnesses.push(folder);
    const inner = snapshot.list(folder).filter((path) => !UNSEARCHED.includes(nameOf(path)));
    for (const path of inner.sort(compareText)) {
      const kind = snapshot.entry(path)?.kind;
      if (kind === 'link') links.push(path);
      else if (kind === 'folder' && depth < mostDepth) visit(path, depth + 1);
      else if (kind === 'folder') unsearched.push(path);
    }
  };
  visit(top, 0);
  return { harnesses, links, unsearched };
}

/** Undefined only if nothing is there. Unreadable is not absent. */
export async function textIfAny({ snapshot, policy }: Files, path: string): Promise<TextFile | undefined> {
  const found = locate(snapshot, path);
  if (found?.kind === 'file') return readText(snapshot, found.path, policy.limits.maxFileBytes);
  if (!found && !snapshot.entry(path)) return undefined;
  throw new UserError(`${path} is a folder, or lies behind a link that leads nowhere or out of the project.`, {
    code: 'unreadable-file',
    hint: 'Put the file itself there, or run the command in the folder that holds it.',
  });
}

export async function specNameIn(file: TextFile): Promise<string> {
  const name = textAt(await parseData(file), 'name').trim();
  if (name) return name;
  throw new UserError(`${file.path}:1 has no "name".`, { code: 'malformed-file', hint: "Add the spec's name." });
}

/** For what a deletion depends on: whatever cannot be read stops it. */
export async function orRefuse<Value>(read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (cause) {
    if (!(cause instanceof UserError) || cause instanceof Refusal) throw cause;
    throw new Refusal(`${cause.message} No files were modified.`, { code: cause.code, hint: cause.hint, cause });
  }
}

export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function jsonLines(values: object[]): Uint8Array {
  return Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
}

export function prettyJson(value: object): Uint8Array {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}
