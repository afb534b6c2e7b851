import type { Check } from '../../../core/check.ts';
import { hasLog, WITHOUT_LOG } from '../reflections/places.ts';

export const agedReflection: Check = {
  id: 'aged-reflection',
  category: 'memory',
  summary: 'An old reflection was never promoted or closed.',
  explanation: `Runs only if \`HARNESS.md\` has the rule "Reflection log aged-out review" or "Stale AGENTS.md", or \`--only\` names it. \`harness-gc reflections review\` gives the same report.

- **warning**: an active entry without a Promoted line is older than the rule's \`Threshold\`, by default 180 days. The evidence is the newer entries that tell of the same, the passages of \`AGENTS.md\` and \`HARNESS.md\` that overlap it, or that it is a single instance.

It gives no verdict and has no fix: the curator has to read the entry.`,
  needs: [],

  async find(context) {
    if (!hasLog(context)) return WITHOUT_LOG;
    const { agedEntries, describeAged, reviewRuleOf, thresholdOf } = await import('../reflections/aged.ts');
    const rule = await reviewRuleOf(context);
    if (!rule && !context.scope.named.includes(this.id))
      return { observations: [], files: [], skipped: 'no rule asks for it' };
    const { logOutcome } = await import('../reflections/outcome.ts');
    return logOutcome(context, async () => (await agedEntries(context, thresholdOf(rule))).map(describeAged));
  },
};
