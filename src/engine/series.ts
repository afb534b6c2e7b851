import { setTimeout } from 'node:timers/promises';
import { newRunId, type Run, undoneIds } from '../core/journal/run.ts';
import type { Plan, Roots } from '../core/plan/plan.ts';
import { type ExecuteOptions, executePlan } from './apply.ts';
import { openJournal } from './project-journal.ts';

const [MOST_WAITS, WAIT_MS] = [40, 25];

export type SeriesOptions = Omit<ExecuteOptions, 'plan'>;

/** Several plans under one run id. One can be undone. The others are evidence, which outlives an undo and a failure. */
export class Series {
  readonly id: string;
  readonly notes = new Set<string>();
  isUndoable = false;

  constructor(private readonly options: SeriesOptions) {
    this.id = options.id ?? newRunId();
  }

  async apply(plan: Plan): Promise<void> {
    await this.execute({ plan, id: this.id });
    this.isUndoable = plan.operations.length > 0;
  }

  /** `roots` are for this plan alone, beside those of the series. */
  record(plan: Plan, summary = this.options.summary, roots?: Roots): Promise<void> {
    return this.execute({ plan, summary, roots: { ...this.options.roots, ...roots }, id: undefined, partOf: this.id });
  }

  /** Whether any process has added a record to it. One that is being written gets a moment, since its writer may be dead. */
  async hasRecord(): Promise<boolean> {
    const { journal, writeScope } = openJournal(this.options);
    for (let waits = 0; ; waits++) {
      const statuses = journal
        .runs(writeScope.project)
        .flatMap(({ partOf, status }) => (partOf === this.id ? status : []));
      if (waits === MOST_WAITS || !statuses.includes('applying')) return statuses.includes('applied');
      await setTimeout(WAIT_MS);
    }
  }

  /** An undo, and the run that it took back, may have copies of the same files. Those go too. */
  eraseOriginals(): void {
    const { journal } = openJournal(this.options);
    const runs = journal.runs();
    const marksOf = (run: Run): string[] =>
      journal
        .effectOf(run)
        .changes.flatMap(({ root, path, before }) =>
          before?.kind === 'file' ? [`${run.roots[root]}/${path}`, before.sha256] : [],
        );
    const erased = new Set(runs.filter(({ id }) => id === this.id).flatMap(marksOf));
    const undone = undoneIds(runs);
    for (const run of erased.size > 0 ? runs : []) {
      const isSpent = run.status === 'applied' && (undone.has(run.id) || run.undoes !== undefined);
      if (run.id === this.id || (isSpent && marksOf(run).some((mark) => erased.has(mark)))) journal.eraseOriginals(run);
    }
    this.isUndoable = false;
  }

  private async execute(own: Partial<ExecuteOptions> & { plan: Plan }): Promise<void> {
    if (own.plan.operations.length === 0) return;
    for (const note of (await executePlan({ ...this.options, ...own })).notes) this.notes.add(note);
  }
}
