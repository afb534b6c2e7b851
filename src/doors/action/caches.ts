// What `action.yml` may save for later jobs. GitHub files a cache under the ref that started the job, whatever was checked
// out, and every branch and every fork's pull request can read that of the default branch.

import fs from 'node:fs';
import { join } from 'node:path';
import { CACHE_FOLDER, StateStore } from '../../core/state.ts';
import { namesIfAny } from '../../core/stats.ts';
import { Git } from '../../system/git/git.ts';
import { fromUrl } from '../../system/github/target.ts';
import { hasCheckedOut } from './checkout.ts';
import type { Job } from './job.ts';

/** The log of git, and values by content. A report is of no use to new files, and an agent's answer may quote anything. */
const SHARED = /^(?:log|value|content)-/;
/** Only someone with write access can cause these. */
const OWN_EVENTS = ['schedule', 'workflow_dispatch', 'push'];

/** Call it before anything moves HEAD. What it returns ends the job, and tells the steps that save whether to run. */
export async function planSaving(job: Job): Promise<() => void> {
  const { GITHUB_EVENT_NAME: event = '', GITHUB_SHA, GITHUB_REF_NAME = '', GITHUB_REPOSITORY = '' } = job.env;
  const git = new Git(job.cwd, job.env);

  const origin = fromUrl((await git.answer('config', 'remote.origin.url')) ?? '');
  const isOwnRepository = `${origin?.owner}/${origin?.repo}`.toLowerCase() === GITHUB_REPOSITORY.toLowerCase();
  // What a pull request saves reaches nobody else.
  const isOwnRef =
    event === 'pull_request' ||
    (GITHUB_SHA !== undefined && (await git.idOf('HEAD')) === GITHUB_SHA) ||
    (await hasCheckedOut(job, GITHUB_REF_NAME));

  return () => {
    const state = StateStore.open(job.env).folder;
    const namesIn = (folder: string): string[] => namesIfAny(join(state, folder));
    // Removed, and not just left unsaved, since a later step of the job may use the Action again.
    for (const name of namesIn(CACHE_FOLDER))
      if (!(isOwnRef && isOwnRepository && SHARED.test(name)))
        fs.rmSync(join(state, CACHE_FOLDER, name), { recursive: true, force: true });
    const isOwnSchedule = isOwnRef && (isOwnRepository || OWN_EVENTS.includes(event));
    // Saving nothing would raise a warning.
    job.output({
      'save-cache': String(namesIn(CACHE_FOLDER).length > 0),
      'save-last-runs': String(isOwnSchedule && namesIn('last-runs').length > 0),
    });
  };
}
