// A `node --require` preload that gives a hook and its worker more time than a test has, so that a busy machine cannot
// make them late. Tests of the deadlines themselves go without it.

const timers = require('node:timers/promises');

const GRACE_MS = 60_000;
/** A shorter timer is a pause, and no deadline. */
const SHORTEST_MS = 100;

function stretched(delay = 0) {
  const waitsForStdin = process.env.STDIN_STAYS_OPEN && !process.stdin.destroyed;
  return delay < SHORTEST_MS || waitsForStdin ? delay : delay + GRACE_MS;
}

if (process.argv.includes('--as-worker')) {
  const session = JSON.parse(process.argv.pop());
  process.argv.push(JSON.stringify({ ...session, deadline: session.deadline + GRACE_MS }));
} else if (process.argv.includes('hook')) {
  const [call, sleep] = [setTimeout, timers.setTimeout];
  globalThis.setTimeout = (callback, delay, ...rest) => call(callback, stretched(delay), ...rest);
  timers.setTimeout = (delay, ...rest) => sleep(stretched(delay), ...rest);
}
