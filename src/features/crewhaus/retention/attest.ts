// Tells a harness's audit chain what retention has done.

import { setTimeout } from 'node:timers/promises';
import { refuseFutureDeletion } from '../../../core/apply/apply.ts';
import { reasonOf } from '../../../core/apply/refusals.ts';
import { sha256 } from '../../../core/digest.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import type { JournalChange } from '../../../core/journal/change.ts';
import type { Run } from '../../../core/journal/run.ts';
import { type Input, type Plan, PROJECT } from '../../../core/plan/plan.ts';
import type { Attestation } from '../../../core/plan/saved-plan.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { unlistedTree } from '../../../core/snapshot/working-tree.ts';
import { type JournalOptions, openJournal } from '../../../engine/project-journal.ts';
import { despiteRaces } from '../../../engine/races.ts';
import { Series, type SeriesOptions } from '../../../engine/series.ts';
import { ANCHOR, appendTo, type Chain, describeBreak, type Tip, verifyChain } from '../format/audit.ts';
import { inState, orRefuse } from '../format/layout.ts';

const KIND = 'retention_enforcement';
const TRIES = 4;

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
      await setTimeout(20);
      const again = await verifyChain(unlistedTree(this.root), this.folder, chain.tip);
      if (!again.broken || again.tip.count > chain.tip.count) chain = again;
    }
    if (!chain.broken) this.tip = chain.tip;
    return chain;
  }

  /** Refuses a broken chain, since appending to one would fork it for good. */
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
          sha256: sha256(chain.anchor),
        }
      : { ...place, state: 'absent' };
    return { ...evidence, plan: { operations, inputs: [input], locks: [] } };
  }

  async append(series: Series, payload: object, now: number): Promise<Evidence> {
    const evidence = await despiteRaces(TRIES, async () => {
      const { plan, ...next } = await this.next(payload, now);
      // Another sweep may have taken this run for dead and recorded it. If it does so later, our plan is outdated.
      if (await series.hasRecord()) return this.last();
      await series.record(plan);
      return next;
    });
    const { broken } = await this.read();
    if (!broken) return evidence;
    throw new UserError(`Another program wrote at the same moment. ${describeBreak(this.folder, broken)}`, {
      code: 'audit-broken',
      hint: 'Stop the daemon before the next run.',
    });
  }

  private async last(): Promise<Evidence> {
    const { tip } = await this.whole();
    return { seq: tip.count - 1, hash: tip.hash };
  }

  /** For a series whose plan may stand already, so that a failure is no longer a refusal. */
  async attest(series: Series, payload: object, now: number, remedy: string): Promise<Evidence> {
    return this.append(series, payload, now).catch((cause: unknown) => {
      if (!series.isUndoable) throw cause;
      throw new UserError(`Run ${series.id} was applied, but its audit record is not in order. ${reasonOf(cause)}.`, {
        code: 'evidence-failed',
        hint: `${remedy} To take the run back: harness-gc undo ${series.id}`,
        cause,
      });
    });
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
  { harness, payload }: Attestation,
  log = new AuditLog(options.root, harness),
): Promise<Attested> {
  const now = options.now?.getTime() ?? Date.now();
  refuseFutureDeletion(plan, options.now);
  await log.whole();
  await addMissingRecords(options, harness, log, now);
  const series = new Series({ ...options, attests: harness });
  await series.apply(plan);
  const evidence = await log.attest(series, payload, now, 'The next sweep adds a record that is missing.');
  return { runId: series.id, notes: [...series.notes], evidence, series };
}

/** No record is ever cut out, so an undo is answered by one more. Returns notes. */
export function attestUndo(options: JournalOptions, harness: string): Promise<string[]> {
  return addMissingRecords(options, harness, new AuditLog(options.root, harness), Date.now()).then(
    (record) =>
      record ? [`The audit chain keeps the sweep's record, and has this undo as record ${record.seq}.`] : [],
    (error: unknown) => [
      `The audit chain was not told of this undo, which the next sweep makes up for. ${reasonOf(error)}.`,
    ],
  );
}

/** Adds a record for each run that has none: an undo, or a sweep that died after its deletions. Returns the last. */
async function addMissingRecords(
  options: JournalOptions,
  harness: string,
  log: AuditLog,
  now: number,
): Promise<Evidence | undefined> {
  const { journal, writeScope } = openJournal(options);
  const runs = journal.ownRuns(writeScope.project).filter(({ status }) => status === 'applied');
  const settled = new Set(runs.map(({ partOf }) => partOf));
  const unrecorded = runs.filter(({ id, partOf, attests }) => attests === harness && !partOf && !settled.has(id));
  let last: Evidence | undefined;
  for (const run of unrecorded.reverse()) {
    const payload = payloadOf(run, journal.effectOf(run).changes);
    const { id, command, summary } = run;
    if (payload) last = await log.append(new Series({ ...options, id, command, summary }), payload, now);
  }
  return last;
}

function payloadOf({ undoes, time }: Run, changes: JournalChange[]): object | undefined {
  const ids = changes.flatMap(({ root, path }) => {
    const id = /(?:^|\/)(sess_[0-9a-f]{16})\.json$/.exec(path)?.[1];
    return id && root === PROJECT ? `session:${id}` : [];
  });
  if (ids.length === 0) return undefined;
  if (!undoes) return { action: 'sweep', dryRun: false, deletedSessionIds: ids, deletedAt: time };
  const key = changes.some(({ after }) => after) ? 'restoredSessionIds' : 'deletedSessionIds';
  return { action: 'undo', dryRun: false, [key]: ids };
}
