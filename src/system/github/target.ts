import { dirname } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { Git } from '../git/git.ts';
import { findProgram, foldersOnPath } from '../machine.ts';
import { runProgram } from '../programs/run.ts';

const PUBLIC_HOST = 'github.com';
const NAME = /^(?:([\w.-]+(?::\d+)?)\/)?([\w.-]+)\/([\w.-]+)$/;
const REMOTE =
  /^(?:(https?|ssh|git):\/\/)?(?:[^/]*@)?([\w.-]{2,}(?::\d+(?=\/))?)[:/]\/?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;

/** Spread over an environment, this takes out every variable that holds a token. */
export const NO_TOKENS = {
  GH_TOKEN: undefined,
  GITHUB_TOKEN: undefined,
  GH_ENTERPRISE_TOKEN: undefined,
  GITHUB_ENTERPRISE_TOKEN: undefined,
};

/** A repository on GitHub. */
export interface Target {
  owner: string;
  repo: string;
  /** With its port, if it has one. */
  host: string;
  api: string;
  /** The address of its page. */
  web: string;
}

/** `GH_REPO`, else the clone's remote, else the repository of the workflow. */
export async function findTarget(root: string, env: NodeJS.ProcessEnv): Promise<Target | undefined> {
  const {
    owner,
    repo,
    host: own,
  } = chosenIn(env) ?? (await fromRemote(root, env)) ?? fromName(env.GITHUB_REPOSITORY) ?? {};
  if (!owner || !repo) return undefined;
  const { host, api, web } = serverOf(env, own);
  return { owner, repo, host, api, web: `${web}/${owner}/${repo}` };
}

/** The GitHub that the environment names, else the one of a remote, else the public one. */
export function serverOf(env: NodeJS.ProcessEnv, own?: string): Pick<Target, 'host' | 'api' | 'web'> {
  const server = (env.GITHUB_SERVER_URL || `https://${own ?? (env.GH_HOST || PUBLIC_HOST)}`).replace(/\/+$/, '');
  const host = server.replace(/^\w+:\/\//, '');
  const api = env.GITHUB_API_URL || (isCloud(host) ? `https://api.${host}` : `${server}/api/v3`);
  return { host, api: api.replace(/\/+$/, ''), web: server };
}

function isCloud(host: string): boolean {
  return host === PUBLIC_HOST || host.endsWith('.ghe.com');
}

/** A misspelt value is refused: ignoring it would file issues in another repository than the one that was meant. */
function chosenIn(env: NodeJS.ProcessEnv): Partial<Target> | undefined {
  const text = env.GH_REPO?.trim();
  if (!text) return undefined;
  const chosen = fromName(text) ?? fromUrl(text);
  if (chosen) return chosen;
  // The text is not repeated, since a URL may hold a password.
  throw new UserError('GH_REPO does not name a repository.', {
    code: 'no-github-repository',
    hint: 'Write it as OWNER/NAME, HOST/OWNER/NAME or the URL of the repository, or unset it.',
  });
}

function fromName(text = ''): Partial<Target> | undefined {
  const [, host, owner, repo] = NAME.exec(text) ?? [];
  return owner ? { host, owner, repo } : undefined;
}

async function fromRemote(root: string, env: NodeJS.ProcessEnv): Promise<Partial<Target> | undefined> {
  const lines = (await new Git(root, env).run(['config', '--get-regexp', '^remote\\..*\\.url$'])).stdout
    .toString()
    .split('\n');
  const url = (lines.find((line) => line.startsWith('remote.origin.url ')) ?? lines[0])?.replace(/^\S+ /, '') ?? '';
  return fromUrl(url);
}

export function fromUrl(url: string): Partial<Target> | undefined {
  const [, scheme, address = '', owner, repo] = (url.includes(':') && REMOTE.exec(url)) || [];
  const host = (scheme?.startsWith('http') ? address : address.replace(/:\d+$/, '')).toLowerCase();
  // People give SSH an alias for each of their accounts.
  return owner
    ? { owner, repo, host: /^(?:(?:ssh|www)\.)?github(?:\.com)?(?:-[\w-]+)?$/.test(host) ? PUBLIC_HOST : host }
    : undefined;
}

export function noTarget(): UserError {
  return new UserError('This project has no remote on GitHub.', {
    code: 'no-github-repository',
    hint: 'Set GH_REPO to OWNER/NAME.',
  });
}

/** A token for github.com never goes to a host that only a remote names: that may be anybody's server. */
export async function findToken({ host }: Pick<Target, 'host'>, env: NodeJS.ProcessEnv): Promise<string> {
  const isNamed = host === PUBLIC_HOST || host === env.GH_HOST || Boolean(env.GITHUB_API_URL || env.GITHUB_SERVER_URL);
  // In the order of `gh`.
  const enterprise = isCloud(host) ? undefined : env.GH_ENTERPRISE_TOKEN || env.GITHUB_ENTERPRISE_TOKEN;
  const token = (isNamed && (enterprise || env.GH_TOKEN || env.GITHUB_TOKEN)) || (await tokenOfGh(host, env));
  if (token) return token.trim();
  throw new UserError(`There is no token for ${host}.`, {
    code: 'no-github-token',
    hint: isNamed
      ? 'Set GITHUB_TOKEN, or run `gh auth login`.'
      : `If it is a GitHub Enterprise host, set GH_HOST=${host} and GITHUB_TOKEN, or run \`gh auth login\`.`,
  });
}

/** Public repositories can be read without one. */
export function tokenIfAny(server: Pick<Target, 'host'>, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return findToken(server, env).catch(() => undefined);
}

async function tokenOfGh(host: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const gh = findProgram('gh', foldersOnPath(env), env);
  if (gh === undefined) return undefined;
  const launch = {
    cwd: dirname(process.execPath),
    // `gh` would answer with the token in one of these variables, even for a host that it has no login for.
    env: { ...env, ...NO_TOKENS },
    seconds: 30,
  };
  const { status, stdout } = await runProgram(gh, ['auth', 'token', '--hostname', host], launch);
  return status === 0 ? stdout.trim() : undefined;
}
