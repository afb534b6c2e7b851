import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';

export const assessmentGap: Check = {
  id: 'assessment-gap',
  category: 'learning',
  summary: 'The newest assessment names a gap that nothing covers.',
  explanation: `Reads \`## Gaps\` in the newest \`assessments/DATE-assessment.md\`.

- **warning**: no live constraint, GC rule or entry of \`AGENTS.md\` has most of the gap's terms. Gaps that an earlier assessment also had come first.

There is no fix.`,
  needs: [],

  async find(context) {
    const { assessmentGaps } = await import('../learning/assessment-gaps.ts');
    return outcomeInScope(context, await assessmentGaps(context), 'no assessments');
  },
};
