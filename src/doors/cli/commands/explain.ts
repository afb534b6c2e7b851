import type { Check } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { didYouMean } from '../../../core/policy/spelling.ts';
import { loadChecks } from '../../checks.ts';
import type { Outcome } from '../command.ts';
import { plainOutcome } from '../plain-outcome.ts';

export async function explain(wanted: string | undefined): Promise<Outcome> {
  const checks = await loadChecks();
  if (wanted === undefined) return listChecks(checks, 'CATEGORY');
  const members = checks.filter(({ category }) => category === wanted);
  if (members.length > 0) return listChecks(members, wanted);
  const check = checks.find(({ id }) => id === wanted);
  if (!check) {
    const names = unique(checks.flatMap(({ id, category }) => [category, id]));
    throw new UserError(`Unknown check "${wanted}".`, { code: 'unknown-check', hint: didYouMean(wanted, names) });
  }
  const { id, category, summary, needs, explanation } = check;
  return plainOutcome({
    json: { result: { id, category, summary, needs, explanation } },
    lines: [`${id} (${category})`, '', summary, '', ...explanation.trim().split('\n')],
  });
}

function listChecks(shown: readonly Check[], selector: string): Outcome {
  const width = Math.max(...shown.map(({ id }) => id.length));
  const groups = [...groupBy(shown, ({ category }) => category)].flatMap(([category, checks]) => [
    category,
    ...checks.map(({ id, summary }) => `  ${id.padEnd(width)}  ${summary}`),
    '',
  ]);
  return plainOutcome({
    json: { result: { checks: shown.map(({ id, category, summary, needs }) => ({ id, category, summary, needs })) } },
    lines: [
      ...groups,
      `To run them: harness-gc check --only ${selector}`,
      'For the evidence and the fix of one: harness-gc explain CHECK',
    ],
  });
}
