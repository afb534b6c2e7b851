import { Refusal } from '../../../../core/errors.ts';
import type { Fix } from '../../../../core/finding.ts';
import { planOf } from '../../../../engine/files.ts';
import {
  DEFAULT_SECTION,
  everyEntry,
  findEntry,
  idOf,
  logOf,
  markPromoted,
  type OpenLog,
  openLog,
  promotionOf,
  type Reflection,
  refusePrivateProposal,
  said,
  verifyPromotion,
} from '../../../../features/memory/index.ts';
import { applyNow, planningAfresh } from '../../apply-now.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { usageError } from '../../invocation.ts';
import { entryRef } from './entry-json.ts';

export interface PromoteFlags {
  lesson?: string;
  section?: string;
  close?: string;
  agedOut?: boolean;
  supersededBy?: string;
}

export const promote = planningAfresh(promoteOnce);

async function promoteOnce(invocation: Invocation, name: string, flags: PromoteFlags): Promise<Outcome> {
  const log = await openLog({ ...invocation, writes: true, isListed: true });
  const { context } = log;
  const entry = findEntry((await logOf(context)).active, name);
  const verdict = await verifyPromotion(context, entry);
  if (verdict?.holds) {
    throw new Refusal(
      `Entry ${idOf(entry)} has a Promoted line already, and ${verdict.proof}. No files were modified.`,
      {
        code: 'already-promoted',
        hint: 'To archive it, run: harness-gc reflections archive',
      },
    );
  }
  const closing = await closingOf(context, entry, flags);
  const fix = closing === undefined ? await lessonFix(context, entry, flags) : markPromoted(context, entry, closing);
  const summary =
    closing === undefined ? `Promoted entry ${idOf(entry)} to AGENTS.md` : `Marked entry ${idOf(entry)}: ${closing}`;
  return applyNow(invocation, log, {
    command: 'reflections promote',
    summary,
    plan: await planOf(context, [fix]),
    result: { entry: entryRef(entry) },
  });
}

async function closingOf(
  context: OpenLog['context'],
  entry: Reflection,
  { close, agedOut, supersededBy }: PromoteFlags,
): Promise<string | undefined> {
  if (agedOut) return 'aged-out, no promotion warranted';
  if (close !== undefined) {
    if (!/\w/.test(close)) throw usageError('--close needs a reason.', 'For example: --close "fixed at the source"');
    return `no promotion (${close.trim()})`;
  }
  if (supersededBy === undefined) return undefined;
  const others = (await everyEntry(context)).filter((other) => other !== entry && other.date);
  return `superseded by ${(others.find(({ date }) => date === supersededBy) ?? findEntry(others, supersededBy)).date}`;
}

/** A proposal such as "Add to GOTCHAS: …" names its own section. */
function lessonFix(context: OpenLog['context'], entry: Reflection, { lesson, section }: PromoteFlags): Promise<Fix> {
  const [, named, proposal = ''] =
    /^(?:Add to (?:AGENTS\.md ?)?([A-Z_]{4,})?: *)?"?([\s\S]*?)"?$/.exec(said(entry, 'proposal')) ?? [];
  if (lesson === undefined && proposal === '')
    throw usageError(`Entry ${idOf(entry)} has no Proposal to take the lesson from.`, 'Word it with --lesson.');
  if (lesson === undefined) refusePrivateProposal(context, entry);
  const isBalanced = proposal.split('"').length % 2 === 1;
  return promotionOf(
    context,
    entry,
    lesson ?? (isBalanced ? proposal : proposal.replaceAll('"', '')),
    section ?? named ?? DEFAULT_SECTION,
  );
}
