import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { isFolder } from '../../core/stats.ts';
import type { Format, Invocation } from './command.ts';
import { unwritable } from './output.ts';
import type { Progress } from './progress.ts';

export interface CommonFlags {
  C?: string;
  format?: string;
  json?: boolean;
  output?: string;
  now?: string;
}

export function usageError(message: string, hint: string): UserError {
  return new UserError(message, { code: 'usage', hint });
}

export async function invocationOf(
  flags: CommonFlags,
  formats: readonly Format[],
  progress: Progress,
): Promise<Invocation> {
  const cwd = resolve(flags.C ?? '.');
  if (flags.C === '' || !isFolder(cwd))
    throw usageError(
      `${flags.C === '' ? 'An empty name' : (flags.C ?? cwd)} is not a folder.`,
      'Give -C the folder of a project.',
    );
  return {
    cwd,
    isFolderGiven: flags.C !== undefined,
    format: formatOf(flags, formats),
    output: flags.output === undefined ? undefined : await writablePath(resolve(cwd, flags.output)),
    now: flags.now === undefined ? undefined : timeOf(flags.now),
    env: process.env,
    progress,
  };
}

function formatOf({ format, json }: CommonFlags, formats: readonly Format[]): Format {
  if (json && format !== undefined && format !== 'json') {
    throw usageError(`--json contradicts --format ${format}.`, 'Give one of the two.');
  }
  const name = format ?? (json ? 'json' : 'text');
  const known = formats.find((candidate) => candidate === name);
  if (!known) throw usageError(`This command has no format "${name}".`, `Choose from: ${formats.join(', ')}.`);
  return known;
}

/** Asked before the command runs, so that no change is made whose report has nowhere to go. */
async function writablePath(path: string): Promise<string> {
  if (isFolder(path)) throw unwritable(path, 'it is a folder');
  if (!isFolder(dirname(path)))
    throw unwritable(path, 'its folder does not exist', 'Make that folder first, or name another file with --output.');
  try {
    fs.accessSync(fs.existsSync(path) ? path : dirname(path), fs.constants.W_OK);
  } catch {
    throw unwritable(path, 'it is read-only');
  }
  (await import('./report-file.ts')).assertReplaceable(path);
  return path;
}

export function timeOf(text: string, flag = '--now'): Date {
  const day = /^(\d{4}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/.exec(text)?.[1];
  const time = new Date(text);
  // `Date` takes 30 February for a day in March.
  if (day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)) return time;
  throw usageError(`${flag} "${text}" is not an ISO time.`, 'Write it as 2026-03-02 or 2026-03-02T14:30:00Z.');
}
