// The last line of a command that writes: what it did and the way back, or what it would do and the way there.

import { plain } from '../../report/paint.ts';
import { printable } from '../../report/printable.ts';
import { commandLine, flagWords } from './command-line.ts';

interface Done {
  summary: string;
  runId: string | undefined;
  /** What `undo` takes back, if that is less than the whole run. */
  undoable?: string | false;
}

interface Previewed {
  outlook: string;
  /** The command that applies it. */
  next: string;
  /** A rule's own command has written files. */
  hasSideEffects?: boolean;
}

export function doneLine(cwd: string, { summary, runId, undoable = 'it' }: Done, paint = plain): string {
  const done = `${paint('green', printable(summary))} (run ${runId}).`;
  return undoable ? `${done} To take ${undoable} back: ${paint('cyan', printable(commandLine(cwd, 'undo')))}` : done;
}

export function previewLine({ outlook, next, hasSideEffects }: Previewed, paint = plain): string {
  return `${printable(outlook)}. Nothing ${hasSideEffects ? 'else ' : ''}was changed. To apply: ${paint('cyan', printable(next))}`;
}

export function applyCommand(cwd: string, file: string, user: boolean | undefined): string {
  return commandLine(cwd, 'apply', file, ...flagWords({ user }));
}
