import { consolidationChecks } from '../../../../features/memory/index.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { type FixFlags, fix } from '../fix.ts';

export function consolidate(
  invocation: Invocation,
  { session = false, ...flags }: FixFlags & { session?: boolean },
): Promise<Outcome> {
  const command = ['reflections', 'consolidate', ...(session ? ['--session'] : [])];
  return fix(invocation, { ...flags, command, checks: consolidationChecks(session) });
}
