import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { rulesOf } from '../scoped-rules/rules.ts';

export const deadGlob: Check = {
  id: 'dead-glob',
  category: 'harness',
  summary: "A rule's glob matches no file, or its host ignores the rule.",
  explanation: `Reads \`paths\`, \`globs\`, \`applyTo\` and \`fileMatchPattern\`, quoted or not, and says whether the whole rule is dead or just one glob.

- **error**, for any of these:
  - The files that the rule was for have been deleted or moved.
  - The host passes over the rule for its file name, as Cursor does a \`.md\` in \`.cursor/rules\`. This takes a file with a rule's front matter, whose path nothing names.
  - A blank line precedes the front matter of a rule of Claude Code.
- **warning**: no glob of the rule ever matched, the rule was written or edited after its last match was deleted, one glob names a folder that is gone, or the globs stand under another host's key. Or a comment stands above the front matter, or a rule of Cursor has none.
- **info**: one glob of several never matched, or the rule is a generated copy of one that has the same finding.

A glob for files that git ignores is fine, and so are the globs of a rule that always applies.

The fix is safe when git shows that the folder moved whole, to a folder that held nothing else. A glob that would match deeper down is only suggested. Generated copies are never edited.`,
  needs: [],

  async find(context) {
    const { rules, problems } = await rulesOf(context);
    const observations =
      rules.length > 0 ? await (await import('../scoped-rules/judge-rules.ts')).judgeRules(context, rules) : [];
    return outcomeInScope(
      context,
      { observations, files: rules.map(({ file }) => file.path), problems },
      'no rule files, such as those in .claude/rules or .cursor/rules',
    );
  },
};
