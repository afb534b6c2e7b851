import { lazy } from '../../core/memo.ts';
import { type Client, createOnce, explained, statusOf } from './client.ts';
import type { Issue, IssueText } from './issue.ts';
import type { Target } from './target.ts';

const LABEL = 'harness-gc';
const WORKFLOW_LOGIN = 'github-actions[bot]';
const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];
/** GitHub's search gives no more. */
const MOST_HITS = 1000;

/** How an issue of ours is known. */
export interface Signs {
  isMarked(body: string): boolean;
  /** Visible words of each body. The search of Enterprise Server does not see the hidden marker. */
  phrase: string;
}

interface Listed {
  number: number;
  html_url: string;
  title: string;
  body?: string | null;
  state: string;
  state_reason?: string | null;
  pull_request?: unknown;
  author_association?: string;
  user: { login: string; type: string } | null;
  labels?: (string | { name?: string })[];
}

export class Tracker {
  /** Null for an app's token, which has no user, and undefined where the server does not say. */
  private readonly login = lazy(() =>
    this.client.request('GET /user').then(
      ({ data }) => data.login,
      (error: unknown) => (statusOf(error) === 403 ? null : undefined),
    ),
  );

  constructor(
    private readonly client: Client,
    readonly target: Target,
  ) {}

  /**
   * Our issues, in a few requests however many others there are. The last hundred to change cover what the search has not
   * indexed yet. GitHub drops the label for users who may not push, and people take it off, so the label alone will not do.
   */
  likely(signs: Signs, isInWorkflow: boolean): Promise<{ issues: Issue[]; isComplete: boolean }> {
    return this.asking(async (repository) => {
      const query = { ...repository, state: 'all', sort: 'updated', direction: 'desc', per_page: 100 } as const;
      const { data: recent, headers } = await this.client.request('GET /repos/{owner}/{repo}/issues', query);
      if (!headers.link?.includes('rel="next"')) return { issues: await this.ours(recent, signs), isComplete: true };

      const login = await this.login();
      const creator = login ?? (isInWorkflow ? WORKFLOW_LOGIN : undefined);
      const labelled = await this.list(signs, { labels: LABEL });
      const own = creator === undefined ? [] : await this.list(signs, { creator });
      const listed = await this.ours([...recent, ...labelled, ...own], signs);
      const hits = await this.search(signs);
      const others = await this.reread(hits?.filter((hit) => !has(listed, hit)) ?? []);
      // A search that lacks an issue which it should have found may lack others, and one that finds none proves nothing.
      const findable = listed.filter(({ body }) => body.includes(signs.phrase));
      const isComplete =
        hits !== undefined && hits.length > 0 && findable.every((issue) => has(hits, issue) || has(recent, issue));
      return { issues: [...listed, ...(await this.ours(others, signs))].sort(byNumber), isComplete };
    });
  }

  /** Reads every issue and pull request of the repository. */
  all(signs: Signs): Promise<Issue[]> {
    return this.asking(async () => this.ours(await this.list(signs, {}), signs));
  }

  /** `isTheOne` tells the new issue from those that were there before. */
  create(text: IssueText, isTheOne: (issue: Issue) => boolean): Promise<Issue> {
    return this.asking((repository) =>
      createOnce(
        async (request) =>
          issueOf(
            (
              await this.client.request('POST /repos/{owner}/{repo}/issues', {
                ...repository,
                ...text,
                labels: [LABEL],
                request,
              })
            ).data,
          ),
        async () => {
          const query = { ...repository, state: 'all', sort: 'created', direction: 'desc', per_page: 100 } as const;
          return (await this.client.request('GET /repos/{owner}/{repo}/issues', query)).data
            .map(issueOf)
            .find(isTheOne);
        },
      ),
    );
  }

  async update(number: number, text: IssueText, state?: 'open' | 'closed'): Promise<void> {
    const change = state && ({ state, state_reason: state === 'open' ? 'reopened' : 'completed' } as const);
    await this.asking((repository) =>
      this.client.request('PATCH /repos/{owner}/{repo}/issues/{issue_number}', {
        ...repository,
        issue_number: number,
        ...text,
        ...change,
      }),
    );
  }

  /** Open and closed. */
  private list({ isMarked }: Signs, filter: { labels?: string; creator?: string }): Promise<Listed[]> {
    const { owner, repo } = this.target;
    // Sorted from the oldest, so that an issue which is opened meanwhile shifts no page.
    const query = { owner, repo, ...filter, state: 'all', sort: 'created', direction: 'asc', per_page: 100 } as const;
    return this.client.paginate('GET /repos/{owner}/{repo}/issues', query, ({ data }) =>
      data.filter(({ body }) => isMarked(body ?? '')),
    );
  }

  /** Undefined if the search fails or gives up early. */
  private async search(signs: Signs): Promise<Issue[] | undefined> {
    const q = `repo:${this.target.owner}/${this.target.repo} is:issue in:body "${signs.phrase}"`;
    const hits: Listed[] = [];
    try {
      for (let page = 1; ; page++) {
        const query = { q, sort: 'created', order: 'asc', per_page: 100, page, request: { retries: 0 } } as const;
        const { data } = await this.client.request('GET /search/issues', query);
        if (data.incomplete_results || data.total_count > MOST_HITS) return undefined;
        hits.push(...data.items);
        if (page * query.per_page >= data.total_count) return await this.ours(hits, signs);
      }
    } catch (error) {
      if (statusOf(error) === undefined) throw error;
      return undefined;
    }
  }

  /** The search may show an issue as it was, or one that has since been deleted or moved to another repository. */
  private async reread(hits: Issue[]): Promise<Listed[]> {
    const { owner, repo } = this.target;
    const found: Listed[] = [];
    for (const { number, url } of hits) {
      try {
        const query = { owner, repo, issue_number: number };
        const { data } = await this.client.request('GET /repos/{owner}/{repo}/issues/{issue_number}', query);
        if (data.html_url === url) found.push(data);
      } catch (error) {
        if (statusOf(error) !== 404 && statusOf(error) !== 410) throw error;
      }
    }
    return found;
  }

  /** Each once, from the oldest. */
  private async ours(listed: Listed[], { isMarked }: Signs): Promise<Issue[]> {
    const marked = [...new Map(listed.map((one) => [one.number, one])).values()].filter(
      ({ pull_request, body }) => !pull_request && isMarked(body ?? ''),
    );
    const isOurs = await Promise.all(marked.map((one) => this.isOurs(one)));
    return marked
      .filter((_, at) => isOurs[at])
      .map(issueOf)
      .sort(byNumber);
  }

  /** Anyone can paste a marker into an issue and close it, which must silence nothing. */
  private async isOurs({ user, labels = [], author_association: standing }: Listed): Promise<boolean> {
    const isLabelled = labels.some((label) => (typeof label === 'string' ? label : label.name) === LABEL);
    if (isLabelled || user?.type === 'Bot' || INSIDERS.includes(standing ?? '')) return true;
    const login = await this.login();
    return login === undefined || login === user?.login;
  }

  private async asking<Value>(ask: (repository: { owner: string; repo: string }) => Promise<Value>): Promise<Value> {
    try {
      return await ask({ owner: this.target.owner, repo: this.target.repo });
    } catch (error) {
      throw explained(error, this.target, 'issues: write');
    }
  }
}

function has(issues: { number: number }[], { number }: Issue): boolean {
  return issues.some((one) => one.number === number);
}

function byNumber(a: Issue, b: Issue): number {
  return a.number - b.number;
}

function issueOf({ number, html_url: url, title, body, state, state_reason: reason }: Listed): Issue {
  const isDeclined = reason === 'not_planned' || reason === 'duplicate';
  return {
    number,
    url,
    title,
    body: body ?? '',
    state: state === 'open' ? 'open' : isDeclined ? 'declined' : 'closed',
  };
}
