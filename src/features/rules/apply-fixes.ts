import { join } from 'node:path';
import { groupBy, unique } from '../../core/collections.ts';
import { Refusal, UserError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { isInside } from '../../core/paths.ts';
import { type Plan, placesOf } from '../../core/plan/plan.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { executePlan } from '../../engine/apply.ts';
import { fixSummary } from '../../report/fix.ts';
import { type Committed, Committer } from '../../system/git/commit.ts';
import { openRepository } from '../../system/git/repository.ts';
import { Visibility } from '../../system/git/visibility.ts';
import { choose, planOf, type RuleRun } from './examine-rules.ts';
import { commitMessage } from './report/commit-message.ts';
import type { RuleResult } from './rule-report.ts';

interface Commit {
  rule: RuleResult;
  findings: Finding[];
  review?: RuleRun['review'];
  files: Map<string, Committed>;
}

/**
 * Applies the chosen fixes as one plan, so that one `undo` takes all back, and then commits them rule by rule. What goes
 * wrong joins the errors, and `chosen` is then what was fixed.
 */
export async function applyFixes(run: RuleRun, shouldCommit: boolean): Promise<RuleRun> {
  if (run.plan.operations.length === 0) return run;
  const { env, now } = run.options;
  const { root } = run.project;
  const [errors, notes] = [[...run.errors], [...run.notes]];
  let done = await choose({ ...run, review: undefined }, []);
  try {
    const repository = shouldCommit ? await openRepository(root, env) : undefined;
    if (typeof repository === 'string') notes.push(`Nothing was committed: ${repository}.`);
    const committer = typeof repository === 'object' ? await Committer.open(repository.git, env) : undefined;
    const commits = committer ? await prepareCommits(run, committer, errors) : [];
    const allowed = committer
      ? await choose(
          { ...run, review: commits.find(({ review }) => review)?.review },
          commits.flatMap(({ findings }) => findings),
        )
      : run;
    if (allowed.plan.operations.length === 0) return { ...done, errors, notes };

    const execution = await executePlan({
      root,
      plan: allowed.plan,
      command: 'run',
      summary: runSummary(allowed),
      now,
      env,
    });
    done = { ...allowed, runId: execution.runId };
    notes.push(...execution.notes);
    for (const commit of commits) {
      const { rule, findings, files } = await withoutIgnored(run, commit);
      if (files.size > 0)
        rule.commit = await committer?.commit(commitMessage(rule, findings, commit.review?.extent), files);
    }
    if (commits.some(({ rule }) => rule.commit))
      notes.push('No git hook ran for the commits, since a hook could add files to them. An undo leaves the commits.');
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    errors.push(error);
  }
  return { ...done, errors, notes };
}

/** The run's line in the log. */
export function runSummary({ chosen, plan, review }: RuleRun): string {
  const fixed = fixSummary({ chosen, plan });
  if (!review) return fixed;
  return chosen.length > 0 ? `${fixed}, and reviewed ${review.extent}` : `Reviewed ${review.extent}`;
}

/**
 * Asked after the fixes are applied, since they may add ignore rules. A finding in an ignored file quotes it, so it is
 * left out of the commit message too.
 */
async function withoutIgnored(
  { project: { root }, options }: RuleRun,
  { rule, findings, files }: Commit,
): Promise<Commit> {
  const paths = [...files.keys(), ...findings.map(({ file }) => file)];
  const ignored = await new Visibility(root, options.env).ignoredAmong(paths.map((path) => join(root, path)));
  const isSeen = (path: string): boolean => !ignored.has(join(root, path));
  return {
    rule,
    findings: findings.filter(({ file }) => isSeen(file)),
    files: new Map([...files].filter(([path]) => isSeen(path))),
  };
}

/** The rule that a finding's fix is committed for: of those that found it, one that may fix. */
export function fixesByRule({ rules, chosen }: RuleRun): Map<RuleResult | undefined, Finding[]> {
  const ordered = rules.toSorted(
    (a, b) => Number(a.autoFix) - Number(b.autoFix) || rules.indexOf(b) - rules.indexOf(a),
  );
  const owners = new Map(ordered.flatMap((rule) => rule.findings.map(({ id }) => [id, rule])));
  return groupBy(chosen, ({ id }) => owners.get(id));
}

/** Each commit holds the files as the fixes up to it leave them. A rule whose files cannot be committed is left out whole. */
async function prepareCommits(run: RuleRun, committer: Committer, errors: UserError[]): Promise<Commit[]> {
  const byRule = fixesByRule(run);
  const commits: Commit[] = [];
  for (const rule of run.rules) {
    const findings = byRule.get(rule) ?? [];
    const review = run.review?.ruleKey === rule.key ? run.review : undefined;
    if (findings.length === 0 && !review) continue;
    const paths = pathsOf(await planOf({ ...run, review }, findings), run.project.context.snapshot);
    const refusal = (await committer.obstacleTo(paths)) ?? (await uncommittedCause(run, findings));
    if (refusal) {
      if (!errors.some(({ message }) => message === refusal.message)) errors.push(refusal);
      continue;
    }
    const { operations } = await planOf(run, [...commits.flatMap((commit) => commit.findings), ...findings]);
    const after = await overlay(run.project.context.snapshot, operations);
    const files = new Map<string, Committed>();
    for (const path of paths) files.set(path, await contentOf(after, path));
    commits.push({ rule, findings, review, files });
  }
  return commits;
}

/** A commit that follows a move which is not committed would name a file that it lacks. */
async function uncommittedCause({ project: { context } }: RuleRun, findings: Finding[]): Promise<Refusal | undefined> {
  const premises = findings.flatMap(({ fix }) => fix?.premises ?? []);
  const isCause = (file: string): boolean =>
    premises.some(
      ({ path, state }) => (state === 'absent' && isInside(file, path)) || (state === 'present' && file === path),
    );
  const cause = (await context.history.past()).uncommitted.touched().find(isCause);
  if (cause === undefined) return undefined;
  return new Refusal(`A fix follows from a change to ${cause} that is not committed, so the fixes were not applied.`, {
    code: 'uncommitted-changes',
    hint: 'Commit it, or pass --no-commit.',
  });
}

/** Git knows files only, so a folder that moves stands for all that is in it. */
function pathsOf({ operations }: Plan, snapshot: Snapshot): string[] {
  return unique(
    operations.flatMap((operation) => {
      const places = placesOf(operation).slice(operation.op === 'copy' ? 1 : 0);
      const isFolder = snapshot.entry(operation.path)?.kind === 'folder';
      const tails = isFolder
        ? snapshot.paths.filesUnder(operation.path).map((path) => path.slice(operation.path.length))
        : [''];
      return places.flatMap(({ path }) => tails.map((tail) => path + tail));
    }),
  );
}

async function contentOf(snapshot: Snapshot, path: string): Promise<Committed> {
  const entry = snapshot.entry(path);
  if (entry?.kind === 'link') return { link: entry.target };
  return entry?.kind === 'file'
    ? { bytes: await snapshot.read(path, Number.POSITIVE_INFINITY), mode: snapshot.modeOf(path) }
    : undefined;
}
