import { amount } from '../../../../core/text/phrases.ts';
import type { Draft } from '../../../../features/twining/index.ts';
import { amend, planInStore, replanning, unarchive, unknownDecision } from '../../../../features/twining/index.ts';
import { applyNow } from '../../apply-now.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { atStore, problemNotes } from './in-store.ts';

export function restore(invocation: Invocation, ids: string[], { reason }: { reason?: string }): Promise<Outcome> {
  return act(
    invocation,
    'store unarchive',
    async (draft) => {
      const result = await unarchive(draft, { ids, reason });
      if (result.restored.length + result.not_archived.length > 0) return result;
      throw unknownDecision(result.not_found, 'Check the id. An entry comes back with "undo".');
    },
    (result) => ({
      summary:
        result.restored.length > 0 ? `Restored ${amount(result.restored.length, 'decision')}` : 'Nothing was restored',
      notes: [
        ...result.assumed_active.map((id) => `The earlier status of ${id} is unknown, so it is now active.`),
        ...result.not_archived.map((id) => `${id} is not archived.`),
        ...result.not_found.map((id) => `There is no decision ${id}. An entry comes back with "undo".`),
      ],
    }),
  );
}

export function extend(
  invocation: Invocation,
  id: string,
  flags: { addAffectedFiles?: string[]; addAffectedSymbols?: string[]; reason?: string; agentId?: string },
): Promise<Outcome> {
  const amendment = { ...flags, id, files: flags.addAffectedFiles, symbols: flags.addAffectedSymbols };
  return act(
    invocation,
    'store amend',
    (draft) => amend(draft, amendment),
    ({ added_files: files, added_symbols: symbols, graph_error: error }) => ({
      summary:
        files.length + symbols.length > 0
          ? `Added ${amount(files.length, 'file')} and ${amount(symbols.length, 'symbol')} to ${id}`
          : `${id} has them all already`,
      notes: error ? [`The graph was left as it is: ${error}`] : [],
    }),
  );
}

function act<Result extends object>(
  invocation: Invocation,
  command: string,
  work: (draft: Draft) => Promise<Result>,
  tell: (result: Result) => { summary: string; notes: string[] },
): Promise<Outcome> {
  return replanning(async () => {
    const change = await planInStore({ ...invocation, writes: true }, work);
    const { root, plan, found: result } = change;
    const { summary, notes } = tell(result);
    return applyNow(
      atStore(invocation, change),
      { root, notes: [...notes, ...problemNotes(change.problems), ...change.notes] },
      { command, summary, plan, result },
    );
  });
}
