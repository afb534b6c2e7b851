import { UserError } from '../../core/errors.ts';
import { connect, saidBy, statusOf } from './client.ts';
import { serverOf, tokenIfAny } from './target.ts';

const SECONDS = 60;

interface Listed {
  clone_url?: string;
  archived?: boolean;
  disabled?: boolean;
}

/** The addresses of an organisation's or a user's repositories. Nobody can mend an archived one, so those are only counted. */
export async function repositoriesOf(
  owner: string,
  env: NodeJS.ProcessEnv,
): Promise<{ urls: string[]; archived: number; hasToken: boolean }> {
  const server = serverOf(env);
  const token = await tokenIfAny(server, env);
  const client = connect(server, token, SECONDS);
  // In an order that a new repository does not shift.
  const query = { sort: 'created', direction: 'asc', per_page: 100 } as const;
  try {
    const all: Listed[] = await client.paginate('GET /orgs/{org}/repos', { org: owner, ...query }).catch((error) => {
      if (statusOf(error) !== 404) throw error;
      return client.paginate('GET /users/{username}/repos', { username: owner, ...query });
    });
    const live = all.filter(({ archived, disabled }) => !archived && !disabled);
    return {
      urls: live.flatMap(({ clone_url }) => clone_url ?? []).sort(),
      archived: all.length - live.length,
      hasToken: token !== undefined,
    };
  } catch (cause) {
    throw new UserError(`${server.host} did not list the repositories of ${owner}: ${saidBy(cause)}.`, {
      code: 'github-failed',
      hint: 'Check the name, and that GITHUB_TOKEN is valid and may see them.',
      cause,
    });
  }
}
