// Whether a host is really worked with. Its files alone show only that somebody once tried it.

import type { CheckContext } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { noteMoreCommits, noteSubject, searching } from '../../../core/recording.ts';
import type { Host } from '../../../formats/hosts/hosts.ts';

const RECENT_COMMITS = 300;
const FEWEST_MENTIONS = 2;
const MOST_MISSED_CHANGES = 10;
const MAIN_FILES = ['AGENTS.md', 'CLAUDE.md'];

const recentSubjectsOf = memo(async ({ history }: CheckContext): Promise<string[]> => {
  const subjects: string[] = [];
  for (const { commit } of searching((await history.past()).commits)) {
    if (subjects.push(commit?.subject ?? '') === RECENT_COMMITS) break;
  }
  return subjects;
});

/** Recent commits name it, as in `[codex] Add retries` or the merge of `codex/retries`. */
export async function isNamedInCommits(context: CheckContext, { id }: Host): Promise<boolean> {
  const name = new RegExp(String.raw`\b${id}\b`, 'i');
  const ages = (await recentSubjectsOf(context)).flatMap((subject, at) => (name.test(subject) ? at + 1 : []));
  const oldest = ages[FEWEST_MENTIONS - 1];
  if (oldest === undefined) noteSubject(name.source);
  else noteMoreCommits(RECENT_COMMITS - oldest);
  return oldest !== undefined;
}

/** The project's instructions have changed many times since any of the host's own files did. */
export async function isLeftBehind(context: CheckContext, host: Host): Promise<boolean> {
  const { paths } = context.snapshot;
  const past = await context.history.past();
  const ages = host.markers
    .filter((path) => paths.has(path))
    .map((path) => past.changesTo(paths.hasFolder(path) ? `${path}/` : path)[0]?.age ?? 0);
  const lastTouched = Math.min(...ages);
  const since = new Set(MAIN_FILES.flatMap((path) => past.changesTo(path)).filter(({ age }) => age < lastTouched));
  return since.size >= MOST_MISSED_CHANGES && !(await isNamedInCommits(context, host));
}

export const LEFT_BEHIND = { text: 'not certain: its own files have long been untouched, so it may not be in use' };
