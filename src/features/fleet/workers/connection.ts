import { setTimeout } from 'node:timers/promises';
import type * as BullMq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import manifest from '../../../../package.json' with { type: 'json' };
import { errnoOf, messageOf, UserError } from '../../../core/errors.ts';

/** Another version could judge differently, so each has a queue of its own. */
export const QUEUE_NAME = `harness-gc-${manifest.version}`;
const RECONNECT_MS = 500;
const FIRST_ANSWER_SECONDS = 20;

export interface Server {
  bullmq: typeof BullMq;
  /** Without its password. */
  name: string;
  /** It has answered once. From then on it reconnects for as long as it takes. */
  connect(options: RedisOptions): Promise<Redis>;
}

export async function serverAt(address: string): Promise<Server> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.hostname || !['redis:', 'rediss:'].includes(url.protocol)) {
    // The text is not repeated: where it is no URL, its password cannot be told from the rest.
    throw new UserError('The queue is not given as the URL of a Redis or Valkey server.', {
      code: 'usage',
      hint: 'Write it as redis://HOST:PORT, or with rediss:// for TLS. A password in it must be percent-encoded.',
    });
  }
  const name = `${url.protocol}//${url.host}`;
  const [bullmq, { Redis }] = await libraries();
  return {
    bullmq,
    name,
    async connect(options) {
      const client = new Redis(address, { ...options, lazyConnect: true, retryStrategy: () => RECONNECT_MS });
      let complaint: unknown;
      client.on('error', (error) => (complaint ??= error));
      try {
        await Promise.race([client.connect().then(() => client.ping()), noAnswer()]);
        return client;
      } catch (error) {
        client.disconnect();
        throw new UserError(
          `The queue at ${name} cannot be used: ${messageOf(complaint ?? error).replace(/\.$/, '') || errnoOf(complaint)}.`,
          {
            code: 'queue-unreachable',
            hint: 'Check the address and the password, and that the server is running.',
          },
        );
      }
    },
  };
}

/** A server can accept a connection and then say nothing. */
async function noAnswer(): Promise<never> {
  await setTimeout(FIRST_ANSWER_SECONDS * 1000, undefined, { ref: false });
  throw new Error(`it gave no answer in ${FIRST_ANSWER_SECONDS} seconds`);
}

async function libraries(): Promise<[typeof BullMq, { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (cause) {
    if (!errnoOf(cause)?.endsWith('MODULE_NOT_FOUND')) throw cause;
    throw new UserError('--queue needs the packages bullmq and ioredis, which are not installed.', {
      code: 'missing-library',
      hint: 'Install them beside harness-gc: npm install --global bullmq@6 ioredis@6',
    });
  }
}
