import type { Launch } from './run.ts';

/** The project, and the limits of what runs for its rules. */
export interface RunLimits extends Required<Pick<Launch, 'env' | 'seconds' | 'mostBytes'>> {
  root: string;
}

export const LIMIT_HINT =
  'Raise the limit with --timeout, or with "limits.commandSeconds" or "limits.commandOutputBytes" in harness-gc.json.';
