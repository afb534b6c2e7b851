import type { Finding } from '../../../core/finding.ts';
import type { Part } from '../../../core/plan/plan.ts';
import { amount } from '../../../core/text/phrases.ts';
import { examine } from '../../../engine/examine.ts';
import type { Project } from '../../../engine/project.ts';
import { type AgentOptions, loadReview, staleStatement } from '../../review/index.ts';

/** The change to the ledger that a rule's review has made. */
export interface RuleReview {
  part: Part;
  /** Such as "3 passages, with 1 finding and 9 witnesses". */
  extent: string;
}

interface Reviewed {
  review: RuleReview | undefined;
  /** The rule's findings, with the model's in place of those that the last review left in the same passages. */
  findings: Finding[];
  notes: string[];
  costUsd: number | undefined;
  failures: string[];
}

/** What `review --agent` does with no budget: it reads what is due, which is usually little or nothing. */
export async function reviewForRule(project: Project, known: Finding[], options: AgentOptions): Promise<Reviewed> {
  const { acceptedOf, acceptedPhrase, readByAgent, recordReview, reviewOf } = await loadReview();
  const review = await reviewOf(await examine(project, { only: ['documentation'], all: true }));
  const asked = await readByAgent(review, options);
  const { part, findings, dropped, wasRead } = await recordReview(review, asked);
  const extent = acceptedPhrase(acceptedOf(asked));
  const nothingTaken = asked.readings.length === 0 && dropped.length > 0;
  return {
    review: part.operations.length > 0 ? { part, extent } : undefined,
    findings: [...known.filter((one) => one.check !== staleStatement.id || !wasRead(one)), ...findings],
    notes: [
      ...(asked.readings.length > 0 ? [`the agent reviewed ${extent}`] : []),
      ...(dropped.length > 0
        ? [`dropped ${amount(dropped.length, 'item')} of the review that could not be verified`]
        : []),
      ...asked.notes,
    ],
    costUsd: asked.costUsd,
    failures: [...asked.failures, ...(nothingTaken ? ['Nothing that the agent said could be verified.'] : [])],
  };
}
