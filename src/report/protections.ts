import { shown } from '../core/apply/step.ts';
import { nameOf } from '../core/paths.ts';
import type { Plan } from '../core/plan/plan.ts';
import type { Paint } from './paint.ts';
import { printable } from './printable.ts';

/** For a preview that shows no diff: what the plan does so that private files stay private. */
export function protectionLines({ operations }: Plan, paint: Paint): string[] {
  const lines = operations.flatMap((operation) => {
    if (operation.op === 'chmod') return `chmod ${operation.mode.toString(8)} ${shown(operation)}, to keep it private`;
    const isRule = nameOf(operation.path) === '.gitignore';
    return isRule ? `${operation.op} ${shown(operation)}, to keep ignored files ignored` : [];
  });
  return lines.map((line) => paint('dim', printable(line)));
}
