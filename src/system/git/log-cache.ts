import type { Cache } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import { runLog } from './commit-log.ts';
import type { Git } from './git.ts';
import { LogPool } from './log-pool.ts';
import { isPartialClone, isWholeClone, mayLackTrees, type Repository } from './repository.ts';

const VERSION = 2;
const MOST_TIPS = 8;

export interface Log {
  bytes: Buffer;
  /** Why it is not the whole past. */
  gap?: string;
}

interface Kept {
  tips: string[];
  /** The log of the first tip. */
  first: Buffer;
  /** The commits that only the other tips have. */
  others: Buffer;
}

/**
 * The log up to a commit, byte for byte as git gives it. A repository and its worktrees share one entry of the cache,
 * and git is asked only for the commits that it lacks.
 */
export async function readLog(repository: Repository, tip: string, cache: Cache): Promise<Log> {
  const { git, shallow, commonFolder } = repository;
  const name = `log-${digestOf(`${VERSION} ${commonFolder}`)}`;
  // A shallow clone can be deepened without a new commit.
  const kept = shallow ? undefined : decode(cache.read(name));
  // A fuller clone in the same place may have left the entry, as another job in CI does.
  if (kept && (isWholeClone(repository) || !(await mayLackTrees(git)))) {
    if (kept.tips[0] === tip) return { bytes: kept.first };
    const pool = new LogPool().add(kept.first).add(kept.others);
    const known = pool.walk(tip);
    if (known) return { bytes: Buffer.concat(known) };
    const grown = await extended(git, pool, kept.tips, tip);
    if (grown) {
      cache.write(name, encode(grown));
      return { bytes: grown.first };
    }
  }

  const { status, stdout, complaint } = await runLog(git, [tip]);
  if (status !== 0) {
    const gap = (await isPartialClone(git))
      ? 'this is a partial clone that lacks old trees, which `--filter=blob:none` would keep'
      : `git could not read all of the history (${complaint})`;
    return { bytes: stdout, gap };
  }
  if (shallow) return { bytes: stdout, gap: 'this is a shallow clone' };
  cache.write(name, encode({ tips: [tip], first: stdout, others: Buffer.alloc(0) }));
  return { bytes: stdout };
}

async function extended(git: Git, pool: LogPool, tips: string[], tip: string): Promise<Kept | undefined> {
  // An old tip is missing once git has pruned it, and in a new clone.
  const { status, stdout } = await runLog(git, ['--ignore-missing', tip, ...tips.map((old) => `^${old}`)]);
  const seen = new Set<string>();
  const first = status === 0 ? pool.add(stdout).walk(tip, seen) : undefined;
  if (!first) return undefined;
  const unmerged = tips.filter((old) => !seen.has(old));
  const siblings = (await stillThere(git, unmerged)).slice(0, MOST_TIPS - 1);
  const others = siblings.flatMap((old) => pool.walk(old, seen) ?? []);
  return { tips: [tip, ...siblings], first: Buffer.concat(first), others: Buffer.concat(others) };
}

/** A commit that was purged from the repository, perhaps for a secret, must not live on in the cache. */
async function stillThere(git: Git, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const { stdout } = await git.run(['log', '--no-walk', '--ignore-missing', '--format=%H', ...commits, '--']);
  return commits.filter((id) => stdout.includes(id));
}

function encode({ tips, first, others }: Kept): Buffer {
  return Buffer.concat([Buffer.from(`${first.length} ${tips.join(' ')}\n`), first, others]);
}

function decode(bytes: Buffer | undefined): Kept | undefined {
  if (!bytes) return undefined;
  const start = bytes.indexOf('\n') + 1;
  const [length, ...tips] = bytes.toString('latin1', 0, start - 1).split(' ');
  const end = start + Number(length);
  return { tips, first: bytes.subarray(start, end), others: bytes.subarray(end) };
}
