import type { CheckContext } from '../../../core/check.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Change, Past } from '../../../core/history.ts';
import { memo } from '../../../core/memo.ts';
import { nameOf } from '../../../core/paths.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { decode } from '../../../core/text/encoding.ts';
import { cutTo, listed } from '../../../core/text/phrases.ts';
import { wordOverlap } from '../../../documents/names.ts';

const MOST_NAMED = 12;
const MOST_READ = 30;
const MOST_HUNK_LINES = 40;
const LONGEST_LINE = 200;
const DIFF_MS = 200;

const changesById = memo((past: Past) => new Map([...past.commits()].map((change) => [change.commit?.id, change])));

/** The part of the breaking commit that bears on a finding, since the agent's copy has no history. */
export async function changeLines({ history, snapshot }: CheckContext, finding: Finding): Promise<string[]> {
  const id = finding.evidence.find(({ commit }) => commit)?.commit?.id;
  if (id === undefined) return [];
  const past = await history.past();
  // The commits after the base of `--since` are one change.
  const change = changesById(past).get(id) ?? (past.uncommitted.isJudged ? past.uncommitted : undefined);
  if (!change) return [];
  const said = [finding.message, ...finding.evidence.map(({ text }) => text)].join(' ');
  const nearestFirst = (paths: string[]): string[] =>
    paths
      .map((path) => ({ path, score: Number(said.includes(path)) + wordOverlap(path, finding.subject) }))
      .sort((a, b) => b.score - a.score)
      .map(({ path }) => path);
  const added = nearestFirst(change.added().filter((path) => snapshot.paths.hasFile(path)));
  // A file that has left the project may have been taken out for what it held.
  const edited = nearestFirst(change.touched().filter((path) => snapshot.paths.hasFile(path))).slice(0, MOST_READ);
  const word = nameOf(finding.subject.replace(/\/$/, ''));
  const hunks = await Promise.all(
    edited.map((path) => hunksAbout(change, path, said.includes(path) && finding.subject.includes(' ') ? '' : word)),
  );
  const lines = hunks.flat().slice(0, MOST_HUNK_LINES);
  return [
    ...(added.length > 0 ? [`that commit added ${listed(added, MOST_NAMED)}`] : []),
    ...(lines.length > 0 ? ['from its diff:', ...lines] : []),
  ];
}

/** Those in which a line with the word went. */
async function hunksAbout(change: Change, path: string, word: string): Promise<string[]> {
  const versions = await Promise.all([change.readBefore(path), change.readAfter(path)]);
  const [before, after] = versions.map((bytes) => bytes && decode(bytes)?.text);
  if (before === undefined || after === undefined || !before.includes(word)) return [];
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch(path, path, redact(before), redact(after), '', '', { context: 1, timeout: DIFF_MS });
  const hunks =
    patch?.hunks.filter(({ lines }) => lines.some((line) => line.startsWith('-') && line.includes(word))) ?? [];
  return hunks.flatMap(({ lines }) => [`@@ ${path}`, ...lines.map((line) => cutTo(line, LONGEST_LINE))]);
}
