import type { Plan } from '../../core/plan/plan.ts';
import { planJson, printJson } from '../../report/json.ts';
import { printable } from '../../report/printable.ts';
import { noteLines, paragraphs } from '../../report/text.ts';
import type { Collected } from './collect.ts';
import type { Outcome } from './command.ts';

interface Shown {
  plan: Plan;
  /** Those of the planning, which the preview has too. */
  notes: string[];
  preview(): string[][];
  /** The command's own keys. */
  json: object;
  status?: Outcome['status'];
}

/** What a command that collects prints at its end. */
export function collectedOutcome(run: Collected, { plan, notes, preview, json, status = 'done' }: Shown): Outcome {
  const { runId, wasShown, verdict } = run;
  return {
    status,
    render: (format, paint) =>
      format === 'json'
        ? printJson({
            plan: planJson(plan),
            executed: runId !== undefined,
            runId,
            notes: [...notes, ...run.notes],
            ...json,
          })
        : paragraphs([...(wasShown ? [] : preview()), noteLines(run.notes, paint), [printable(verdict)]]),
  };
}
