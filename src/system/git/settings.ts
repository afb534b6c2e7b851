// What keeps a repository's configuration, and our caller's environment, from steering git.

import { resolve } from 'node:path';

export type Setting = [key: string, value: string];

/** A hook's environment points git at one repository and index; we choose our own. */
const INHERITED =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|DIFF_OPTS|\w+_PATHSPECS)$/;

/** With these, reading a repository neither runs its programs, nor writes to it, nor fetches. */
const READ_ONLY = {
  // Allows no protocol. An empty value would allow the remote helper with the empty name, which a git alias can supply,
  // and no alias can have an underscore.
  GIT_ALLOW_PROTOCOL: 'no_protocol',
  GIT_NO_LAZY_FETCH: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_FLUSH: '0',
  // A commit has the same past in every clone and on every day, which the cached log relies on.
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_GRAFT_FILE: '',
  LC_ALL: 'C',
};

export const FIXED_SETTINGS = [
  // Up to 2.35, git takes `false` for the name of a program.
  'core.fsmonitor=',
  // Git knows this name on Windows too.
  'core.hooksPath=/dev/null',
  'gc.auto=0',
  'maintenance.auto=false',
  'diff.orderFile=/dev/null',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  // `remerge` would run the repository's merge drivers.
  'log.diffMerges=separate',
  'log.showSignature=false',
  'log.follow=false',
  'log.mailmap=false',
  'log.showRoot=true',
].flatMap((setting) => ['-c', setting]);

/** A pre-commit hook may have been given an index of its own. This hands that on to one command. */
export function givenIndex(root: string, { GIT_INDEX_FILE: file }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return file ? { GIT_INDEX_FILE: resolve(root, file) } : {};
}

export function ownEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name))), ...READ_ONLY };
}

/**
 * Adds git settings to those that the environment has already. Unlike `-c`, this takes any key, and other users cannot
 * see it.
 */
export function withSettings(env: NodeJS.ProcessEnv, settings: Setting[]): NodeJS.ProcessEnv {
  if (settings.length === 0) return env;
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const added = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: String(first + settings.length) };
}
