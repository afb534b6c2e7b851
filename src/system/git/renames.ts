import { batched } from '../../core/batch.ts';
import { type Change, RENAME_LIMIT, type Rename } from '../../core/history.ts';
import { type Git, PLAIN_DIFF, records } from './git.ts';

type Renames = Map<string, Rename>;

/** Git's renames in a commit, by old path. A merge is named as `MERGE PARENT`. */
export function renameReader(git: Git): (commit: string) => Promise<Renames | undefined> {
  return batched(async (commits) => {
    const found = new Map<string, Renames>();
    for (let pending = commits; pending.length > 0; ) {
      const done = await detect(git, pending, '-M', found);
      const failed = pending[done];
      // A partial clone lacks the blobs that similarity needs. Identical files can be paired without them.
      if (failed !== undefined) await detect(git, done === 0 ? pending : [failed], '-M100%', found);
      pending = done === 0 ? [] : pending.slice(done + 1);
    }
    return found;
  });
}

/** Those of a commit that is no merge. They are kept as indexes into its lists of removed and added files. */
export async function keptRenames(change: Change, read: ReturnType<typeof renameReader>): Promise<Renames> {
  const [id = '', removed, added] = [change.commit?.id, change.removed(), change.added()];
  if (removed.length === 0 || added.length === 0) return new Map();
  const pairs = await change.recall(['renames', id], async () => {
    const renames = await read(id);
    const indexes = new Map([removed, added].flatMap((paths) => paths.map((path, at) => [path, at])));
    return (
      renames &&
      [...renames].map(
        ([from, { to, similarity }]) => [indexes.get(from) ?? 0, indexes.get(to) ?? 0, similarity] as const,
      )
    );
  });
  return new Map(pairs?.map(([from, to, similarity]) => [removed[from] ?? '', { to: added[to] ?? '', similarity }]));
}

/** Returns how many of the commits were finished. */
async function detect(git: Git, commits: string[], threshold: string, found: Map<string, Renames>): Promise<number> {
  const args = [
    'diff-tree',
    '--stdin',
    '--always',
    '-r',
    threshold,
    `-l${RENAME_LIMIT}`,
    '--name-status',
    '--diff-filter=AR',
  ];
  const { status, stdout } = await git.run([...args, ...PLAIN_DIFF], { input: `${commits.join('\n')}\n` });
  const fields = records(stdout);
  let renames: Renames = new Map();
  let done = 0;
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (field === 'A') at++;
    else if (field.startsWith('R')) {
      renames.set(fields[++at] ?? '', { to: fields[++at] ?? '', similarity: Number(field.slice(1)) });
    } else {
      renames = new Map();
      found.set(commits[done++] ?? '', renames);
    }
  }
  return status === 0 ? commits.length : done;
}
