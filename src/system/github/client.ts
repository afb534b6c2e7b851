import { setTimeout } from 'node:timers/promises';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { messageOf, UserError } from '../../core/errors.ts';
import { fetchByProxy, proxyHint } from '../proxy.ts';
import type { Target } from './target.ts';

const RETRIES = 3;
const LONGEST_WAIT_SECONDS = 300;
/** How long a request that seemed to fail may take to show in a list. */
const SETTLING_MS = 2000;

export type Client = Octokit & ReturnType<typeof paginateRest>;

export function connect({ api }: Pick<Target, 'api'>, token: string | undefined, seconds: number): Client {
  const mayWait = (after: number, _request: unknown, _client: unknown, tries: number): boolean =>
    tries < RETRIES && after <= LONGEST_WAIT_SECONDS;
  const silent = (): void => undefined;
  return new (Octokit.plugin(paginateRest, retry, throttling))({
    auth: token,
    baseUrl: api,
    userAgent: 'harness-gc',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { fetch: (url: string, init: RequestInit) => fetchWhole(url, init, seconds) },
    retry: { doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    // Writes stay one second apart, as GitHub asks. The throttling plugin would hold new issues three seconds apart.
    throttle: { onRateLimit: mayWait, onSecondaryRateLimit: mayWait, ...{ triggersNotification: () => false } },
  });
}

/** Octokit takes a reply that breaks off for an empty one, and an empty list of issues would have them all filed again. */
async function fetchWhole(url: string, init: RequestInit, seconds: number): Promise<Response> {
  const response = await fetchByProxy(url, { ...init, signal: AbortSignal.timeout(seconds * 1000) });
  const text = await response.clone().text();
  if (response.ok && response.status !== 204) JSON.parse(text);
  return response;
}

/** A request that failed may have worked all the same, so it is repeated only if `find` does not see what it made. */
export async function createOnce<Made>(
  create: (request: { retries: 0 }) => Promise<Made>,
  find: () => Promise<Made | undefined>,
): Promise<Made> {
  for (let tries = 1; ; tries++) {
    try {
      return await create({ retries: 0 });
    } catch (error) {
      if ((statusOf(error) ?? 0) < 500) throw error;
      await setTimeout(SETTLING_MS * tries);
      const made = await find();
      if (made !== undefined) return made;
      if (tries === RETRIES) throw error;
    }
  }
}

/** 500 also stands for no reply at all. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'status' in error && typeof error.status === 'number' ? error.status : undefined;
}

export function saidBy(error: unknown): string {
  return messageOf(error)
    .replace(/ - https?:\S+$/, '')
    .replace(/\s+/g, ' ')
    .slice(0, 200);
}

/** `permission` is what a workflow has to grant. */
export function explained(error: unknown, { owner, repo, host }: Target, permission: string): unknown {
  const status = statusOf(error);
  if (status === undefined) return error;
  const said = saidBy(error);
  const hasReply = error instanceof Object && Reflect.get(error, 'response') !== undefined;
  const hints: Record<number, string | undefined> = {
    401: 'The token is wrong or has expired.',
    403: `The token needs the permission "${permission}".`,
    404: 'Check the name, which GH_REPO can set, and that the token may see that repository.',
    410: "Turn issues on in the repository's settings.",
    500: hasReply ? undefined : proxyHint(),
  };
  const hint = /rate limit/i.test(said)
    ? 'Run it again when the limit has been reset.'
    : (hints[status] ?? 'Run it again later. Nothing will be filed twice.');
  return new UserError(`A request for ${owner}/${repo} to ${host} failed: ${said || status}.`, {
    code: 'github-failed',
    hint,
    cause: error,
  });
}
