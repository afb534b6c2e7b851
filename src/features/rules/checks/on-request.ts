import type { LazyCheck } from '../../../core/check.ts';

/** These run only when asked for, so a bare `check` does not load them. */
export const SCHEDULE_CHECKS: LazyCheck[] = [
  { id: 'overdue', category: 'schedule', load: async () => (await import('./overdue.ts')).overdue },
  { id: 'old-snapshot', category: 'schedule', load: async () => (await import('./old-snapshot.ts')).oldSnapshot },
  {
    id: 'outdated-derivative',
    category: 'schedule',
    load: async () => (await import('./outdated-derivative.ts')).outdatedDerivative,
  },
];
