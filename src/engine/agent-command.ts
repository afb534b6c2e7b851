import { resolve } from 'node:path';
import { statsIfAny } from '../core/stats.ts';
import { shellWord } from '../core/text/shell-word.ts';
import { commandsIn } from '../formats/shell.ts';

/** The user's command names its files from where they stand, and will run in a copy of the project. */
export function withAbsolutePaths(line: string, cwd: string): string {
  const isFile = (word: string): boolean => /[/.]/.test(word) && statsIfAny(resolve(cwd, word))?.isFile() === true;
  const words = commandsIn(line).flatMap((command) => command.words.filter(({ value }) => isFile(value)));
  return words.reduceRight((text, { value, start, end }) => {
    const quotes = /["']/.test(line[start - 1] ?? '') ? 1 : 0;
    return text.slice(0, start - quotes) + shellWord(resolve(cwd, value)) + text.slice(end + quotes);
  }, line);
}
