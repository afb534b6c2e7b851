import type { CheckContext } from '../../../../core/check.ts';
import type { Fix, Severity } from '../../../../core/finding.ts';
import { memo } from '../../../../core/memo.ts';
import { parentOf } from '../../../../core/paths.ts';
import { locate } from '../../../../core/snapshot/locate.ts';
import { Reader } from '../../../../documents/reader.ts';
import type { Load } from '../../../../formats/source/script-loads.ts';
import type { Launch } from '../../launch/launches.ts';
import { resolveScript } from '../../launch/script-path.ts';
import { type Hook, launchesOfHandler } from '../hook-files.ts';
import { type Code, loadsOf, namedBy, type Script, scriptIn } from './script.ts';

/** All the code that one hook runs. */
export interface Program extends Hook {
  line: Code;
  /** The scripts that the command line starts. */
  started: { script: Script; launch: Launch }[];
  /** The command line, and the scripts that are run for this hook. A library may hold code for other hooks. */
  own: Code[];
  /** Those, and what they surely load. */
  scripts: Script[];
  /** The files that they only name, too. */
  named: Script[];
  /** Searches the text of all of these. What is in none, the hook does not do. */
  has(wanted: RegExp | string): boolean;
  /** Loads that lead to no file, each with the path that it should have. */
  lost: { script: Script; load: Load; path: string }[];
  /** Loads that lead to a file. */
  found: { script: Script; load: Load; loaded: Script }[];
  /** No part of it is missing, too large or in a language that we do not read. */
  isWhole: boolean;
}

export interface Place {
  code: Code;
  start: number;
  subject: string;
}

/** Something wrong at a place in a hook's code. */
export interface Remark extends Place {
  severity: Severity;
  /** Completes "the Stop hook …". */
  message: string;
  reason: string;
  /** What should stand in the subject's place. */
  replacement?: string | undefined;
  /** Every place in this code with the same fault, this one included. The replacement goes to all. */
  alike?: Place[];
  fix?: Fix | undefined;
}

const MOST_FILES = 60;
export async function programOf(context: CheckContext, hook: Hook): Promise<Program> {
  const { origin } = hook.hookFile;
  const { command, args = [] } = hook.handler;
  const read = async (path: string | undefined): Promise<Script | undefined> => {
    // A program may be no text at all, which is no fault.
    const file = path === undefined ? undefined : await new Reader(context).text(path);
    return file && scriptIn(file);
  };
  const started: Program['started'] = [];
  const own = new Set<Script>();
  let isWhole = true;
  for (const launch of launchesOfHandler(hook.handler)) {
    // A wrapper is handed the script that does the work.
    const handed = launch.words
      .map(({ value }) => value)
      .filter((word) => word.includes('/') && word !== launch.script);
    for (const written of launch.script === undefined ? [] : [launch.script, ...handed]) {
      const script = await read(resolveScript(context, origin, launch.folders, written)?.path);
      if (script) own.add(script);
      if (written !== launch.script) continue;
      if (script) started.push({ script, launch });
      isWhole &&= script?.language !== undefined;
    }
  }

  const scripts = new Set(own);
  const lost: Program['lost'] = [];
  const found: Program['found'] = [];
  for (const script of scripts) {
    for (const load of scripts.size < MOST_FILES ? loadsOf(context)(script) : []) {
      const from = { ...origin, folder: parentOf(script.file.path) };
      const paths = load.paths.flatMap((path) => resolveScript(context, from, [], path)?.path ?? []);
      const there = paths.filter((path) => locate(context.snapshot, path));
      const loaded = await read(there.find((path) => locate(context.snapshot, path)?.kind === 'file'));
      if (loaded) scripts.add(loaded);
      if (loaded) found.push({ script, load, loaded });
      if (loaded && load.verb === 'runs' && own.has(script)) own.add(loaded);
      if (there.length === 0 && paths[0] !== undefined) lost.push({ script, load, path: paths[0] });
    }
  }

  const named = new Set(scripts);
  for (const script of named)
    for (const path of named.size < MOST_FILES ? namedBy(context)(script) : []) named.add((await read(path)) ?? script);
  const line: Code = { file: undefined, language: 'shell', text: [command, ...args].join(' ') };
  return {
    ...hook,
    line,
    started,
    own: [line, ...own],
    scripts: [...scripts],
    named: [...named],
    has: (wanted) => [line, ...named].some((code) => isIn(code, wanted)),
    lost,
    found,
    isWhole: isWhole && named.size < MOST_FILES && lost.every(({ load }) => load.mayBePackage),
  };
}

/** Many hooks share a library, and ask the same of it. */
const matchesIn = memo((_: Code) => new Map<string, boolean>());

function isIn(code: Code, wanted: RegExp | string): boolean {
  if (typeof wanted === 'string') return code.text.includes(wanted);
  const [known, key] = [matchesIn(code), String(wanted)];
  const matches = known.get(key) ?? wanted.test(code.text);
  known.set(key, matches);
  return matches;
}

/** Where a pattern matches. The subject is the first of its groups that took part, or all of it. */
export function placesOf(codes: Code[], pattern: RegExp): Place[] {
  const everywhere = new RegExp(pattern.source, `${pattern.flags.replace(/[gd]/g, '')}gd`);
  return codes.flatMap((code) =>
    [...code.text.matchAll(everywhere)].map((match) => {
      const group = Math.max(
        match.findIndex((part, at) => at > 0 && part !== undefined),
        0,
      );
      return { code, start: match.indices?.[group]?.[0] ?? match.index, subject: match[group] ?? '' };
    }),
  );
}
