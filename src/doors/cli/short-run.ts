const FLAGS = [
  // Most commands end before optimised code could pay for itself.
  '--interrupt-budget=700000',
  // This polishes the code for a pattern's first run, which is replaced at its second. A check has some 700 patterns.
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
}
