import type { Check } from '../../../core/check.ts';

export const largeFile: Check = {
  id: 'large-file',
  category: 'fitness',
  summary: 'A source file has too many lines.',
  explanation: `Reads any language. Generated and vendored files are left alone.

- **warning**: over 500 lines (\`thresholds.fileLines\`).
- **info**: the same in a test.

There is no fix.`,
  needs: [],

  async find(context) {
    const { largeFiles } = await import('../fitness/large-files.ts');
    return largeFiles(context);
  },
};
