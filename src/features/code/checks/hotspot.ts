import type { Check } from '../../../core/check.ts';

export const hotspot: Check = {
  id: 'hotspot',
  category: 'fitness',
  summary: 'A complex file changes often.',
  explanation: `Reads any language, without tests. Churn is the number of commits in the 30 days up to the last one, apart from those that touch over 200 files. Complexity is one more than the number of branches in the file.

- **warning**: the ten highest products of the two, among files in the busiest quarter with at least three commits and a complexity over 10 (\`thresholds.complexity\`).
- **info**: the other such files.

There is no fix.`,
  needs: ['history'],

  async find(context) {
    const { hotspots } = await import('../fitness/hotspots.ts');
    return hotspots(context);
  },
};
