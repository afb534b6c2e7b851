import type { Check } from '../../../core/check.ts';
import { contradictions } from '../notes/contradictions.ts';
import { memoryOutcome } from '../notes/outcome.ts';

export const contradictedMemory: Check = {
  id: 'contradicted-memory',
  category: 'memory',
  summary: 'An agent is told two things that cannot both hold.',
  explanation: `Reads the same files as \`duplicate-memory\`, and holds open reflections against \`AGENTS.md\` and \`CLAUDE.md\`. It understands plain English sentences only: an order against its ban ("use X", "never use X"), and two values for one setting.

- **warning**: both hold in the same place. The finding quotes both.
- **info**: they stand in different sections, and each may hold only in its own.

A sentence with a condition is passed over, and so is an exception such as "never use X in tests".

There is no fix: a contradiction is always left to a person.`,
  needs: [],

  async find(context) {
    return memoryOutcome(context, await contradictions(context, false));
  },
};
