import type { Check } from '../../../core/check.ts';

export const namingDrift: Check = {
  id: 'naming-drift',
  category: 'convention',
  summary: "A source file's name departs from the declared or the dominant style.",
  explanation: `The style is the one that \`naming\` in \`harness-gc.json\` declares. Without that, it is the style of at least four names, and of 80% of all that show one, among the files of one folder and extension. Without that, it is the one style that the root instructions ask of files, in the languages that mostly obey it.

- **warning**: the name has another style. The suggestion is the name in the right one.

Names that a tool dictates are fine, and so is a class or a hook among names that follow identifiers. There is no fix, since every import would have to change.`,
  needs: [],

  async find(context) {
    const { namingDrift: find } = await import('../convention/naming.ts');
    return find(context);
  },
};
