import type { Cache } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import { runLog } from './commit-log.ts';
import { isPartialClone, type Repository } from './repository.ts';

export interface Log {
  bytes: Buffer;
  /** Why it is not the whole past. */
  gap?: string;
}

/** The log up to a commit. One log per repository is cached, and a descendant only adds its own commits to it. */
export async function readLog({ git, shallow }: Repository, tip: string, cache: Cache): Promise<Log> {
  const name = `log-${digestOf(git.folder)}`;
  // A shallow clone can be deepened without a new commit.
  const cached = shallow ? undefined : cache.read(name);
  const cachedTip = cached?.toString('latin1', 1, 1 + tip.length);
  if (cached && cachedTip === tip) return { bytes: cached };
  const extendsCache =
    cachedTip !== undefined &&
    /^[0-9a-f]+$/.test(cachedTip) &&
    (await git.run(['merge-base', '--is-ancestor', cachedTip, tip])).status === 0;

  const { status, stdout, complaint } = await runLog(git, extendsCache ? [tip, `^${cachedTip}`] : [tip]);
  if (status !== 0) {
    const gap = (await isPartialClone(git))
      ? 'this is a partial clone that lacks old trees, which `--filter=blob:none` would keep'
      : `git could not read all of the history (${complaint})`;
    return { bytes: stdout, gap };
  }
  if (shallow) return { bytes: stdout, gap: 'this is a shallow clone' };
  const bytes = extendsCache && cached ? Buffer.concat([stdout, cached]) : stdout;
  cache.write(name, bytes);
  return { bytes };
}
