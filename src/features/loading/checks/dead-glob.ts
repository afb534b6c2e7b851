import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { deadGlobs } from '../scoped-rules/dead-globs.ts';

export const deadGlob: Check = {
  id: 'dead-glob',
  category: 'harness',
  summary: "A rule's glob matches no file, or its host ignores the rule.",
  explanation: `Reads \`paths\`, \`globs\`, \`applyTo\` and \`fileMatchPattern\`, quoted or not, and says whether the whole rule is dead or just one glob.

- **error**: the rule's files were deleted or moved away from it, or its file name is one that the host passes over, such as \`.md\` in \`.cursor/rules\`.
- **warning**: no glob of the rule ever matched, one glob names a folder that is gone, or the globs stand under another host's key.
- **info**: one glob of several never matched, or the rule is a generated copy of one that has the same finding.

A glob for files that git ignores is fine, and so are the globs of a rule that always applies.

The fix is safe when git shows that the folder moved whole, to a folder that held nothing else. A glob that would match deeper down is only suggested. Generated copies are never edited.`,
  needs: [],

  async find(context) {
    return outcomeInScope(
      context,
      await deadGlobs(context),
      'no rule files, such as those in .claude/rules or .cursor/rules',
    );
  },
};
