/**
 * For a command that may hold a record of each of 200,000 files to its end. V8 would let the heap grow to four times
 * what is in use before it collects.
 */
export async function tuneForLargeRun(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--heap-growing-percent=10');
}
