import { errnoOf, messageOf, UserError } from '../../core/errors.ts';
import { coloured, type Paint, plain } from '../../report/paint.ts';
import { printsToFileOrPipe, write } from '../stdio.ts';

/** Writes a result to the file, or else to stdout. */
export async function deliver(text: string, file?: string): Promise<void> {
  try {
    if (file === undefined) await write(process.stdout, text);
    else (await import('./report-file.ts')).writeReport(file, text);
  } catch (error) {
    if (error instanceof UserError) throw error;
    // A reader such as `head` has seen enough, which changes nothing about the result.
    if (errnoOf(error) !== 'EPIPE') throw unwritable(file ?? 'stdout', messageOf(error));
  }
}

/** Writes to stderr. If that fails, there is nowhere left to say so. */
export async function warn(text: string): Promise<void> {
  await write(process.stderr, text).catch(() => undefined);
}

export function unwritable(
  path: string,
  reason: string,
  hint = 'Name a file that can be written with --output.',
): UserError {
  return new UserError(`Cannot write to ${path}: ${reason}.`, {
    code: 'output-unwritable',
    hint,
  });
}

/** Undefined unless the result goes to a terminal. */
export function columnsFor(file: string | undefined): number | undefined {
  return (file === undefined && !printsToFileOrPipe() && process.stdout.columns) || undefined;
}

export function painterFor(file: string | undefined, stream?: NodeJS.WriteStream): Paint {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (file !== undefined) return plain;
  if (FORCE_COLOR !== undefined) return ['0', 'false'].includes(FORCE_COLOR) ? plain : coloured;
  const isTerminal = stream ? stream.isTTY : !printsToFileOrPipe() && process.stdout.isTTY;
  return isTerminal && !NO_COLOR && TERM !== 'dumb' ? coloured : plain;
}
