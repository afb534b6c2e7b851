import type { CheckContext } from '../../core/check.ts';
import { isOwnFile } from '../../core/own-folder.ts';
import { compileIgnores, fileMatcher } from '../../core/policy/ignores.ts';
import { type IgnoreEntry, type IgnoreRule, POLICY_FILE } from '../../core/policy/policy.ts';
import type { Unmatched } from '../../core/report.ts';
import { isMarkdown } from '../../documents/document.ts';
import { Reader } from '../../documents/reader.ts';
import type { Result } from '../result.ts';
import { selectChecks } from '../select-checks.ts';
import type { Coverage } from './coverage.ts';

/** With more files than this to search, an entry is left unjudged, so that it never slows a check. */
const MOST_SEARCHED = 500;

export function describeIgnore(entry: IgnoreEntry): string {
  if (typeof entry === 'string') return entry;
  const what = entry.subject || entry.check;
  return what && entry.file ? `${what} in ${entry.file}` : (what ?? entry.file ?? '');
}

/** `idle` are the entries with a fingerprint that are known to match nothing. */
export async function unmatchedIgnores(
  context: CheckContext,
  coverage: Coverage,
  results: Result[],
  idle: Set<IgnoreEntry>,
): Promise<Unmatched[]> {
  const isUnmatched = async (entry: IgnoreEntry): Promise<boolean> => {
    if (typeof entry === 'string') return !entry.startsWith('!') && areGone(context, entry);
    if (entry.fingerprint !== undefined) return idle.has(entry);
    if (entry.file !== undefined && (await areGone(context, entry.file))) return true;
    return !matchesAny(entry, results) && hasLookedEverywhere(context, coverage, results, entry);
  };
  const verdicts = await Promise.all(context.policy.ignore.map(isUnmatched));
  if (!verdicts.includes(true)) return [];

  const [file, { findNodeAtLocation, parseTree }] = await Promise.all([
    new Reader(context).text(POLICY_FILE),
    import('jsonc-parser'),
  ]);
  const tree = parseTree(file?.text ?? '');
  return context.policy.ignore.flatMap((entry, at) => {
    const offset = (tree && findNodeAtLocation(tree, ['ignore', at])?.offset) ?? 0;
    return verdicts[at]
      ? { file: POLICY_FILE, line: file?.position(offset).line ?? 1, entry: describeIgnore(entry) }
      : [];
  });
}

/** A pattern that never matched may be there for what git ignores, or for what is yet to come. */
async function areGone({ snapshot, history, scope }: CheckContext, pattern: string): Promise<boolean> {
  const matches = fileMatcher(pattern);
  if (
    scope.paths.length > 0 ||
    snapshot.entry(pattern.replace(/^\.?\/|\/\**$/g, '')) ||
    snapshot.paths.hasFileThat(matches)
  )
    return false;
  const { gone } = await history.past();
  const former = gone.files.filter(matches);
  return former.length > 0 && !former.some((path) => snapshot.entry(path));
}

function matchesAny(rule: IgnoreRule, results: Result[]): boolean {
  const { ignoresFile, ignoresSubject } = compileIgnores([rule]);
  return results.some(({ check: { id }, observations }) =>
    observations.some(
      ({ file, subject, message }) => ignoresFile(file, id) || ignoresSubject(subject, file, id, message),
    ),
  );
}

/** Whether the rule's checks ran over each file in which it could match. A file that lacks its subject needs no check. */
async function hasLookedEverywhere(
  context: CheckContext,
  coverage: Coverage,
  results: Result[],
  { file, subject, check }: IgnoreRule,
): Promise<boolean> {
  const { snapshot, scope, ignored } = context;
  // A whole file or a whole check is left out on purpose, whether or not it has findings just now.
  if (subject === undefined && (file === undefined || check === undefined)) return false;
  const checks = check === undefined ? (await selectChecks(undefined)).map(({ id }) => id) : [check];
  const own = results.find((result) => result.check.id === check);
  // A check of dependencies does not ask about an ignored package at all.
  if (!checks.every(coverage.isConclusive) || own?.skipped || own?.check.category === 'dependency') return false;
  if (scope.paths.length > 0 && file === undefined) return false;

  const named = [...snapshot.paths.files, ...ignored.instructions].filter(
    file === undefined ? Boolean : fileMatcher(file),
  );
  const unread = named.filter((path) => !isOwnFile(path) && !checks.some((id) => coverage.hasRead(id, path)));
  if (file !== undefined) return named.length > 0 && unread.length === 0;
  // Without a check, the rule may be meant for one that reads code. With one, `--docs` would read more Markdown.
  const searched = unread.filter((path) => check === undefined || isMarkdown(path));
  if (searched.length > MOST_SEARCHED) return false;
  const pieces = (subject ?? '').split('*');
  const reader = new Reader(context);
  const texts = await Promise.all(searched.map((path) => reader.text(path)));
  return !texts.some((text) => text && pieces.every((piece) => text.text.includes(piece)));
}
