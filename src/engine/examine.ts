import { setImmediate } from 'node:timers/promises';
import type { Category, Check, CheckContext, CheckStatus } from '../core/check.ts';
import { type ListedCheck, loadCheck, OF_CODE } from '../core/check.ts';
import { unique } from '../core/collections.ts';
import { UserError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { type CheckReport, NEEDS_WORKING_TREE, SWITCHED_OFF } from '../core/report.ts';
import { passedOver } from '../documents/passed-over.ts';
import { byPlace, onePerPlace, toFindings } from './findings.ts';
import { causedByChange } from './gate/caused.ts';
import { withCauses } from './gate/causes.ts';
import { asOffered } from './offers.ts';
import type { Project } from './project.ts';
import type { Result } from './result.ts';
import { selectChecks } from './select-checks.ts';
import { applySetAside, countsOf } from './set-aside/apply.ts';
import type { SetAside } from './set-aside/set-aside.ts';

const OF_AGENT_FILES: Category[] = ['documentation', 'harness'];

export interface ExamineOptions {
  only?: string[];
  skip?: string[];
  all?: boolean;
  /** `false` also reports what the baseline accepts. */
  baseline?: boolean;
  /** In place of the usual ones. */
  checks?: ListedCheck[];
  onProgress?: (text: string) => void;
}

export interface Examination {
  project: Project;
  checks: ListedCheck[];
  report: CheckReport;
  /** `info` ones too. */
  findings: Finding[];
  /** What each check found, before any finding gave way to another or to the earlier state. */
  results: Result[];
  setAside: SetAside;
}

export async function examine(project: Project, options: ExamineOptions): Promise<Examination> {
  const { only, skip, all, onProgress } = options;
  const { context } = project;
  const checks = options.checks ?? (await selectChecks(only, skip));
  onProgress?.('Reading instructions and their history');
  const results = await runChecks(context, checks, project.isWorkingTree);
  let findings = results.flatMap((result) => result.findings).sort(byPlace);
  const { base } = context;
  if (base) {
    findings = await causedByChange(context, findings, async (ids) => {
      onProgress?.('Comparing with the earlier state');
      const concerned = checks.filter(({ id }) => ids.has(id));
      return (await runChecks(base, concerned, false)).flatMap((result) => result.findings);
    });
    if (project.fromOtherParent && findings.length > 0) {
      // What the other side of a merge had already is not the merge's doing.
      const other = await examine(await project.fromOtherParent(), { checks, baseline: options.baseline });
      const ids = new Set(other.findings.map(({ id }) => id));
      findings = findings.filter(({ id }) => ids.has(id));
    }
    findings = await withCauses(context, findings);
  }
  const setAside = await applySetAside(context, results, findings, options);
  findings = onePerPlace(setAside.findings, checks);
  if (project.isWorkingTree) findings = findings.map((finding) => asOffered(project, finding));

  const shown = findings.filter(({ severity }) => all || severity !== 'info');
  const problems = new Map(
    results.flatMap((result) => result.problems ?? []).map((problem) => [problem.file, problem]),
  );
  const files = new Set(results.flatMap((result) => result.files));
  const readsReferences = results.some((result) => result.files.length > 0 && !OF_CODE.includes(result.check.category));
  const gap = readsReferences ? await context.history.gap() : undefined;
  const readsAgentFiles = results.some(({ check, failure }) => OF_AGENT_FILES.includes(check.category) && !failure);
  const unread = readsAgentFiles ? await passedOver(context) : [];
  const report: CheckReport = {
    checks: results.map((result) => statusOf(result, shown)),
    findings: shown,
    problems: [...problems.values()],
    notes: unique([
      ...(gap === undefined ? [] : [withoutHistory(gap, base !== undefined)]),
      ...unread,
      ...results.flatMap(({ notes = [] }) => notes),
      ...setAside.notes,
    ]),
    filesChecked: files.size,
    referencesChecked: results.reduce((sum, { references = 0 }) => sum + references, 0),
    hidden: findings.length - shown.length,
    ...countsOf(context, setAside, results, all),
    unmatched: setAside.unmatched,
    figures: Object.assign({}, ...results.map(({ result }) => result)),
    now: context.now,
  };
  context.byContent.save(context.snapshot.paths.size);
  return { project, checks, report, findings, results, setAside };
}

/** One check's failure never stops another. */
export function runChecks(context: CheckContext, checks: ListedCheck[], isWorkingTree: boolean): Promise<Result[]> {
  // The checks of documentation wait for many answers from git. The others fill those waits, by starting one at a time
  // between the turns of the event loop.
  let turn = Promise.resolve();
  const nextTurn = (): Promise<void> => (turn = turn.then(() => setImmediate()));
  return Promise.all(
    checks.map(async (check): Promise<Result> => {
      if (check.category !== 'documentation') await nextTurn();
      const nothing = { check, observations: [], findings: [], files: [] };
      try {
        const loaded = await loadCheck(check);
        const skipped = await reasonToSkip(context, loaded, isWorkingTree);
        if (skipped !== undefined) return { ...nothing, skipped };
        const outcome = await loaded.find(context);
        const problems = outcome.problems?.filter(({ file }) => !context.policy.ignoresFile(file, check.id));
        return { ...outcome, check, problems, findings: await toFindings(context, check, outcome.observations) };
      } catch (error) {
        return { ...nothing, failure: reasonOf(error) };
      }
    }),
  );
}

export function reasonOf(error: unknown): string {
  return error instanceof UserError ? `${error.message} ${error.hint}` : `internal error: ${String(error)}`;
}

async function reasonToSkip(
  { policy, history }: CheckContext,
  { id, needs }: Check,
  isWorkingTree: boolean,
): Promise<string | undefined> {
  if (policy.severity[id] === 'off') return SWITCHED_OFF;
  if (needs.includes('working-tree') && !isWorkingTree) return NEEDS_WORKING_TREE;
  return needs.includes('history') ? history.absence : undefined;
}

function statusOf({ check: { id }, failure, problems = [], skipped }: Result, shown: Finding[]): CheckStatus {
  const reason = failure ?? problems.map(({ message, hint }) => `${message} ${hint}`).join(' ');
  if (reason) return { id, status: 'failed', reason };
  if (skipped !== undefined) return { id, status: 'skipped', reason: skipped };
  return { id, status: shown.some(({ check }) => check === id) ? 'findings' : 'passed' };
}

function withoutHistory(gap: string, isGate: boolean): string {
  const remedy = gap.includes('shallow')
    ? ' Run `git fetch --unshallow`, or check out with `fetch-depth: 0` in CI.'
    : '';
  const loss = isGate
    ? 'What this change breaks is found all the same, but a new line that names something long gone may pass.'
    : 'Without it, some stale references go unnoticed, and the rest cannot be proven or fixed safely.';
  return `History is missing: ${gap}. ${loss}${remedy}`;
}
