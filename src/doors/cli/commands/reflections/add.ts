import { UserError } from '../../../../core/errors.ts';
import { overlay } from '../../../../core/snapshot/overlay.ts';
import { planOf } from '../../../../engine/files.ts';
import type { NewEntry } from '../../../../features/memory/index.ts';
import { additionOf, logOf, openLog } from '../../../../features/memory/index.ts';
import { leadingDay, today } from '../../../../formats/dates.ts';
import { applyNow, planningAfresh } from '../../apply-now.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { usageError } from '../../invocation.ts';
import { entryRef } from './entry-json.ts';

type AddFlags = Omit<NewEntry, 'date'> & { date?: string };

export const add = planningAfresh(addOnce);

async function addOnce(invocation: Invocation, flags: AddFlags): Promise<Outcome> {
  const blank = Object.entries(flags).find(([, value]) => value.trim() === '')?.[0];
  if (blank) throw usageError(`--${blank} is empty.`, 'Give it some text, or "none".');
  const log = await openLog({ ...invocation, writes: true });
  const { context } = log;
  const date = flags.date === undefined ? today(context.now) : leadingDay(flags.date);
  if (!date) throw usageError(`--date "${flags.date}" is not one day.`, 'Write it as 2026-03-02.');
  const plan = await planOf(context, [{ operations: await additionOf(context, { ...flags, date }), premises: [] }]);

  const known = new Set((await logOf(context)).active.map(({ key }) => key));
  const after = (await logOf({ ...context, snapshot: await overlay(context.snapshot, plan.operations) })).active;
  const [entry, ...others] = after.filter(({ key }) => !known.has(key));
  if (!entry || others.length > 0) {
    throw new UserError(
      'The log has this very entry already, or ends in a way that would hide it. No files were modified.',
      {
        code: 'not-added',
        hint: 'Look at the end of the log, for a comment or a code block that is left open.',
      },
    );
  }
  const result = { entry: entryRef(entry) };
  return applyNow(invocation, log, {
    command: 'reflections add',
    summary: `Added entry ${result.entry.id} to ${result.entry.file}`,
    plan,
    result,
  });
}
