import type { Check } from '../../../core/check.ts';
import { hasLog, WITHOUT_LOG } from '../reflections/places.ts';

export const promotedReflection: Check = {
  id: 'promoted-reflection',
  category: 'memory',
  summary: 'A reflection was promoted, and is still in the active log.',
  explanation: `An entry's Promoted line says where its lesson went, such as a section of \`AGENTS.md\`. It verifies if the lesson is there now.

- **warning**: the line verifies, so the entry can be archived; or it does not, and the finding says why.

Archiving a verified entry is a safe fix. \`harness-gc reflections archive\` does just that.`,
  needs: [],

  async find(context) {
    return hasLog(context) ? (await import('../reflections/promoted.ts')).promotedOutcome(context) : WITHOUT_LOG;
  },
};
