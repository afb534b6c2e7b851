// The one path of a review, whoever reads: what is due, an answer that is verified, and a plan for the ledger.

import type { Problem } from '../../core/check.ts';
import { UserError } from '../../core/errors.ts';
import type { Reviewed } from '../../core/figures.ts';
import type { Finding } from '../../core/finding.ts';
import type { Part, Plan } from '../../core/plan/plan.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import { type CheckOptions, openAndExamine } from '../../engine/check.ts';
import { type Examination, runChecks } from '../../engine/examine.ts';
import { planOf } from '../../engine/files.ts';
import { byPlace } from '../../engine/findings.ts';
import type { Project } from '../../engine/project.ts';
import { staleStatement } from './checks/stale-statement.ts';
import { coverageOf } from './coverage.ts';
import { recordOf } from './ledger/record.ts';
import { type Reviews, reviewsOf } from './ledger/reviews.ts';
import { type Queue, queueOf } from './reading/queue.ts';
import type { Verified } from './reading/verify.ts';

export interface Review {
  project: Project;
  reviews: Reviews;
  queue: Queue;
  reviewed: Reviewed | undefined;
  /** Files that could not be read, the ledger's among them. */
  problems: Problem[];
  notes: string[];
}

export interface Recorded extends Verified {
  part: Part;
  plan: Plan;
  /** Those of `stale-statement` in the passages that were read, as `check` will report them. */
  findings: Finding[];
  /** Whether a finding lies in a passage that was read. */
  wasRead(finding: Finding): boolean;
  /** With the plan applied. */
  reviewed: Reviewed | undefined;
}

/** The checks run first, since the reader is told what they know. */
export async function openReview(options: CheckOptions & { budget?: number | undefined }): Promise<Review> {
  const { project, report, results } = await openAndExamine({ ...options, only: ['documentation'], all: true });
  // How far another check has searched says nothing about the review.
  const ofOthers = results.flatMap(({ check, notes = [] }) => (check.id === staleStatement.id ? [] : notes));
  const notes = report.notes.filter((note) => !ofOthers.includes(note));
  return reviewOf({ project, report: { ...report, notes } }, options.budget);
}

export async function reviewOf(
  { project, report }: Pick<Examination, 'project' | 'report'>,
  budget?: number,
): Promise<Review> {
  const { context } = project;
  // Without that check nothing would ever test the ledger, and no broken witness would make a passage due.
  if (context.policy.severity[staleStatement.id] === 'off') {
    throw new UserError(`${staleStatement.id} is switched off in harness-gc.json, so a review would have no effect.`, {
      code: 'check-off',
      hint: 'Take it out of "severity" there.',
    });
  }
  const reviews = await reviewsOf(context);
  // A witness in doubt is a question for the reader. The doubts of other checks would only mislead it.
  const known = report.findings.filter(({ severity, check }) => severity !== 'info' || check === staleStatement.id);
  return {
    project,
    reviews,
    queue: await queueOf(context, reviews, known, budget),
    reviewed: await coverageOf(context, reviews),
    problems: report.problems,
    notes: report.notes,
  };
}

export async function recordReview({ project: { context }, reviews }: Review, verified: Verified): Promise<Recorded> {
  const part = recordOf(context, reviews, verified.readings);
  const plan = await planOf(context, [part]);
  const after = { ...context, snapshot: await overlay(context.snapshot, plan.operations) };
  const [result] = await runChecks(after, [staleStatement], true);
  if (result?.failure !== undefined) throw new Error(result.failure);
  const wasRead = ({ file, line }: Finding): boolean =>
    verified.readings.some(
      ({ passage }) => passage.document.path === file && passage.line <= line && line <= passage.lastLine,
    );
  return {
    ...verified,
    part,
    plan,
    wasRead,
    findings: (result?.findings ?? []).filter(wasRead).sort(byPlace),
    reviewed: await coverageOf(after, await reviewsOf(after)),
  };
}
