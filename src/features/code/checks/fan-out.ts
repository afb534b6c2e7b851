import type { Check } from '../../../core/check.ts';

export const fanOut: Check = {
  id: 'fan-out',
  category: 'fitness',
  summary: 'A file depends on many modules, or many depend on a file that changes often.',
  explanation: `Reads JavaScript, TypeScript, Python and Go, without tests.

- **warning**: it imports over 10 modules of the project (\`thresholds.fanOut\`), apart from types and what it only hands on.
- **warning**: over 10 modules import it (\`thresholds.fanIn\`), and it changes as often as a hotspot.

There is no fix.`,
  needs: [],

  async find(context) {
    const { graphOutcome } = await import('../graph/outcome.ts');
    const { fanOuts } = await import('../fitness/fan-out.ts');
    return graphOutcome(context, fanOuts);
  },
};
