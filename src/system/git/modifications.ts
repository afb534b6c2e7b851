import { type Git, PLAIN_DIFF, type RunOptions, records } from './git.ts';

/** New content for a plain file, by the ids of the two blobs. A new file has none before. */
export interface Modification {
  path: string;
  before: string | undefined;
  after: string;
}

export interface Modifications {
  files: Modification[];
  /** One for each commit. */
  subjects: string[];
}

const RAW = [...PLAIN_DIFF, '--raw', '--no-renames', '--no-abbrev'];
const MODIFIED = /^\n?:(?:(100\d{3}) \1 (\w+)|000000 100\d{3} 0+) (\w+) [MA]$/;
const NEW_WITH_ONE_PARENT = /^\n?>[0-9a-f]+\n(.*)$/s;

/**
 * Of the commits that `other` adds to `one`. Undefined if they are more than `most`, or one is a merge or does anything
 * else. Also if `other` lacks a commit, since older ones then count as more recent.
 */
export async function modifiedBetween(
  git: Git,
  one: string,
  other: string,
  most: number,
): Promise<Modifications | undefined> {
  const format = ['--format=%m%P%n%s', '--encoding=UTF-8', '--no-notes'];
  const found = await modificationsIn(git, [
    'log',
    ...RAW,
    ...format,
    `--max-count=${most + 1}`,
    `${one}...${other}`,
    '--',
  ]);
  return found && found.subjects.length <= most ? found : undefined;
}

/** Of the index, against a commit. Undefined if it differs in any other way. */
export async function modifiedInIndex(
  git: Git,
  commit: string,
  env: RunOptions['env'],
): Promise<Modification[] | undefined> {
  const args = ['diff-index', ...RAW, '--cached', '--ita-invisible-in-index', commit, '--'];
  return (await modificationsIn(git, args, env))?.files;
}

async function modificationsIn(git: Git, args: string[], env?: RunOptions['env']): Promise<Modifications | undefined> {
  const { status, stdout } = await git.run(args, { env });
  const fields = records(stdout);
  const found: Modifications = { files: [], subjects: [] };
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    const [, , before, after] = MODIFIED.exec(field) ?? [];
    const [, subject] = NEW_WITH_ONE_PARENT.exec(field) ?? [];
    if (after !== undefined) found.files.push({ path: fields[++at] ?? '', before, after });
    else if (subject !== undefined) found.subjects.push(subject);
    else return undefined;
  }
  return status === 0 ? found : undefined;
}
