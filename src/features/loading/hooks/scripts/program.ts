import type { CheckContext } from '../../../../core/check.ts';
import type { Fix, Severity } from '../../../../core/finding.ts';
import { memo } from '../../../../core/memo.ts';
import { isInside, nameOf, parentOf } from '../../../../core/paths.ts';
import { locate } from '../../../../core/snapshot/locate.ts';
import type { TextFile } from '../../../../core/text/text-file.ts';
import { Reader } from '../../../../documents/reader.ts';
import { type Load, loadsIn } from '../../../../formats/source/script-loads.ts';
import { type Language, languageOf, withoutComments } from '../../../../formats/source/script-text.ts';
import type { Launch } from '../../launch/launches.ts';
import { resolveScript } from '../../launch/script-path.ts';
import { type Hook, launchesOfHandler } from '../hook-files.ts';

/** A script, or the command line in the settings. */
export interface Code {
  /** Undefined for the command line. */
  file: TextFile | undefined;
  language: Language | undefined;
  /** Without comments, at the file's own offsets. */
  text: string;
}

export type Script = Code & { file: TextFile };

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
/** A bundle holds its libraries' code too, and nobody edits it. */
const MOST_CHARACTERS = 200_000;
const LONGEST_LINE = 5000;
const FILE_NAME = /(?<![\w.-])[\w.-]{1,100}\.(?:(?:ba|z)?sh|py|[cm]?[jt]s)\b/g;
const MODULE_NAME = /^[ \t]*(?:from|import) [\w., ]+/gm;

const scriptIn = memo((file: TextFile): Script => {
  const isBundle =
    file.text.length > MOST_CHARACTERS || file.text.split('\n').some(({ length }) => length > LONGEST_LINE);
  const language = isBundle ? undefined : languageOf(file.path, file.text);
  const text = language ? withoutComments(file.text, language) : '';
  return { file, language, text };
});

const loadsOf = memo(({ text, language }: Script): Load[] => loadsIn(text, language));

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
    for (const load of scripts.size < MOST_FILES ? loadsOf(script) : []) {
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

/** Files near a script whose names stand in it, for the paths that it puts together as it runs. */
const namedBy = memo((context: CheckContext) => memo((script: Script) => findNamed(context, script)));

function findNamed({ snapshot }: CheckContext, { file, text, language }: Script): string[] {
  const modules = language === 'python' ? (text.match(MODULE_NAME)?.join(' ').match(/\w+/g) ?? []) : [];
  const required = language === 'javascript' ? (text.match(/(?<=['"]\.[./\w-]*\/)[\w-]+(?=['"])/g) ?? []) : [];
  const names = new Set([
    ...(text.match(FILE_NAME) ?? []),
    ...modules.map((name) => `${name}.py`),
    ...required.flatMap((name) => [`${name}.js`, `${name}.ts`]),
  ]);
  const near = parentOf(parentOf(file.path));
  return [...names].flatMap((name) => {
    const paths = name === nameOf(file.path) ? [] : snapshot.paths.named(name);
    return paths.length === 1 ? paths : paths.filter((path) => isInside(path, near)).slice(0, 3);
  });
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
