import { unique } from '../core/collections.ts';
import { UserError } from '../core/errors.ts';
import type { Finding, Silencing } from '../core/finding.ts';
import { Reserved } from '../core/plan/overlaps.ts';
import type { Part, Plan } from '../core/plan/plan.ts';
import type { CheckReport } from '../core/report.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { forReview } from '../documents/edit.ts';
import type { CheckOptions } from './check.ts';
import type { Examination } from './examine.ts';
import { planOf } from './files.ts';
import { keepPrivateIn } from './privacy/keep-private.ts';
import type { Project } from './project.ts';
import { type Fixable, proveFixes, tryFixes } from './prove-fixes.ts';

export interface FixProposal {
  project: Project;
  report: CheckReport;
  /** The safe fixes, or those that were picked by id. */
  chosen: Finding[];
  planFor(findings: Finding[], silenced?: Silencing[]): Promise<Plan>;
}

/** Offers only the fixes that clear their findings. The safe ones were tried as one set, and add no finding. */
export async function proposeFor(
  examination: Examination,
  options: Pick<CheckOptions, 'onProgress' | 'env'> & { findingIds?: string[] } = {},
): Promise<FixProposal> {
  const { project, report } = examination;
  const { snapshot } = project.context;
  const asked = unique(options.findingIds ?? []).map((id) => pick(examination.findings, id, 'fix'));
  const picked = yieldingToWider(asked);
  const findings = unique([...report.findings, ...asked]).map((one) => picked.find(({ id }) => id === one.id) ?? one);
  const offered = findings.filter(isFixable);

  options.onProgress?.('Trying the fixes');
  const isFirstChoice = (finding: Fixable): boolean =>
    picked.length > 0 ? picked.includes(finding) : finding.fix.safety === 'safe';
  const candidates = withoutOverlaps([
    ...offered.filter(isFirstChoice),
    ...offered.filter((one) => !isFirstChoice(one)),
  ]);
  await assertEffective(examination, picked);
  const { proven, harmful } =
    picked.length > 0
      ? { proven: picked, harmful: new Map<Finding, Finding>() }
      : await proveFixes(examination, candidates.filter(isFirstChoice));
  const others = candidates.filter((one) => !isFirstChoice(one));
  const useless = new Set((await tryFixes(examination, others, true)).ineffective);
  const working = new Set<Finding>([...proven, ...others.filter((one) => !useless.has(one))]);

  const asTried = (finding: Finding): Finding => {
    const added = harmful.get(finding);
    if (added) return forReview(finding, `${added.file}:${added.line} would be reported after it: ${added.message}`);
    return working.has(finding) ? finding : { ...finding, fix: undefined };
  };
  return {
    project,
    report: { ...report, findings: findings.map(asTried) },
    chosen: offered.filter((finding) => isFirstChoice(finding) && working.has(finding)),
    async planFor(findings, silenced = []) {
      const fixes = findings.filter(isFixable);
      const isProven = fixes.length === proven.length && fixes.every((one) => isFirstChoice(one) && working.has(one));
      if (!isProven) await assertEffective(examination, fixes);
      const others =
        silenced.length > 0 ? [await (await import('./set-aside/plan-ignore.ts')).ignoring(examination, silenced)] : [];
      return keepPrivateIn(project, await planFixes(snapshot, fixes, others), options.env);
    },
  };
}

/** A fix that overlaps a wider one changes nothing itself. The wider one may clear both, as when it deletes the line. */
function yieldingToWider(fixes: Fixable[]): Fixable[] {
  const widthOf = ({ fix }: Fixable): number =>
    fix.operations
      .flatMap((one) => (one.op === 'edit' ? one.edits : []))
      .reduce((sum, { expected }) => sum + expected.length, 0);
  const apart = new Set(withoutOverlaps(fixes.toSorted((a, b) => widthOf(b) - widthOf(a))));
  return fixes.map((one) => (apart.has(one) ? one : { ...one, fix: { ...one.fix, operations: [], edits: [] } }));
}

/** For fixes that a person chose, who may well accept a new finding. */
async function assertEffective(examination: Examination, fixes: Fixable[]): Promise<void> {
  const [failed] = (await tryFixes(examination, fixes, true)).ineffective;
  if (failed) throw ineffective(failed);
}

function ineffective({ id, file, line }: Finding): UserError {
  return new UserError(
    `The fix for ${id} (${file}:${line}) would not clear it, or overlaps another. No files were modified.`,
    {
      code: 'fix-ineffective',
      hint: 'Pick it alone, or edit the line yourself.',
    },
  );
}

export function isFixable(finding: Finding): finding is Fixable {
  return finding.fix !== undefined;
}

export function withId(findings: Finding[], id: string, command: string): Finding {
  const finding = findings.find((one) => one.id === id);
  if (!finding) {
    throw new UserError(`There is no finding with the id ${id}. No files were modified.`, {
      code: 'unknown-finding',
      hint: `It may be mended already. \`harness-gc ${command}\` shows the current ids.`,
    });
  }
  return finding;
}

export function pick(findings: Finding[], id: string, command: string): Fixable {
  const finding = withId(findings, id, command);
  if (isFixable(finding)) return finding;
  const sentence = finding.message.replace(/(?<![.?])$/, '.');
  throw new UserError(`${finding.file}:${finding.line} has no fix: ${sentence} No files were modified.`, {
    code: 'no-fix',
    hint: 'Edit the line yourself, or its source if the text is generated.',
  });
}

/** `others` are what else the plan does, or rests on. */
export function planFixes(snapshot: Snapshot, findings: Fixable[], others: Part[] = []): Promise<Plan> {
  return planOf({ snapshot }, [...findings.map(({ fix }) => fix), ...others]);
}

/** Of two fixes for the same bytes the first stays. The next run offers the other, if it is still needed. */
export function withoutOverlaps(findings: Fixable[]): Fixable[] {
  const reserved = new Reserved();
  return findings.filter(({ fix }) => reserved.tryAdd(fix.operations));
}
