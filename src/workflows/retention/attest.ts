// Tells a harness's audit chain what retention has done.

import { createHash } from 'node:crypto';
import { refuseFutureDeletion } from '../../core/apply/apply.ts';
import { reasonOf } from '../../core/apply/refusals.ts';
import { groupBy } from '../../core/collections.ts';
import { Refusal, UserError } from '../../core/errors.ts';
import type { Change } from '../../core/journal/change.ts';
import { projectOf, undoneIds } from '../../core/journal/run.ts';
import { type Input, type Plan, PROJECT } from '../../core/plan/plan.ts';
import type { Attestation } from '../../core/plan/saved-plan.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { unlistedTree } from '../../core/snapshot/working-tree.ts';
import { ANCHOR, appendTo, type Chain, describeBreak, type Tip, verifyChain } from '../../formats/crewhaus/audit.ts';
import { inState, orRefuse } from '../../formats/crewhaus/layout.ts';
import { type JournalOptions, openJournal } from '../project-journal.ts';
import { Series, type SeriesOptions } from '../series.ts';

const KIND = 'retention_enforcement';
const TRIES = 4;
/** Of a run that deletes sessions, and so owes the chain a record. */
const ATTESTED = /^(?:retention (?:sweep|purge)|hook session-end|apply)\b/;

export interface Evidence {
  seq: number;
  hash: string;
}

/** A harness's chain, read afresh each time but never twice over the same records. */
export class AuditLog {
  readonly folder: string;
  private tip: Tip | undefined;

  constructor(
    private readonly root: string,
    harness: string,
  ) {
    this.folder = inState(harness, 'audit');
  }

  /** A daemon may be between its record and its anchor, so a break at the very end is looked at again. */
  async read(): Promise<Chain> {
    let chain = await verifyChain(unlistedTree(this.root), this.folder, this.tip);
    for (let tries = 1; tries < TRIES && (chain.broken?.line === 0 || chain.broken?.isLikelyCrash); tries++) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      const again = await verifyChain(unlistedTree(this.root), this.folder, chain.tip);
      if (!again.broken || again.tip.count > chain.tip.count) chain = again;
    }
    if (!chain.broken) this.tip = chain.tip;
    return chain;
  }

  /** To append to any other would fork it for good. */
  async whole(): Promise<Chain> {
    const chain = await orRefuse(() => this.read());
    if (!chain.broken && (chain.anchor || chain.tip.count === 0)) return chain;
    const what = chain.broken
      ? describeBreak(this.folder, chain.broken)
      : `${this.folder} has records but no ${ANCHOR}, so its tail cannot be checked.`;
    throw new Refusal(`${what} No evidence can be added to it. No files were modified.`, {
      code: 'audit-broken',
      hint: 'It is never repaired unasked. Restore the folder from a backup, or move it away to start a new chain.',
    });
  }

  async next(payload: object, now: number): Promise<Evidence & { plan: Plan }> {
    const chain = await this.whole();
    const snapshot = unlistedTree(this.root);
    const entry = { ts: Math.min(now, Date.now()), kind: KIND, payload };
    const { operations, ...evidence } = appendTo(this.folder, chain, entry, (path) => !locate(snapshot, path));
    const place = { root: PROJECT, path: `${this.folder}/${ANCHOR}` };
    const input: Input = chain.anchor
      ? {
          ...place,
          state: 'content',
          size: chain.anchor.length,
          sha256: createHash('sha256').update(chain.anchor).digest('hex'),
        }
      : { ...place, state: 'absent' };
    return { ...evidence, plan: { operations, inputs: [input], locks: [] } };
  }

  async append(series: Series, payload: object, now: number): Promise<Evidence> {
    for (let tries = 1; ; tries++) {
      const { plan, ...evidence } = await this.next(payload, now);
      try {
        await series.record(plan);
      } catch (error) {
        const hasRaced = error instanceof Refusal && ['plan-outdated', 'target-exists', 'locked'].includes(error.code);
        if (hasRaced && tries < TRIES) continue;
        throw error;
      }
      const { broken } = await this.read();
      if (!broken) return evidence;
      throw new UserError(`Another program wrote at the same moment. ${describeBreak(this.folder, broken)}`, {
        code: 'audit-broken',
        hint: 'Stop the daemon before the next run.',
      });
    }
  }
}

export interface Attested {
  runId: string;
  notes: string[];
  evidence?: Evidence;
  series: Series;
}

/** Verifies first, so that nothing is deleted of which no record can be made. */
export async function executeAttested(
  options: SeriesOptions,
  plan: Plan,
  attestation: Attestation | undefined,
  log = attestation && new AuditLog(options.root, attestation.harness),
): Promise<Attested> {
  const series = new Series(options);
  const now = options.now?.getTime() ?? Date.now();
  refuseFutureDeletion(plan, options.now);
  await log?.whole();
  if (log && attestation) await payDebts(options, attestation.harness, log, now);
  await series.apply(plan);
  const evidence =
    attestation &&
    (await log?.append(series, attestation.payload, now).catch((cause: unknown) => {
      if (!series.isUndoable) throw cause;
      throw new UserError(`Run ${series.id} was applied, but its audit record is not in order. ${reasonOf(cause)}.`, {
        code: 'evidence-failed',
        hint: `The next sweep adds a record that is missing. To take the run back: harness-gc undo ${series.id}`,
        cause,
      });
    }));
  return { runId: series.id, notes: [...series.notes], evidence, series };
}

/** A run that died between its deletions and its record gets that record now. */
async function payDebts(options: SeriesOptions, harness: string, log: AuditLog, now: number): Promise<void> {
  const { journal, territory } = openJournal(options);
  const runs = journal
    .runs(territory.project)
    .filter((run) => projectOf(run) === territory.project && run.status === 'applied');
  const settled = new Set([...undoneIds(runs), ...runs.map(({ partOf }) => partOf)]);
  for (const run of runs.filter(({ id, partOf, command }) => !partOf && !settled.has(id) && ATTESTED.test(command))) {
    const deletedSessionIds = sessionsIn(journal.effectOf(run).changes.filter(({ after }) => !after)).get(harness);
    if (!deletedSessionIds) continue;
    const payload = { action: 'sweep', dryRun: false, deletedSessionIds, deletedAt: run.time };
    await log.append(new Series({ ...options, id: run.id }), payload, now);
  }
}

/** No record is ever cut out, so an undo is answered by one more. Returns notes. */
export async function attestUndo(options: JournalOptions, runId: string): Promise<string[]> {
  const { journal } = openJournal(options);
  const runs = journal.runs();
  const undo = runs.find(({ id }) => id === runId);
  let first = undo;
  while (first?.undoes) first = runs.find(({ id }) => id === first?.undoes);
  if (!undo || !ATTESTED.test(first?.command ?? '')) return [];
  const { changes } = journal.effectOf(undo);
  const key = changes.some(({ after }) => after) ? 'restoredSessionIds' : 'deletedSessionIds';
  const notes: string[] = [];
  for (const [harness, ids] of sessionsIn(changes)) {
    const series = new Series({ ...options, id: runId, command: 'undo', summary: undo.summary });
    await new AuditLog(options.root, harness)
      .append(series, { action: 'undo', dryRun: false, [key]: ids }, Date.now())
      .then(
        ({ seq }) => notes.push(`The audit chain keeps the sweep's record, and has this undo as record ${seq}.`),
        (error: unknown) => notes.push(`The audit chain was not told of this undo. ${reasonOf(error)}.`),
      );
  }
  return notes;
}

/** By harness. */
function sessionsIn(changes: Change[]): Map<string, string[]> {
  const found = changes.flatMap(({ root, path }) => {
    const [, harness = '', id] = /^(?:(.*)\/)?\.crewhaus\/sessions\/(sess_[0-9a-f]{16})\.json$/.exec(path) ?? [];
    return id && root === PROJECT ? { harness, id: `session:${id}` } : [];
  });
  return new Map(
    [...groupBy(found, ({ harness }) => harness)].map(([harness, own]) => [harness, own.map(({ id }) => id)]),
  );
}
