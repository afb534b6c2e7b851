// What `check` printed is kept under the very words of its command line, so it is found without the parser.

import { errnoOf } from '../../core/errors.ts';
import { answerNamed, entryName } from '../../engine/kept/entries.ts';
import { plain } from '../../report/paint.ts';
import { printOnce } from '../stdio.ts';
import { EXIT } from './exit-codes.ts';
import { columnsFor, painterFor } from './output.ts';

export interface Printed {
  status: keyof typeof EXIT;
  output: string;
}

/** The commands that a report suggests depend on where the shell stands. */
export function keyOfLine(file?: string): unknown[] {
  return ['cli', process.argv.slice(2), process.cwd(), columnsFor(file), painterFor(file) === plain];
}

export function nameOfLine(): string | undefined {
  return entryName(keyOfLine());
}

/** The exit code. Undefined if the command has to run, which also explains whatever has failed here. */
export async function printKeptOutput(): Promise<number | undefined> {
  let kept: Printed | undefined;
  try {
    kept = await answerNamed<Printed>(nameOfLine(), process.env);
    if (kept) await printOnce(kept.output);
  } catch (error) {
    // A reader such as `head` has seen enough.
    if (errnoOf(error) !== 'EPIPE') return undefined;
  }
  return kept && EXIT[kept.status];
}
