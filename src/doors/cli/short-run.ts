const FLAGS = [
  // Most commands end before optimised code could pay for itself.
  '--interrupt-budget=700000',
  // A check has some 700 patterns, and most run so seldom that compiling them costs more than matching.
  '--regexp-tier-up-ticks=100',
  '--no-regexp-peephole-optimization',
];

/**
 * Saves Node 20 a quarter of a check's processor time. Later versions keep compiled code from one run to the next,
 * which saves more, and a changed flag would make them refuse it.
 *
 * Call it once Node's own modules are loaded: their stored bytecode is refused too.
 */
export async function tuneForShortRun(): Promise<void> {
  if (!process.versions.v8.startsWith('11.')) return;
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString(FLAGS.join(' '));
  // All is done and written by then. Left alone, Node would free its heap piece by piece.
  process.once('beforeExit', () => process.exit());
}
