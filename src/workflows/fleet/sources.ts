import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { DEFAULT_POLICY } from '../../core/policy/policy.ts';
import { decode } from '../../core/text/encoding.ts';
import { homeOf } from '../../formats/hosts/user-files.ts';
import { parseAddress } from '../../system/git/address.ts';

export interface Source {
  /** As it was given, without credentials. */
  name: string;
  location: string;
  /** What stood in its URL. */
  login?: string;
}

/** A file is a list of sources, and a folder that is no repository stands for those in it. Each counts once. */
export function sourcesOf(words: string[], cwd: string, env: NodeJS.ProcessEnv): Source[] {
  const sources = words.flatMap((word) =>
    statsOf(resolve(cwd, word))?.isFile()
      ? linesOf(resolve(cwd, word), word).flatMap((line) => expand(line, dirname(resolve(cwd, word)), env))
      : expand(word, cwd, env),
  );
  const firsts = new Map<string, Source>();
  for (const source of sources) {
    const { location } = source;
    const key = isAbsolute(location) ? location : location.replace(/(?:\.git)?\/*$/, '');
    const first = firsts.get(key) ?? source;
    firsts.set(key, { ...first, login: first.login ?? source.login });
  }
  return [...firsts.values()];
}

function expand(word: string, cwd: string, env: NodeJS.ProcessEnv): Source[] {
  // No shell has expanded the lines of a list.
  const path = resolve(
    cwd,
    word.replace(/^~(?=[/\\]|$)/, () => homeOf(env)),
  );
  if (!statsOf(path)) {
    const { url, login } = parseAddress(word) ?? {};
    return [{ name: url ?? word, location: url ?? path, login }];
  }
  const real = fs.realpathSync.native(basename(path) === '.git' ? dirname(path) : path);
  const inner = isRepository(real) ? [] : namesIn(real).filter((name) => isRepository(join(real, name)));
  return inner.length === 0
    ? [{ name: word, location: real }]
    : inner.sort().map((name) => ({ name: join(word, name), location: fs.realpathSync.native(join(real, name)) }));
}

function isRepository(folder: string): boolean {
  const has = (name: string): boolean => fs.existsSync(join(folder, name));
  return has('.git') || (has('HEAD') && has('objects'));
}

function linesOf(path: string, name: string): string[] {
  const isSmall = (statsOf(path)?.size ?? 0) <= DEFAULT_POLICY.limits.maxFileBytes;
  const text = isSmall ? decode(fs.readFileSync(path))?.text : undefined;
  if (text === undefined) {
    throw new UserError(`${name} is not a list of repositories: it is ${isSmall ? 'not text' : 'over 10 MB'}.`, {
      code: 'invalid-list',
      hint: 'Write one folder or git URL on each line, and save it as UTF-8.',
    });
  }
  return text.split(/[\r\n]+/).flatMap(
    (line) =>
      line
        .replace(/(?:^|\s)#.*/, '')
        .trim()
        .replace(/^"(.*)"$/, '$1') || [],
  );
}

/** What cannot be read becomes a source all the same, and is reported with its reason. */
function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

function statsOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
}
