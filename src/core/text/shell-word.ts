/** A word as a shell has to be given it. */
export function shellWord(word: string): string {
  return /^[\w./,:@+=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
