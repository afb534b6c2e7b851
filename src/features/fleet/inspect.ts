// What a worker process does with one job.

import fs from 'node:fs';
import { isAbsolute } from 'node:path';
import { messageOf, UserError } from '../../core/errors.ts';
import { redact } from '../../core/secrets/redact.ts';
import { StateStore } from '../../core/state.ts';
import { editsOf } from '../../report/json.ts';
import { Clone } from '../../system/git/clones.ts';
import { openRepository } from '../../system/git/repository.ts';
import type { Answer, Job } from './result.ts';
import type { Request } from './workers/pool.ts';

/** With a queue, the next try may fall to a machine that has the folder. */
const TRANSIENT = ['fetch-failed', 'no-such-path', 'git-failed'];

interface Setting {
  env: NodeJS.ProcessEnv;
  onNotice(text: string): void;
}

/** Never rejects. */
export async function inspect({ job, login }: Request, setting: Setting): Promise<Answer> {
  try {
    return await (isAbsolute(job.location) ? inFolder(job, setting) : fromRemote(job, login, setting));
  } catch (error) {
    const isKnown = error instanceof UserError;
    return {
      status: 'failed',
      reason: redact(isKnown ? `${error.message} ${error.hint}` : `It could not be checked: ${messageOf(error)}.`),
      isTransient: isKnown && TRANSIENT.includes(error.code),
    };
  }
}

async function inFolder(job: Job, setting: Setting): Promise<Answer> {
  const { location } = job;
  const refuse = (message: string, code: string, hint: string): UserError => new UserError(message, { code, hint });
  if (!fs.statSync(location, { throwIfNoEntry: false })?.isDirectory())
    throw refuse(
      `There is no folder ${location}.`,
      'no-such-path',
      'Check its spelling. A git URL starts with its scheme, such as https://.',
    );
  const repository = await openRepository(location, setting.env);
  if (typeof repository === 'string')
    throw refuse(
      `It has no commits to read: ${repository}.`,
      'no-repository',
      '`harness-gc -C FOLDER` checks a plain folder.',
    );
  const { git, head, shallow } = repository;
  if (git.folder !== location && git.folder !== fs.realpathSync.native(location))
    throw refuse(`It is only a part of the repository ${git.folder}.`, 'no-repository', 'Give that folder.');
  if (head === undefined) throw refuse('Its HEAD names no commit.', 'unknown-revision', 'Make one, or leave it out.');
  const stamp = stampOf(head, shallow);
  return stamp === job.known
    ? { status: 'unchanged' }
    : checked(job, { folder: location, commit: head, stamp }, setting);
}

async function fromRemote(job: Job, login: string | undefined, setting: Setting): Promise<Answer> {
  const { env } = setting;
  const clone = new Clone(job.location, login, StateStore.open(env), env);
  const head = await clone.remoteHead();
  if (head === job.known) return { status: 'unchanged' };
  const commit = await clone.update(head);
  try {
    const target = { folder: clone.folder, commit, stamp: stampOf(commit, clone.isShallow) };
    return await checked(job, target, { ...setting, env: clone.readingEnv });
  } catch (error) {
    if (error instanceof UserError && error.code === 'git-failed') clone.discard();
    throw error;
  }
}

/** A shallow clone can be deepened without a new commit. */
function stampOf(commit: string, isShallow: boolean): string {
  return isShallow ? `${commit} shallow` : commit;
}

/** The checks load only here, so a fleet in which nothing has changed never pays for them. */
async function checked(
  job: Job,
  target: { folder: string; commit: string; stamp: string },
  setting: Setting,
): Promise<Answer> {
  const [{ openAndExamine }, { fingerprintsOf }] = await Promise.all([
    import('../../engine/check.ts'),
    import('./fingerprints.ts'),
  ]);
  const { folder, commit, stamp } = target;
  const options = {
    ...job.selection,
    cwd: folder,
    at: commit,
    now: new Date(job.now),
    ...setting,
    isConfined: true,
    keepsNetwork: true,
  };
  const { project, report } = await openAndExamine(options);
  const findings = report.findings.map(({ fix, ...finding }) => ({
    ...finding,
    fix: fix && { safety: fix.safety, operations: [], premises: [], edits: editsOf({ fix }) },
  }));
  const inspection = {
    commit,
    stamp,
    report: { ...report, findings, figures: undefined, now: undefined },
    prints: await fingerprintsOf(project.context),
  };
  const redacted = JSON.stringify(inspection, (_, value: unknown) =>
    typeof value === 'string' ? redact(value) : value,
  );
  return { status: 'checked', inspection: JSON.parse(redacted) };
}
