// The earlier points of a page's charts. The last point is not made here: it is the page's own list of findings.

import type { CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Commit } from '../../../core/finding.ts';
import { HOME, isInside } from '../../../core/paths.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import type { PastPoint, Section } from '../../../report/html/health.ts';
import { Git } from '../../../system/git/git.ts';
import { isPartialClone } from '../../../system/git/repository.ts';
import { curveCommits } from './curve-commits.ts';
import { type Counted, counted, type EarlierState, earlierState } from './earlier-state.ts';
import type { Examined } from './examined.ts';
import type { HealthOptions } from './options.ts';

/** Judges earlier commits with the page's own checks, all under today's policy and today's baseline. */
export async function pastOf(examined: Examined, { env, all, onProgress }: HealthOptions): Promise<Section<PastPoint>> {
  const { root, context } = examined.project;
  const gap = await context.history.gap();
  if (gap !== undefined) return { absence: `A trend needs the whole history, but ${gap}.` };
  // The history of a judged change ends at its base, where nothing is new.
  const isChange = context.base !== undefined;
  const base = isChange ? (await context.history.mainline()).slice(0, 1) : [];
  const commits = unique([...(await curveCommits(context, () => isEdited(examined))), ...base]);
  if (commits.length === 0) return { absence: 'There is no earlier commit to compare with.' };

  // The user's files are in no commit, and a partial clone can gain the contents that prove a finding.
  const mayKeep = context.personal === undefined && !(await isPartialClone(new Git(root, env)));
  const states: (EarlierState & { commit: Commit })[] = [];
  for (const [at, commit] of commits.entries()) {
    onProgress?.(`Checking earlier commit ${at + 1} of ${commits.length}`);
    const state = await earlierState(isChange ? { ...examined, examinations: [] } : examined, commit, mayKeep);
    if (state) states.push({ ...state, commit });
  }
  if (states.length === 0)
    return {
      absence: 'Some files of each earlier commit could not be read, as in a clone that was made with --filter.',
    };

  const unrepeatable = new Set(states.flatMap((state) => state.unrepeatable));
  const repeated = new Set(examined.examinations.flatMap(({ checks }) => checks.map(({ id }) => id)));
  const hasPast = ({ check, file }: Counted): boolean =>
    repeated.has(check) && !unrepeatable.has(check) && !isOutsideGit(context, file);
  const carried = isChange ? [] : examined.report.findings.filter((finding) => !hasPast(finding));
  const accepted = examined.examinations.flatMap(({ setAside }) => setAside.accepted);
  const acceptedOnce = [...new Map(accepted.map((finding) => [finding.id, counted(finding)])).values()];
  const rows = states.map(({ commit, findings, references, tokens }) => {
    const shown = findings.filter((finding) => hasPast(finding) && (all || finding.severity !== 'info'));
    return { commit, references, tokens, findings: [...without(shown, acceptedOnce, context), ...carried] };
  });
  const missing = commits.length - states.length;
  const notes = [
    accepted.length > 0 && !isChange && 'What the baseline accepts today is left out at every commit.',
    carried.length > 0 &&
      `Every column includes ${amount(carried.length, 'finding')} of today that no commit can be checked for (${listed(unique(carried.map(({ check, file }) => (isOutsideGit(context, file) ? `in ${file}` : check))))}).`,
    missing > 0 && `Left out, since not all of their files can be read: ${missing} of the earlier commits.`,
  ];
  return { rows, note: notes.filter(Boolean).join(' ') || undefined };
}

/** A new file counts only if a check read it, so a page that is saved in the project does not. */
async function isEdited({ project: { context, isWorkingTree }, examinations }: Examined): Promise<boolean> {
  if (!isWorkingTree || context.base) return false;
  const { snapshot, history } = context;
  const { uncommitted, edited } = await history.past();
  const read = new Set(examinations.flatMap(({ results }) => results.flatMap(({ files }) => files)));
  if (uncommitted.removed().length > 0 || uncommitted.added().some((file) => read.has(file))) return true;
  return (await edited(snapshot.paths.files.filter((file) => snapshot.entry(file)?.kind === 'file'))).length > 0;
}

function isOutsideGit({ snapshot }: CheckContext, file: string): boolean {
  return isInside(file, HOME) || (!snapshot.paths.has(file) && snapshot.entry(file) !== undefined);
}

/** Each accepted finding takes out one earlier one, in its own file or else in a file that has gone since. */
function without(earlier: Counted[], accepted: Counted[], { snapshot }: CheckContext): Counted[] {
  const keyOf = ({ check, subject }: Counted): string => `${check} ${subject}`;
  const left = new Set(earlier);
  const alike = groupBy(
    earlier.filter(({ severity }) => severity !== 'info'),
    keyOf,
  );
  for (const finding of accepted) {
    const open = alike.get(keyOf(finding))?.filter((one) => left.has(one)) ?? [];
    const same = open.find(({ file }) => file === finding.file) ?? open.find(({ file }) => !snapshot.paths.has(file));
    if (same) left.delete(same);
  }
  return [...left];
}
