import type { Check, CheckContext, Files } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { childOf, nameOf } from '../../../core/paths.ts';
import { PROJECT } from '../../../core/plan/plan.ts';
import { literal } from '../../../core/text/pattern.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { daysSince } from '../../../formats/dates.ts';
import { daysOf, ruleNamed } from '../../../formats/harness-md/rules.ts';
import { readEach } from '../../code/index.ts';
import { ARCHIVE, NO_SNAPSHOTS, snapshotsOf } from '../schedule/snapshots.ts';

const ARCHIVE_DAYS = 180;

export const oldSnapshot: Check = {
  id: 'old-snapshot',
  category: 'schedule',
  summary: 'A health snapshot is old enough for the archive.',
  explanation: `- **warning**: the day in the name of a file in \`observability/snapshots\` is more than 180 days ago, or more than the rule "Observability archive" says.

The fix moves it to \`observability/archive\`. It is safe unless a Markdown file that stays links to it.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await oldSnapshots(context), NO_SNAPSHOTS);
  },
};

async function oldSnapshots(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const all = snapshotsOf(context);
  const harness = all.length > 0 ? await harnessOf(context, reader) : undefined;
  const most = daysOf(ruleNamed(harness, 'Observability archive')) ?? ARCHIVE_DAYS;
  const old = reader.problems.length > 0 ? [] : all.filter(({ day }) => daysSince(day, context.now) > most);
  const linking = await linksTo(
    context,
    old.map(({ path }) => path),
  );
  const observations = old.map(({ path, day }): Observation => {
    const to = childOf(ARCHIVE, nameOf(path));
    const links = linking.get(path) ?? [];
    const found = {
      severity: 'warning' as const,
      ...wholeFile(path),
      message: `the snapshot of ${day} is more than ${amount(most, 'day')} old, and belongs in ${ARCHIVE}`,
    };
    if (context.snapshot.entry(to)) return { ...found, evidence: [{ text: `${to} exists already` }] };
    return {
      ...found,
      evidence: links.length > 0 ? [{ text: `moving it would break a link in ${listed(links)}` }] : [],
      fix: {
        safety: links.length > 0 ? 'review' : 'safe',
        operations: [{ op: 'move', root: PROJECT, path, to: { root: PROJECT, path: to } }],
        premises: harness ? [{ path: harness.file.path, state: 'content' }] : [],
      },
    };
  });
  return { observations, files: all.map(({ path }) => path), problems: reader.problems };
}

/** For each of these files, the Markdown that links to it and is not among them. */
async function linksTo(context: Files, paths: string[]): Promise<Map<string, string[]>> {
  const links = new Map(paths.map((path): [string, string[]] => [path, []]));
  const others =
    paths.length > 0 ? context.snapshot.paths.files.filter((path) => isMarkdown(path) && !links.has(path)) : [];
  await readEach(context, others, ({ path: from, text }) => {
    for (const [path, found] of links) {
      const name = nameOf(path);
      if (text.includes(name) && new RegExp(`(?:\\]\\(<?|\\]:\\s*|href=")[^\\s)"]{0,500}${literal(name)}`).test(text))
        found.push(from);
    }
  });
  return links;
}
