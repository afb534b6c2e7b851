// Whether an entry must stay out of the cache.

import { redact } from '../../core/secrets/redact.ts';
import { hasUnknownSecret } from '../../core/secrets/unknown.ts';
import { ABSENT } from '../../core/stamp.ts';
import type { Conditions } from './conditions.ts';
import type { Entry } from './entries.ts';

const HOLDS_FOLDERS = /(?:HOME|PATH|DIR|APPDATA|USERPROFILE)$/i;
/** A shorter part of a path could stand between two slashes of a secret by chance. */
const LONG_NAME = /[\w+-]{8,}/g;

/** The conditions cannot be redacted, and the answer's redaction knows only some shapes of secret. */
export function mayHoldSecret({ conditions, answer }: Entry<unknown>, root: string, env: NodeJS.ProcessEnv): boolean {
  const words = wordsIn(conditions);
  const joined = words.join('\n');
  // One search of them all is quick, but may take one word for the name of the next.
  if (redact(joined) !== joined && words.some((word) => redact(word) !== word)) return true;
  // Only the long words, which is much faster to search, and then without JSON's escapes and the colours.
  const long = (JSON.stringify([answer, joined]).match(/[\w+/\\[-]{32,}/g) ?? []).join(' ');
  const given = namesInGivenFolders(conditions, root, env);
  const text = long.replace(/\\(?:u001b\[\d+m|.)/g, ' ').replace(LONG_NAME, (name) => (given.has(name) ? ' ' : name));
  const runs = new Set(text.match(/[\w+/-]{32,}/g));
  return hasUnknownSecret([...runs].filter((one) => /[A-Z]/.test(one)).join('\n'));
}

/** What is stored as it stands, and may come from the text of a file: a hook's program, say, that was looked for on PATH. */
function wordsIn({ variables, paths, stamps, answers }: Conditions): string[] {
  return [
    ...variables,
    ...paths.filter((_, at) => stamps[at]?.endsWith(ABSENT)),
    ...answers.map(({ question }) => JSON.stringify(question)),
  ];
}

/** The name of a temporary folder looks as random as a secret, but comes from no file. */
function namesInGivenFolders({ variables, paths }: Conditions, root: string, env: NodeJS.ProcessEnv): Set<string> {
  const values = ['HOME', 'PATH', ...variables].filter((name) => HOLDS_FOLDERS.test(name)).map((name) => env[name]);
  // A worktree's repository lies elsewhere.
  const gitFolders = paths.filter((path) => /[\\/]objects[\\/]pack$/.test(path));
  return new Set([root, ...values, ...gitFolders].join().match(LONG_NAME));
}
