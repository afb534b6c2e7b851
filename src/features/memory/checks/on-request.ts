import type { LazyCheck } from '../../../core/check.ts';

/** These run only when asked for, so a bare `check` does not load them. */
export const LEARNING_CHECKS: LazyCheck[] = [
  {
    id: 'recurring-surprise',
    category: 'learning',
    load: async () => (await import('./recurring-surprise.ts')).recurringSurprise,
  },
  { id: 'assessment-gap', category: 'learning', load: async () => (await import('./assessment-gap.ts')).assessmentGap },
];
