import type { Check } from '../../../core/check.ts';

export const unusedExport: Check = {
  id: 'unused-export',
  category: 'dead-code',
  summary: 'No other file uses an exported name.',
  explanation: `Reads JavaScript, TypeScript, Python and Go. A name is alive if any other file has it, in code or in text, if an entry point hands it on, if its module is imported whole, or if a comment marks it \`@public\`. In Python and Go, a name that its own file uses is alive too, and so is anything decorated or derived.

- **warning**: none of that holds.
- **info**: it is a type that its own file uses, perhaps in a signature.

After \`harness-gc trust\`, the project's own knip answers for JavaScript and TypeScript. There is no fix.`,
  needs: [],

  async find(context) {
    const { unusedExports } = await import('../dead-code/unused-exports.ts');
    const { handedOver } = await import('../project-tools/handover.ts');
    const { knipFindings } = await import('../project-tools/knip.ts');
    return handedOver(context, unusedExports, 'knip', async (tool) => (await knipFindings(context)(tool)).exports);
  },
};
