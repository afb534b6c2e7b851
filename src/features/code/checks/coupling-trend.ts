import type { Check } from '../../../core/check.ts';

export const couplingTrend: Check = {
  id: 'coupling-trend',
  category: 'fitness',
  summary: 'A module depends on more and more of the project.',
  explanation: `Instability is a module's imports of others, divided by all imports across its border. A module is a folder with at most 40% of the source files. It is measured now and at up to six earlier commits, a month apart or spread over a shorter history. The evidence names the commits behind the largest jump.

- **warning**: it rose by over 0.05 within the last four snapshots, or in three steps, and the module has more imports than before.
- **info**: such a rise lies further back.

There is no fix.`,
  needs: ['history'],

  async find(context) {
    const { couplingTrend: find } = await import('../fitness/coupling-trend.ts');
    return find(context);
  },
};
