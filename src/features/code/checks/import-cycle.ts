import type { Check } from '../../../core/check.ts';

export const importCycle: Check = {
  id: 'import-cycle',
  category: 'fitness',
  summary: 'Modules import each other in a circle.',
  explanation: `Reads JavaScript, TypeScript, Python and Go. Modules that all reach each other get one finding, which shows their shortest cycle.

- **warning**: the cycle is there when the modules load.
- **info**: it closes only through imports of types, or imports inside functions.

After \`harness-gc trust\`, the project's own dependency-cruiser answers for JavaScript and TypeScript, if it has a rule against cycles. There is no fix.`,
  needs: [],

  async find(context) {
    const { importCycles } = await import('../fitness/cycles.ts');
    const { handedOver } = await import('../project-tools/handover.ts');
    const { cruiserFindings } = await import('../project-tools/cruiser.ts');
    return handedOver(
      context,
      importCycles,
      'depcruise',
      async (tool) => (await cruiserFindings(context)(tool)).cycles,
    );
  },
};
