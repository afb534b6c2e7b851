import type { Check } from '../../../core/check.ts';
import { logOutcome } from '../reflections/outcome.ts';

export const recurringSurprise: Check = {
  id: 'recurring-surprise',
  category: 'learning',
  summary: 'The same surprise stands in two or more reflections, and no constraint covers it.',
  explanation: `Groups the Surprise fields of all entries, the archived ones too, by the rare terms that they share. Duplicates count once. A paraphrase in other words is missed.

- **warning**: a theme that no live constraint of \`HARNESS.md\` covers, by its words or by an entry's promotion. The finding has the dates and quotes, and its suggestion is a constraint that is ready to paste.

There is no fix: people write the constraints.`,
  needs: [],

  find(context) {
    return logOutcome(context, async () => {
      const { describeTheme, uncoveredThemes } = await import('../learning/recurring.ts');
      return (await uncoveredThemes(context)).flatMap((theme) => describeTheme(theme) ?? []);
    });
  },
};
