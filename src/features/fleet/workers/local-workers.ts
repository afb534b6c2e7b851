import { lazy } from '../../../core/memo.ts';
import { StateStore } from '../../../core/state.ts';
import { removeUnusedClones } from '../../../system/git/clones.ts';
import { serverOf, tokenIfAny } from '../../../system/github/target.ts';
import type { Answer, Job } from '../result.ts';
import type { Source } from '../sources.ts';
import { Pool } from './pool.ts';

export interface WorkerOptions {
  /** Hears of each registry that a check asks. */
  onContact?: (text: string) => void;
  /** How many repositories this machine checks at a time. */
  workers: number;
  /** Starts one worker process. */
  command: { script: string; args: string[] };
  env: NodeJS.ProcessEnv;
}

/** The worker processes of this machine, and the credentials that only they get. */
export class LocalWorkers {
  private readonly pool: Pool;
  private readonly env: NodeJS.ProcessEnv;
  private readonly logins: Map<string, string | undefined>;
  private readonly gitHubToken = lazy(() => tokenIfAny(serverOf(this.env), this.env));

  constructor({ command, env, onContact }: WorkerOptions, sources: Source[] = []) {
    this.pool = new Pool(command, env, onContact);
    this.env = env;
    this.logins = new Map(sources.map(({ location, login }) => [location, login]));
  }

  readonly answerTo = async (job: Job): Promise<Answer> =>
    this.pool.run({ job, login: await this.loginFor(job.location) });

  close(): void {
    this.pool.close();
    removeUnusedClones(StateStore.open(this.env));
  }

  /** GitHub's token goes to the GitHub that the user has named, and to no other server. */
  private async loginFor(location: string): Promise<string | undefined> {
    const own = this.logins.get(location);
    const { web, api } = serverOf(this.env);
    if (own !== undefined || ![web, api].some((server) => location.startsWith(`${server}/`))) return own;
    const token = await this.gitHubToken();
    return token && `x-access-token:${token}`;
  }
}
