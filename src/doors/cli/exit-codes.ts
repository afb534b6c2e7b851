import { Refusal } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';

export const EXIT = {
  done: 0,
  /** Findings at the `--fail-on` level, or an audit chain that does not verify. */
  findings: 1,
  /** Could not run, or a check failed. */
  failed: 2,
  /** Nothing changed. */
  refused: 3,
} as const;

const FAILING = { error: ['error'], warning: ['error', 'warning'], never: [] };
export type FailOn = keyof typeof FAILING;

export function failsAt(level: FailOn, findings: Finding[]): boolean {
  const failing: string[] = FAILING[level];
  return findings.some(({ severity }) => failing.includes(severity));
}

export function exitCodeOf(error: unknown): number {
  return error instanceof Refusal ? EXIT.refused : EXIT.failed;
}
