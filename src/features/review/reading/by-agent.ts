import { inBatches, unique } from '../../../core/collections.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import { type AgentOptions, type Asked, askAll, KeptAnswers } from '../agent.ts';
import type { Review } from '../review.ts';
import { briefOf } from './brief.ts';
import type { Due } from './queue.ts';
import { ANSWER_SCHEMA } from './schema.ts';
import { joined, type Verified, verifyAnswer } from './verify.ts';

/** About 6 KB. With more, a model looks up less of each passage. With less, our instructions are most of what is sent. */
const TOKENS_PER_REQUEST = 1500;

export interface AgentReading extends Verified, Asked {
  /** Passages whose answers an earlier run had kept. */
  reused: number;
}

export async function readByAgent(review: Review, options: AgentOptions): Promise<AgentReading> {
  const { project, reviews, queue } = review;
  const kept = new KeptAnswers(project, options);
  const verify = (passage: Due, items: unknown[]): Promise<Verified> => verifyAnswer(project.context, [passage], items);
  // What the ledger says of it is part of the key, so the answer behind a broken witness is not taken again.
  const keyOf = ({ id, document, start, end }: Due): string => {
    const known = reviews.statementsIn(document).filter((one) => start <= one.start && one.start < end);
    return JSON.stringify(['review', id, known.map(({ entry }) => entry)]);
  };

  const results = new Map<Due, Verified>();
  for (const passage of queue.chosen) {
    const earlier = kept.read(keyOf(passage));
    const again = await verify(passage, listOf(valueAt(earlier, 'items')));
    // If more of it fails now, the code has changed under it.
    if (again.readings.length > 0 && again.dropped.length === valueAt(earlier, 'dropped')) results.set(passage, again);
  }
  const reused = results.size;
  const open = queue.chosen.filter((passage) => !results.has(passage));
  // Neighbours in the queue go together, since they speak of the same code.
  const questions = inBatches(open, ({ tokens }) => tokens, TOKENS_PER_REQUEST).map((passages) => ({
    prompt: briefOf(passages),
    about: `${passages[0]?.document.path}:${passages[0]?.line}`,
    async take(all: unknown[]): Promise<void> {
      for (const passage of passages) {
        const items = all.filter((item) => textAt(item, 'id') === passage.id);
        const unanswered = { readings: [], dropped: [{ passage: passage.id, reason: 'the model did not answer it' }] };
        const result = items.length > 0 ? await verify(passage, items) : unanswered;
        results.set(passage, result);
        kept.write(keyOf(passage), { items, dropped: result.dropped.length });
      }
    },
  }));
  const what = `${amount(open.length, 'passage')} of ${listed(unique(open.map(({ document }) => document.path)), 3)}`;
  const asked = await askAll(project, options, { what, schema: ANSWER_SCHEMA, questions });
  return { ...joined(queue.chosen.flatMap((passage) => results.get(passage) ?? [])), ...asked, reused };
}
