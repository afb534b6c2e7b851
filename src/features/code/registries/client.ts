import { setTimeout as sleep } from 'node:timers/promises';
import { errnoOf, messageOf, UserError } from '../../../core/errors.ts';
import { jsonOrUndefined } from '../../../core/text/lenient.ts';
import { fetchByProxy, proxyHint } from '../../../system/proxy.ts';
import type { Address } from './addresses.ts';

const AT_ONCE = 8;
const MOST_TRIES = 3;
const MOST_PAGES = 100;
const MOST_BYTES = 200 * 1024 * 1024;

/** Reads JSON from registries, a few requests at a time. */
export class RegistryClient {
  private readonly seconds: number;
  private readonly waiting: (() => void)[] = [];
  private running = 0;
  /** A host that stalls or is down is not asked again for each of 300 packages. */
  private readonly outages = new Map<string, UserError>();

  constructor(seconds: number) {
    this.seconds = seconds;
  }

  /** The body of each page. */
  async pagesAt({ url, authorization }: Address): Promise<unknown[]> {
    if (this.running >= AT_ONCE) await new Promise<void>((resolve) => this.waiting.push(resolve));
    else this.running++;
    try {
      const pages: unknown[] = [];
      for (let next: URL | undefined = url; next; ) {
        if (pages.length === MOST_PAGES || next.origin !== url.origin)
          throw failure(url, 'links to more pages than can be followed');
        const { body, link } = await this.get(next, authorization);
        pages.push(body);
        const target: string | undefined = /<([^>]*)>\s*;\s*rel="?next\b/.exec(link)?.[1];
        next = target !== undefined && URL.canParse(target, next.href) ? new URL(target, next) : undefined;
      }
      return pages;
    } finally {
      const wake = this.waiting.shift();
      if (wake) wake();
      else this.running--;
    }
  }

  private async get(url: URL, authorization: string | undefined): Promise<{ body: unknown; link: string }> {
    for (let tries = 1; ; tries++) {
      const outage = this.outages.get(url.origin);
      if (outage) throw outage;
      const { status, headers, text } = await this.request(url, authorization);
      if (status === 200) return { body: parseBody(url, text), link: headers.get('link') ?? '' };
      if (status === 404)
        throw new UserError(`${url.origin} does not have it.`, {
          code: 'unknown-package',
          hint: 'Name its registry in .npmrc, or add it to "ignore" in harness-gc.json.',
        });
      if (status !== 429 && status < 500)
        throw failure(
          url,
          `refused with HTTP ${status}`,
          "Check the credentials. Variables in a project's .npmrc are read only with --trust.",
        );
      const wait = Number(headers.get('retry-after')) || tries / 4;
      if (tries === MOST_TRIES || wait > this.seconds) throw this.down(url, `answered HTTP ${status}`);
      await sleep(wait * 1000);
    }
  }

  private async request(
    url: URL,
    authorization: string | undefined,
  ): Promise<{ status: number; headers: Headers; text: string }> {
    const signal = AbortSignal.timeout(this.seconds * 1000);
    try {
      const response = await fetchByProxy(url, {
        signal,
        headers: { accept: 'application/json', ...(authorization && { authorization }) },
      });
      const chunks: Uint8Array[] = [];
      let bytes = 0;
      for await (const chunk of response.body ?? []) {
        bytes += chunk.length;
        if (bytes > MOST_BYTES) throw new Error('the answer has over 200 MB');
        chunks.push(chunk);
      }
      return { status: response.status, headers: response.headers, text: Buffer.concat(chunks).toString() };
    } catch (error) {
      if (signal.aborted)
        throw this.down(
          url,
          `did not answer in ${this.seconds} seconds`,
          proxyHint() ?? 'Try again, or raise "limits.networkSeconds" in harness-gc.json.',
        );
      const cause = error instanceof Error && error.cause ? error.cause : error;
      // The complaint about a malformed header would quote the credentials.
      throw this.down(
        url,
        `could not be reached: ${errnoOf(cause) ?? (cause instanceof TypeError ? 'the request is malformed' : messageOf(cause))}`,
        proxyHint(),
      );
    }
  }

  private down(url: URL, what: string, hint?: string): UserError {
    const outage = this.outages.get(url.origin) ?? failure(url, what, hint);
    this.outages.set(url.origin, outage);
    return outage;
  }
}

export function failure(
  { origin }: URL,
  what: string,
  hint = "Check the network and the registry's address.",
): UserError {
  return new UserError(`The registry ${origin} ${what}.`, { code: 'registry-failed', hint });
}

function parseBody(url: URL, text: string): unknown {
  const body = jsonOrUndefined(text);
  if (body === undefined) throw failure(url, 'answered with something other than JSON, such as a sign-in page');
  return body;
}
