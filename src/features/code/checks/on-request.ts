import type { LazyCheck } from '../../../core/check.ts';

/** These run only when asked for, so a bare `check` does not load them. */
export const CODE_CHECKS: LazyCheck[] = [
  { id: 'naming-drift', category: 'convention', load: async () => (await import('./naming-drift.ts')).namingDrift },
  { id: 'style-drift', category: 'convention', load: async () => (await import('./style-drift.ts')).styleDrift },
  { id: 'orphaned-file', category: 'dead-code', load: async () => (await import('./orphaned-file.ts')).orphanedFile },
  { id: 'unused-export', category: 'dead-code', load: async () => (await import('./unused-export.ts')).unusedExport },
  {
    id: 'vulnerable-dependency',
    category: 'dependency',
    load: async () => (await import('./vulnerable-dependency.ts')).vulnerableDependency,
  },
  {
    id: 'lagging-dependency',
    category: 'dependency',
    load: async () => (await import('./lagging-dependency.ts')).laggingDependency,
  },
  {
    id: 'layer-violation',
    category: 'fitness',
    load: async () => (await import('./layer-violation.ts')).layerViolation,
  },
  { id: 'import-cycle', category: 'fitness', load: async () => (await import('./import-cycle.ts')).importCycle },
  { id: 'coupling-trend', category: 'fitness', load: async () => (await import('./coupling-trend.ts')).couplingTrend },
  { id: 'fan-out', category: 'fitness', load: async () => (await import('./fan-out.ts')).fanOut },
  { id: 'hotspot', category: 'fitness', load: async () => (await import('./hotspot.ts')).hotspot },
  { id: 'large-file', category: 'fitness', load: async () => (await import('./large-file.ts')).largeFile },
];
