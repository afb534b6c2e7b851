import { unique } from '../core/collections.ts';
import { UserError } from '../core/errors.ts';
import type { Finding, Fix } from '../core/finding.ts';
import { Claims } from '../core/plan/claims.ts';
import type { Plan, Premise, Roots } from '../core/plan/plan.ts';
import type { CheckReport } from '../core/report.ts';
import { overlay } from '../core/snapshot/overlay.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { type CheckOptions, openAndExamine } from './check.ts';
import { type Examination, runChecks } from './examine.ts';
import { planOf } from './files.ts';
import { keepPrivateIn } from './privacy/keep-private.ts';

export interface FixProposal {
  root: string;
  userRoots: Roots;
  snapshot: Snapshot;
  report: CheckReport;
  /** The safe fixes, or those that were picked by id. */
  chosen: Finding[];
  planFor(findings: Finding[]): Promise<Plan>;
}

type Fixable = Finding & { fix: Fix };

export async function proposeFixes(options: CheckOptions & { findingIds?: string[] }): Promise<FixProposal> {
  return proposeFor(await openAndExamine(options), options);
}

/** Offers only the fixes that clear their findings. */
export async function proposeFor(
  examination: Examination,
  options: Pick<CheckOptions, 'onProgress' | 'env'> & { findingIds?: string[] } = {},
): Promise<FixProposal> {
  const { project, report } = examination;
  const { snapshot } = project.context;
  const picked = unique(options.findingIds ?? []).map((id) => pick(examination.findings, id, 'fix'));
  const offered = unique([...report.findings.filter(isFixable), ...picked]);

  options.onProgress?.('Trying the fixes');
  const isFirstChoice = (finding: Fixable): boolean =>
    picked.length > 0 ? picked.includes(finding) : finding.fix.safety === 'safe';
  const working = await thoseThatWork(
    examination,
    withoutOverlaps([...offered.filter(isFirstChoice), ...offered.filter((one) => !isFirstChoice(one))]),
  );
  const failed = picked.find((finding) => !working.has(finding));
  if (failed) {
    throw new UserError(
      `The fix for ${failed.id} (${failed.file}:${failed.line}) would not clear it, or overlaps another. No files were modified.`,
      {
        code: 'fix-ineffective',
        hint: 'Pick it alone, or edit the line yourself.',
      },
    );
  }
  const shown = unique([...report.findings, ...picked]);
  return {
    root: project.root,
    userRoots: project.userRoots,
    snapshot,
    report: {
      ...report,
      findings: shown.map((finding) => (working.has(finding) ? finding : { ...finding, fix: undefined })),
    },
    chosen: offered.filter((finding) => isFirstChoice(finding) && working.has(finding)),
    planFor: async (findings) =>
      keepPrivateIn(project, await planFixes(snapshot, findings.filter(isFixable)), options.env),
  };
}

export function isFixable(finding: Finding): finding is Fixable {
  return finding.fix !== undefined;
}

export function pick(findings: Finding[], id: string, command: string): Fixable {
  const finding = findings.find((one) => one.id === id);
  if (!finding) {
    throw new UserError(`There is no finding with the id ${id}. No files were modified.`, {
      code: 'unknown-finding',
      hint: `It may be mended already. \`harness-gc ${command}\` shows the current ids.`,
    });
  }
  if (isFixable(finding)) return finding;
  throw new UserError(`${finding.file}:${finding.line} has no fix: ${finding.message}. No files were modified.`, {
    code: 'no-fix',
    hint: 'Edit the line yourself, or its source if the text is generated.',
  });
}

/** `premises` are what the choice of these fixes rests on. */
export function planFixes(snapshot: Snapshot, findings: Fixable[], premises: Premise[] = []): Promise<Plan> {
  return planOf({ snapshot }, [...findings.map(({ fix }) => fix), { operations: [], premises }]);
}

/** Of two fixes for the same bytes the first stays. The next run offers the other, if it is still needed. */
export function withoutOverlaps(findings: Fixable[]): Fixable[] {
  const claims = new Claims();
  return findings.filter(({ fix: { operations } }) => {
    if (operations.some((operation) => claims.clashes(operation))) return false;
    for (const operation of operations) claims.add(operation);
    return true;
  });
}

/** Checks the project as the fixes would leave it. A fix works if its place has no finding about the old or new text. */
async function thoseThatWork(
  { project: { context }, checks }: Examination,
  findings: Fixable[],
): Promise<Set<Finding>> {
  if (findings.length === 0) return new Set();
  const { operations } = await planFixes(context.snapshot, findings);
  const snapshot = await overlay(context.snapshot, operations);
  const concerned = checks.filter(({ id }) => findings.some(({ check }) => check === id));
  const results = await runChecks({ ...context, snapshot }, concerned, true);
  const keyOf = (check: string, file: string, line: number, subject: string | undefined): string =>
    [check, file, line, subject].join('\0');
  const left = new Set(
    results
      .flatMap((result) => result.findings)
      .map(({ check, file, line, subject }) => keyOf(check, file, line, subject)),
  );
  const untried = results.filter(({ failure }) => failure !== undefined).map(({ check }) => check.id);
  return new Set(
    findings.filter(
      ({ check, file, line, subject, suggestion }) =>
        !untried.includes(check) && ![subject, suggestion].some((text) => left.has(keyOf(check, file, line, text))),
    ),
  );
}
