import type { Check } from '../../../core/check.ts';
import { nameOfEntry, promotedLine } from '../reflections/log.ts';
import { logOutcome, placeOfEntry } from '../reflections/outcome.ts';
import { promotedEntries } from '../reflections/promoted.ts';

export const promotedReflection: Check = {
  id: 'promoted-reflection',
  category: 'memory',
  summary: 'A reflection was promoted, and is still in the active log.',
  explanation: `An entry's Promoted line says where its lesson went, such as a section of \`AGENTS.md\`. It verifies if the lesson is there now.

- **warning**: the line verifies, so the entry can be archived; or it does not, and the finding says why.

Archiving a verified entry is a safe fix. \`harness-gc reflections archive\` does just that.`,
  needs: [],

  find(context) {
    return logOutcome(context, async () =>
      (await promotedEntries(context)).map(({ entry, fix, reason }) => ({
        severity: 'warning',
        ...placeOfEntry(entry, promotedLine(entry.main)),
        message: `${nameOfEntry(entry)} ${fix ? 'is promoted, and can be archived' : 'is marked as promoted, but has to stay'}`,
        evidence: [{ text: reason }],
        fix,
      })),
    );
  },
};
