import type { Severity } from '../../core/finding.ts';

export interface Verdict {
  severity: Severity;
  /** Why it is only `info`. */
  doubt?: string;
}

export function doubt(reason: string): Verdict {
  return { severity: 'info', doubt: reason };
}
