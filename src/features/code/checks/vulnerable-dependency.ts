import type { Check } from '../../../core/check.ts';

export const vulnerableDependency: Check = {
  id: 'vulnerable-dependency',
  category: 'dependency',
  summary: 'A locked dependency has a known vulnerability.',
  explanation: `Gives a copy of each lock file to \`osv-scanner\`, or to \`npm audit\` where that is not installed. Both use the network. If \`OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY\` is set, \`osv-scanner\` uses the database there and stays offline.

- **error**: the package is malicious, or an advisory is rated high or critical.
- **warning**: any other vulnerability.
- **info**: a notice that names no vulnerability, such as that the package is unmaintained.

A scanner that cannot reach its data fails the check. There is no fix.`,
  needs: [],

  async find(context) {
    const { vulnerableDependencies } = await import('../dependencies/vulnerable.ts');
    const { networkOutcome } = await import('../dependencies/outcome.ts');
    return networkOutcome(context, vulnerableDependencies);
  },
};
