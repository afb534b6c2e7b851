import type { Check } from '../../../core/check.ts';

export const styleDrift: Check = {
  id: 'style-drift',
  category: 'convention',
  summary: "The project's own formatter would change a file.",
  explanation: `Runs Prettier, Biome, Ruff, Black, gofmt or rustfmt in check mode, where the project is set up for it and you have run \`harness-gc trust\`. If that finds anything, the formatter runs on a copy of the project, and the difference is the fix.

- **warning**: the formatter changes the file. Generated and vendored files are left alone.

The fix is safe.`,
  needs: [],

  async find(context) {
    const { styleDrift: find } = await import('../convention/style.ts');
    return find(context);
  },
};
