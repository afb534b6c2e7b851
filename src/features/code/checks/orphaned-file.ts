import type { Check } from '../../../core/check.ts';

export const orphanedFile: Check = {
  id: 'orphaned-file',
  category: 'dead-code',
  summary: 'Nothing imports or mentions a source file.',
  explanation: `Reads JavaScript, TypeScript, Python and Go. A file is alive if something imports it, a manifest names it, it is a test, a program or configuration, a framework loads it by its place, a computed import may load it, or any other file mentions it. In Go, only \`internal\` packages are judged.

- **warning**: none of that holds.
- **info**: hardly anything in its folder is imported, it offers nothing to import, or it has \`__all__\`.

After \`harness-gc trust\`, the project's own knip answers for JavaScript and TypeScript. There is no fix.`,
  needs: [],

  async find(context) {
    const { orphanedFiles } = await import('../dead-code/orphans.ts');
    const { handedOver } = await import('../project-tools/handover.ts');
    const { knipFindings } = await import('../project-tools/knip.ts');
    return handedOver(context, orphanedFiles, 'knip', async (tool) => (await knipFindings(context)(tool)).files);
  },
};
