import { setTimeout } from 'node:timers/promises';
import { beforeEach } from 'vitest';
import { connectFeatures } from '../../src/doors/extensions.ts';

// Tests that call the engine in process are a door too.
connectFeatures();

/** Longer than a test may take. */
const MARGIN_MS = 125_000;

// What is due, and what the cache may answer, changes at midnight. So no test runs across it, by UTC or by local time.
beforeEach(async () => {
  const midnight = Math.min(new Date().setUTCHours(24, 0, 0, 0), new Date().setHours(24, 0, 0, 0));
  if (midnight - Date.now() < MARGIN_MS) await setTimeout(midnight - Date.now() + 1000);
}, 2 * MARGIN_MS);
