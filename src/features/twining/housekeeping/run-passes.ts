import { UserError } from '../../../core/errors.ts';
import type { Draft } from './draft.ts';
import { type Aged, aged, METRICS_DAYS, STALE_DAYS, type Surroundings } from './pass.ts';
import { type AmendCandidates, amendCandidates } from './passes/amend-candidates.ts';
import { archiveEntries } from './passes/archive.ts';
import { link, missingBacklinks } from './passes/backlinks.ts';
import { type Compaction, compactArchives } from './passes/compaction.ts';
import { deduplicate } from './passes/deduplicate.ts';
import { repairScopes, type ScopeRepair } from './passes/entity-scopes.ts';
import { type IndexRepair, rebuildIndex, repairIndex } from './passes/index-repair.ts';
import { type MergeSweep, NO_SWEEP, sweepBranches } from './passes/merge-sweep.ts';
import { rotateMetrics } from './passes/metrics.ts';
import { promote, staleProvisionals } from './passes/provisionals.ts';
import { pruneEntities } from './passes/prune.ts';
import { deduplicateRelations, type RelationDedup } from './passes/relations.ts';
import { type Stale, staleRecords } from './passes/staleness.ts';
import { warningsOf } from './passes/warnings.ts';

const MOST_NEAR_DUPLICATES = 50;

export interface HousekeepingOptions {
  archive?: boolean;
  staleDays?: number;
  metricsRetentionDays?: number;
  promoteProvisionals?: boolean;
  stalenessReview?: boolean;
  mergeSweep?: boolean;
  dedupRelations?: boolean;
  amendCandidates?: boolean;
  compactArchives?: boolean;
  repairEntityScopes?: boolean;
  repairIndex?: boolean;
}

/** What the passes found and planned, under Twining's own names. */
export interface Housekeeping {
  archived: { count: number; kept_open: number };
  deduplicated: {
    removed: number;
    near_duplicates: { count: number; items: { ids: string[]; summary: string; scope: string }[] };
  };
  stale_provisionals: { count: number; items: Aged[] };
  promoted_provisionals: { count: number; ids: string[] };
  dangling_warnings: { count: number; items: (Aged & { resolved: boolean })[] };
  graph_pruned: { removed: number; items: { id: string; name: string; type: string }[] };
  metrics_rotated: { removed: number };
  superseded_backfill: { fixed: number; dangling: number; items: { id: string; superseded_by: string }[] };
  staleness_review?: { threshold: number; candidates: Stale[] };
  relation_dedup?: RelationDedup;
  amend_candidates?: AmendCandidates;
  merge_sweep?: MergeSweep;
  archive_compaction?: Compaction;
  entity_scope_repair?: ScopeRepair;
  index_repair?: IndexRepair;
  index_repair_error?: string;
  failed_passes: { pass: string; reason: string }[];
}

/** Runs the passes in Twining's order. Each sees the draft as those before it leave it, and none stops another. */
export async function housekeeping(
  draft: Draft,
  options: HousekeepingOptions,
  around: Surroundings,
): Promise<Housekeeping> {
  const { staleDays = STALE_DAYS, metricsRetentionDays = METRICS_DAYS } = options;
  const failed: Housekeeping['failed_passes'] = [];
  const pass = async <Found>(
    name: string,
    isAsked: boolean | undefined,
    run: () => Promise<Found>,
  ): Promise<Found | undefined> => {
    try {
      return isAsked ? await run() : undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      failed.push({ pass: name, reason: `${error.message} ${error.hint}` });
      return undefined;
    }
  };
  const hasIndex = draft.store.backend === 'files';

  // The index is repaired earlier than in Twining, since the passes on decisions cannot run with a broken one.
  const rebuilt = await pass('index_repair', options.repairIndex && hasIndex, () => rebuildIndex(draft));
  const archived = await pass('archive', options.archive, () => archiveEntries(draft));
  const duplicates = await pass('deduplicate', true, () => deduplicate(draft));
  const warnings = (await pass('dangling_warnings', true, () => warningsOf(draft))) ?? [];
  const provisionals = (await pass('stale_provisionals', true, () => staleProvisionals(draft, staleDays))) ?? [];
  const promoted = options.promoteProvisionals ? promote(draft, provisionals) : [];
  const pruned = (await pass('graph_prune', true, () => pruneEntities(draft))) ?? [];
  const rotated = (await pass('metrics_rotation', true, () => rotateMetrics(draft, metricsRetentionDays))) ?? 0;
  const stale = (await pass('staleness_review', options.stalenessReview, () => staleRecords(draft, around))) ?? [];
  const relation_dedup = await pass('relation_dedup', options.dedupRelations, () => deduplicateRelations(draft));
  const amend_candidates = await pass('amend_candidates', options.amendCandidates, () => amendCandidates(draft));
  const sweep = await pass('merge_sweep', options.mergeSweep, () => sweepBranches(draft, around));
  const { links = [], dangling = [] } = (await pass('superseded_backfill', true, () => missingBacklinks(draft))) ?? {};
  for (const one of links) await link(draft, one);
  const archive_compaction = await pass('archive_compaction', options.compactArchives, () => compactArchives(draft));
  const entity_scope_repair = await pass('entity_scope_repair', options.repairEntityScopes, () => repairScopes(draft));
  const swept = new Set(sweep?.candidates.map(({ id }) => id));
  const index_repair =
    rebuilt ?? (await pass('index_repair', options.repairIndex && hasIndex, () => repairIndex(draft)));

  const near = duplicates?.near ?? [];
  const nearItems = near.slice(0, MOST_NEAR_DUPLICATES).map((rows) => ({
    ids: rows.slice(0, MOST_NEAR_DUPLICATES).map(({ value }) => value.id),
    summary: rows[0]?.value.summary ?? '',
    scope: rows[0]?.value.scope ?? '',
  }));
  return {
    archived: archived ?? { count: 0, kept_open: 0 },
    deduplicated: {
      removed: duplicates?.removed.length ?? 0,
      near_duplicates: { count: near.length, items: nearItems },
    },
    stale_provisionals: { count: provisionals.length, items: provisionals.map(({ value }) => aged(value, draft.now)) },
    promoted_provisionals: { count: promoted.length, ids: promoted },
    dangling_warnings: { count: warnings.length, items: warnings.map(({ item }) => item) },
    graph_pruned: {
      removed: pruned.length,
      items: pruned.map(({ value: { id, name, type } }) => ({ id, name, type })),
    },
    metrics_rotated: { removed: rotated },
    superseded_backfill: {
      fixed: links.length,
      dangling: dangling.length,
      items: links.map(({ target, successor }) => ({ id: target.value.id, superseded_by: successor.value.id })),
    },
    staleness_review: options.stalenessReview
      ? { threshold: draft.store.stalenessThreshold, candidates: stale.filter(({ id }) => !swept.has(id)) }
      : undefined,
    merge_sweep: options.mergeSweep ? (sweep ?? NO_SWEEP) : undefined,
    ...{ relation_dedup, amend_candidates, archive_compaction, entity_scope_repair, index_repair },
    index_repair_error:
      options.repairIndex && !hasIndex
        ? 'Index repair is a files-backend pass: a sqlite store has no index.'
        : undefined,
    failed_passes: failed,
  };
}
