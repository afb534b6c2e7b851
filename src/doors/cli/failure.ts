import { resolve } from 'node:path';
import { errnoOf, messageOf, UserError } from '../../core/errors.ts';
import { printJson } from '../../report/json.ts';
import { printable } from '../../report/printable.ts';
import type { CommonFlags } from './invocation.ts';
import { deliver, painterFor, warn } from './output.ts';

interface Failure {
  code: string;
  message: string;
  hint: string;
}

export async function reportFailure(error: unknown, flags: CommonFlags, command: string | undefined): Promise<void> {
  const failure = describe(error);
  const isJson = flags.json || flags.format === 'json';
  const isBug = failure.code === 'internal-error';
  if (isJson) {
    const json = printJson({ ...(command === 'check' && { checks: [], findings: [] }), error: failure });
    const file = flags.output === undefined ? undefined : resolve(flags.C ?? '.', flags.output);
    await deliver(json, file)
      .catch(() => deliver(json))
      .catch(() => warn(json));
    if (file === undefined && !isBug) return;
  }
  const paint = painterFor(undefined, process.stderr);
  const label = paint('red', 'error:');
  const stack = isBug && error instanceof Error ? (error.stack ?? '').split('\n') : [];
  const details = [failure.hint, ...stack.filter((line) => /^\s+at /.test(line))].map(printable);
  await warn(`${[`${label} ${printable(failure.message)}`, ...details].join('\n')}\n`);
}

function describe(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof UserError) return { code: error.code, message, hint: error.hint };
  if (errnoOf(error) && error instanceof Error && 'syscall' in error) {
    return { code: 'system-error', message, hint: 'Check that the path exists, its permissions, and the free space.' };
  }
  return { code: 'internal-error', message, hint: 'This is a bug in harness-gc. Please report it with this output.' };
}
