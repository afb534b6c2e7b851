// Neither host's format is a stable interface, so a reader passes over whatever it does not understand.

import { createHash } from 'node:crypto';
import { basename, isAbsolute, resolve } from 'node:path';
import type { LogLine } from '../../core/text/log-lines.ts';
import type { Contact, Listed } from '../../core/usage.ts';
import { scriptOf, unwrap } from '../programs.ts';
import { commandsIn } from '../shell.ts';

/** Takes what a reader finds. Telling an id again adds to what is known of it. */
export interface Sink {
  request(id: string, place: string, listing: string | undefined): void;
  contact(contact: Contact): void;
  /** Returns its id. */
  listing(entries: Listed[]): string;
  listingOf(id: string): Listed[] | undefined;
}

export interface Surroundings {
  home: string;
  /** Stands in for the id of a record that has none. */
  file: string;
  watched: string[];
}

/** Reads on from `state`, which it keeps up to date and which is plain JSON. */
export type Reader = (state: State, sink: Sink, around: Surroundings) => (line: LogLine) => void;

export interface State {
  /** Where the session began. */
  start?: string;
  listing?: string;
  request?: { id: string; place: string };
  /** Claude Code: contacts whose result or body may still come, by the id of their record. */
  open?: Record<string, Contact>;
  /** Codex. */
  place?: string;
  turn?: string;
  isSubagent?: boolean;
}

const READER = /^(?:cat|sed|head|tail|nl|bat|less|more|Get-Content)$/;
const OF_SKILL = /[/\\]skills?[/\\]|[/\\]SKILL\.md$/;
/** Anything longer, or with a line break, is no name, and might be a prompt. */
const NAME = /^[^\n\r<>]{1,128}$/;

export function shortId(...parts: unknown[]): string {
  return createHash('sha1').update(parts.join('\0')).digest('base64url').slice(0, 11);
}

export function asName(text: string | undefined): string | undefined {
  const name = text?.trim().replace(/^\//, '');
  return name !== undefined && NAME.test(name) ? name : undefined;
}

/** The file, if it may belong to a skill. */
export function skillFile(written: string, folder: string, { home, watched }: Surroundings): string | undefined {
  const expanded = written.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => home);
  if (/[\n$*]/.test(expanded) || expanded.length > 1024 || !(isAbsolute(expanded) || isAbsolute(folder)))
    return undefined;
  const path = resolve(folder, expanded);
  return OF_SKILL.test(path) || watched.some((one) => path.startsWith(one)) ? path : undefined;
}

/** The files of skills that a command line reads or runs. To search, stage or edit one is neither. */
export function filesReadBy(line: string, start: string, around: Surroundings): string[] {
  const files = new Set<string>();
  let folder = start;
  for (const command of commandsIn(line)) {
    const [program = '', ...args] = unwrap(command.words).map(({ value }) => value);
    if (program === 'cd')
      folder = resolve(
        folder,
        (args[0] ?? '~').replace(/^~(?=\/|$)/, () => around.home),
      );
    const isReader =
      READER.test(basename(program)) && !(program === 'sed' && args.some((arg) => /^(?:-\w*i|--in-place)/.test(arg)));
    const named = isReader
      ? args.filter((arg) => /^[^-].*\.\w+$|\/[\w-]{3,}$/.test(arg) && !/[\s;,]/.test(basename(arg)))
      : [scriptOf(command.words)?.value ?? []].flat();
    for (const path of named.flatMap((one) => skillFile(one, folder, around) ?? [])) files.add(path);
  }
  return [...files];
}

/** Whether a line can say anything of a skill. Most cannot, and are never parsed. */
export function mentionTest(words: string[], { watched }: Surroundings): RegExp {
  const names = watched.map((folder) => basename(folder)).filter((name) => /^[\w.-]+$/.test(name));
  return new RegExp(['kill', 'KILL', ...words, ...names].join('|'));
}
