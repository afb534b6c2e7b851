import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { DEFAULT_POLICY } from '../../core/policy/policy.ts';
import { isFolder, statsIfAny } from '../../core/stats.ts';
import { decode } from '../../core/text/encoding.ts';
import { listed } from '../../core/text/phrases.ts';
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
export function sourcesOf(
  words: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): { sources: Source[]; notes: string[] } {
  const passedOver: string[] = [];

  function expand(word: string, folder: string): Source[] {
    const path = pathOf(word, folder, env);
    if (!statsIfAny(path)) return [unseen(word, folder, env)];
    const real = fs.realpathSync.native(basename(path) === '.git' ? dirname(path) : path);
    const names = isRepository(real) ? [] : foldersIn(real);
    const inner = names.filter((name) => isRepository(join(real, name)));
    if (inner.length === 0) return [{ name: word, location: real }];
    for (const name of names)
      if (!name.startsWith('.') && !isRepository(join(real, name))) passedOver.push(join(word, name));
    return inner.map((name) => ({ name: join(word, name), location: fs.realpathSync.native(join(real, name)) }));
  }

  const all = words.flatMap((word) => {
    const path = resolve(cwd, word);
    const isList = statsIfAny(path)?.isFile() && basename(path) !== '.git';
    return isList ? entriesOf(path, word, env).flatMap((entry) => expand(entry, dirname(path))) : expand(word, cwd);
  });
  const firsts = new Map<string, Source>();
  for (const source of all) {
    const { location } = source;
    const key = isAbsolute(location) ? location : location.replace(/(?:\.git)?\/*$/, '');
    const first = firsts.get(key) ?? source;
    firsts.set(key, { ...first, login: first.login ?? source.login });
  }
  const notes =
    passedOver.length > 0 ? [`Passed over, as no repository and not searched further: ${listed(passedOver)}.`] : [];
  return { sources: [...firsts.values()], notes };
}

/** No shell has expanded the lines of a list. */
function pathOf(word: string, folder: string, env: NodeJS.ProcessEnv): string {
  return resolve(
    folder,
    word.replace(/^~(?=[/\\]|$)/, () => homeOf(env)),
  );
}

/** A URL, or else a folder that only a worker may have. */
function unseen(word: string, folder: string, env: NodeJS.ProcessEnv): Source {
  const { url, login } = parseAddress(word) ?? {};
  if (url !== undefined && /#[\w./-]+$/.test(word))
    throw new UserError(`${url} is given with a branch, but a fleet checks default branches.`, {
      code: 'usage',
      hint: 'Leave the branch out, or give a clone that has it checked out.',
    });
  // A URL that lacks its scheme may still have a password.
  const name = url ?? word.replace(/^[^/]*:.*@/s, '');
  return { name, location: url ?? pathOf(name, folder, env), login };
}

function isRepository(folder: string): boolean {
  const has = (name: string): boolean => fs.existsSync(join(folder, name));
  return has('.git') || (has('HEAD') && has('objects'));
}

function entriesOf(path: string, name: string, env: NodeJS.ProcessEnv): string[] {
  const notAList = (where: string, fault: string): UserError =>
    new UserError(`${where} ${fault}.`, {
      code: 'invalid-list',
      hint: 'A file is read as a list. Write one folder or git URL on each line, or leave the file out.',
    });
  if ((statsIfAny(path)?.size ?? 0) > DEFAULT_POLICY.limits.maxFileBytes) throw notAList(name, 'is over 10 MB');
  const text = decode(fs.readFileSync(path))?.text;
  if (text === undefined) throw notAList(name, 'is not text');
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const entry = line
      .replace(/(?:^|\s)#.*/, '')
      .trim()
      .replace(/^"(.*)"$/, '$1');
    // A stray file, as from a glob, is neither quoted nor fetched from.
    const isProse = /\s/.test(entry) || (entry.includes('=') && !parseAddress(entry));
    if (isProse && !statsIfAny(pathOf(entry, dirname(path), env)))
      throw notAList(`${name}:${at + 1}`, 'is neither a folder nor a git URL');
    return entry || [];
  });
}

/** What cannot be read becomes a source all the same, and is reported with its reason. */
function foldersIn(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder)
      .filter((name) => isFolder(join(folder, name)))
      .sort();
  } catch {
    return [];
  }
}
