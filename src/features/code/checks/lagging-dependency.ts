import type { Check } from '../../../core/check.ts';

export const laggingDependency: Check = {
  id: 'lagging-dependency',
  category: 'dependency',
  summary: 'A direct dependency is major versions behind, or all together are too many years behind.',
  explanation: `Asks the configured npm registry and PyPI's JSON API. The version in use is the locked one, or else the newest that the range allows. A libyear is a year between the release in use and the latest one.

- **warning**: more than one major version behind (\`thresholds.majorsBehind\`), or over 20 libyears in all (\`thresholds.libyears\`).
- **info**: one major version behind.

A registry that stalls, refuses or lacks a package fails the check. There is no fix.`,
  needs: [],

  async find(context) {
    const { laggingDependencies } = await import('../dependencies/lagging.ts');
    const { networkOutcome } = await import('../dependencies/outcome.ts');
    return networkOutcome(context, laggingDependencies);
  },
};
