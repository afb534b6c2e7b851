/** A word as a shell has to be given it. */
export function shellWord(word: string): string {
  if (/^[\w./,:@+=-]+$/.test(word)) return word;
  // Only double quotes mean the same to cmd.exe, PowerShell and Git Bash.
  if (process.platform === 'win32' && !/["$`%!]|\\(?:\\|$)/.test(word)) return `"${word}"`;
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
