import type { Check } from '../../../core/check.ts';
import type { Finder } from '../housekeeping/findings.ts';

function storeCheck(id: string, finder: Finder, summary: string, explanation: string): Check {
  return {
    id,
    category: 'memory',
    summary,
    explanation,
    needs: [],
    async find(context) {
      if (!context.snapshot.entry('.twining')) return { observations: [], files: [], skipped: 'no .twining folder' };
      return (await import('../housekeeping/findings.ts')).storeOutcome(context, finder);
    },
  };
}

/** Each is one pass of `store housekeeping`. */
export const STORE_CHECKS: Check[] = [
  storeCheck(
    'store-duplicate',
    'duplicates',
    'Entries of a Twining store repeat each other.',
    `- **warning**: entries have the same type, summary, scope, detail, tags and links, and for a need, offer, question, answer or status the same agent. One that is resolved or referred to does not count.
- **info**: entries share their type, summary and scope, and differ otherwise.

The safe fix keeps the newest, and moves the others to the archive as tombstones.`,
  ),
  storeCheck(
    'store-provisional',
    'provisionals',
    'A decision in a Twining store has stayed provisional.',
    `- **warning**: it is more than 7 days old.

There is no fix: a person has to ratify it. \`store housekeeping --promote-provisionals\` does so for all.`,
  ),
  storeCheck(
    'store-warning',
    'warnings',
    'A warning in a Twining store was never resolved.',
    `- **warning**: it is at least 7 days old, is not marked as resolved, and no entry refers to it.
- **info**: the same, and younger.

There is no fix.`,
  ),
  storeCheck(
    'store-orphan',
    'orphans',
    'Entities of a Twining store are in no relation.',
    `- **warning**: no relation has them as its source or target, and they were last changed over a day ago.

The safe fix removes them. Nothing is removed if the relations are missing or damaged, since those might have any entity.`,
  ),
  storeCheck(
    'store-metrics',
    'metrics',
    'A Twining store has old metrics.',
    `- **warning**: lines of \`metrics.jsonl\` are more than 30 days old.

The safe fix removes them. Broken lines, and lines without a time, stay.`,
  ),
  storeCheck(
    'store-backlink',
    'backlinks',
    'A superseded decision does not name its successor.',
    `- **warning**: another decision supersedes it, and it has no \`superseded_by\`. The safe fix sets that.
- **warning**: a decision supersedes one that does not exist.`,
  ),
  storeCheck(
    'store-index',
    'index',
    'Twining cannot see a record of its store.',
    `- **error**: a decision has a file, and no row in the index. The fix adds the row. It is safe, unless the index is broken and has to be built anew.
- **warning**: a line or a file is no record; a row has no file; or a row and its file disagree on the status.`,
  ),
];
