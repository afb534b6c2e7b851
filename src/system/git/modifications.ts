import { type Git, PLAIN_DIFF, type RunOptions, records } from './git.ts';

/** New content for a plain file, by the ids of the two blobs. A new file has none before. */
export interface Modification {
  path: string;
  before: string | undefined;
  after: string;
}

const RAW = [...PLAIN_DIFF, '--raw', '--no-renames', '--no-abbrev'];
const MOST_COMMITS = 50;
const MODIFIED = /^\n?:(?:(100\d{3}) \1 (\w+)|000000 100\d{3} 0+) (\w+) [MA]$/;
const NEW_WITH_ONE_PARENT = /^\n?>[0-9a-f]+$/;

/**
 * Of the commits that `other` adds to `one`. Undefined if they are many, or one is a merge or does anything else. Also if
 * `other` lacks a commit, since older ones then count as more recent.
 */
export async function modifiedBetween(git: Git, one: string, other: string): Promise<Modification[] | undefined> {
  const args = ['log', ...RAW, '--format=%m%P', '--no-notes', `--max-count=${MOST_COMMITS}`, `${one}...${other}`, '--'];
  return modificationsIn(git, args);
}

/** Of the index, against a commit. Undefined if it differs in any other way. */
export function modifiedInIndex(git: Git, commit: string, env: RunOptions['env']): Promise<Modification[] | undefined> {
  return modificationsIn(git, ['diff-index', ...RAW, '--cached', '--ita-invisible-in-index', commit, '--'], env);
}

async function modificationsIn(git: Git, args: string[], env?: RunOptions['env']): Promise<Modification[] | undefined> {
  const { status, stdout } = await git.run(args, { env });
  const fields = records(stdout);
  const found: Modification[] = [];
  let commits = 0;
  for (let at = 0; at < fields.length; at++) {
    const [field = '', path = ''] = [fields[at], fields[at + 1]];
    const [, , before, after] = MODIFIED.exec(field) ?? [];
    if (after !== undefined) {
      found.push({ path, before, after });
      at++;
    } else if (!NEW_WITH_ONE_PARENT.test(field) || ++commits === MOST_COMMITS) return undefined;
  }
  return status === 0 ? found : undefined;
}
