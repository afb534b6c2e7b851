import type { Check, ListedCheck } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { HARNESS_FILES } from '../../../formats/harness-md/harness.ts';

/** A rule may name any check, this one included. */
export function invalidRule(allChecks: () => ListedCheck[]): Check {
  return {
    id: 'invalid-rule',
    category: 'harness',
    summary: 'A rule of HARNESS.md does not do what it seems to say.',
    explanation: `- **error**: a comment that never closes or a misspelt heading hides rules, or a rule's \`Tool\` names a check that does not exist.
- **warning**: a \`Frequency\`, \`Enforcement\` or \`Auto-fix\` has an unknown value; a field's name is misspelt; two rules have one name; a rule has a field twice; a line belongs to no rule that can be read; or \`HARNESS.md\` shadows a different \`.claude/HARNESS.md\`.
- **info**: the \`Status\` counts other rules than the file has.

A file with neither constraints nor GC rules belongs to another tool, and is left alone. There is no fix.`,
    needs: [],

    async find(context) {
      const nothing = 'no rules';
      if (!HARNESS_FILES.some((path) => context.snapshot.entry(path)))
        return { observations: [], files: [], skipped: nothing };
      const { invalidRules } = await import('../running/invalid-rules.ts');
      const names = allChecks().flatMap(({ id, category }) => [id, category]);
      return outcomeInScope(context, await invalidRules(context, names), nothing);
    },
  };
}
