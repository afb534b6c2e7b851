import { type Git, PLAIN_DIFF, type RunOptions, records } from './git.ts';

/** New content for a plain file, by the ids of the two blobs. */
export interface Modification {
  path: string;
  before: string;
  after: string;
}

const RAW = [...PLAIN_DIFF, '--raw', '--no-renames', '--no-abbrev'];
const MOST_COMMITS = 50;
const MODIFIED = /^\n?:(100\d{3}) \1 (\w+) (\w+) M$/;
const ONE_PARENT = /^\n?[0-9a-f]+$/;

/** Of the commits that only one of the two has. Undefined if they are many, or one is a merge or does anything else. */
export async function modifiedBetween(git: Git, one: string, other: string): Promise<Modification[] | undefined> {
  const args = ['log', ...RAW, '--format=%P', '--no-notes', `--max-count=${MOST_COMMITS}`, `${one}...${other}`, '--'];
  return modificationsIn(git, args);
}

/** Of the index. Undefined if anything else is staged. */
export function modifiedInIndex(git: Git, env: RunOptions['env']): Promise<Modification[] | undefined> {
  return modificationsIn(git, ['diff-index', ...RAW, '--cached', 'HEAD', '--'], env);
}

async function modificationsIn(git: Git, args: string[], env?: RunOptions['env']): Promise<Modification[] | undefined> {
  const { status, stdout } = await git.run(args, { env });
  const fields = records(stdout);
  const found: Modification[] = [];
  let commits = 0;
  for (let at = 0; at < fields.length; at++) {
    const [field = '', path = ''] = [fields[at], fields[at + 1]];
    const [, , before, after] = MODIFIED.exec(field) ?? [];
    if (before !== undefined && after !== undefined) {
      found.push({ path, before, after });
      at++;
    } else if (!ONE_PARENT.test(field) || ++commits === MOST_COMMITS) return undefined;
  }
  return status === 0 ? found : undefined;
}
