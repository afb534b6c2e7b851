import { messageOf } from '../../core/errors.ts';
import { type Client, createOnce, explained, statusOf } from './client.ts';
import type { IssueText } from './issue.ts';
import type { Target } from './target.ts';

export interface Pull extends IssueText {
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  /** The commit that it proposes. */
  tip: string;
}

interface Listed {
  number: number;
  html_url: string;
  title: string;
  body: string | null;
  state: string;
  merged_at: string | null;
  head: { sha: string };
}

/** The pull requests from one branch of a repository to another. */
export class Pulls {
  private readonly repository: { owner: string; repo: string };

  constructor(
    private readonly client: Client,
    private readonly target: Target,
    private readonly branches: { head: string; base: string },
  ) {
    this.repository = { owner: target.owner, repo: target.repo };
  }

  /** The open one, or else the newest. */
  async latest(): Promise<Pull | undefined> {
    const { head, base } = this.branches;
    const query = {
      ...this.repository,
      head: `${this.target.owner}:${head}`,
      base,
      state: 'all',
      sort: 'created',
      direction: 'desc',
    } as const;
    const pulls = (await this.asking(() => this.client.request('GET /repos/{owner}/{repo}/pulls', query))).data.map(
      pullOf,
    );
    return pulls.find(({ state }) => state === 'open') ?? pulls[0];
  }

  /** `forbidden` if the repository lets no workflow open one. */
  create(text: IssueText): Promise<Pull | 'forbidden'> {
    return this.asking(() =>
      createOnce(
        async (request) =>
          pullOf(
            (
              await this.client.request('POST /repos/{owner}/{repo}/pulls', {
                ...this.repository,
                ...this.branches,
                ...text,
                request,
              })
            ).data,
          ),
        () => this.latest().then((pull) => (pull?.state === 'open' ? pull : undefined)),
      ).catch((error: unknown) =>
        statusOf(error) === 403 && /not permitted to create/i.test(messageOf(error))
          ? 'forbidden'
          : Promise.reject(error),
      ),
    );
  }

  async update({ number }: Pull, change: IssueText | { state: 'closed' }): Promise<void> {
    await this.asking(() =>
      this.client.request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', {
        ...this.repository,
        pull_number: number,
        ...change,
      }),
    );
  }

  private asking<Value>(ask: () => Promise<Value>): Promise<Value> {
    return ask().catch((error: unknown) => Promise.reject(explained(error, this.target, 'pull-requests: write')));
  }
}

function pullOf({ number, html_url: url, title, body, state, merged_at: merged, head }: Listed): Pull {
  return {
    number,
    url,
    title,
    body: body ?? '',
    state: state === 'open' ? 'open' : merged ? 'merged' : 'closed',
    tip: head.sha,
  };
}
