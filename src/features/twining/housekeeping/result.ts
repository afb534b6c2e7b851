// The result of housekeeping, as Twining's own tool gives it.

import { sizeOf } from '../../../core/text/phrases.ts';
import type { Housekeeping } from './run-passes.ts';

interface Circumstances {
  isExecuted: boolean;
  archiveFile: string;
  absolute(path: string): string;
}

/** A preview has zeros where Twining's has. What a run does, or would do, is under `planned` in both. */
export function resultOf(
  found: Housekeeping,
  { isExecuted, archiveFile, absolute }: Circumstances,
): Record<string, unknown> {
  const {
    archived,
    relation_dedup: relations,
    archive_compaction: compaction,
    entity_scope_repair: scopes,
    index_repair: index,
  } = found;
  const done = (count: number): number => (isExecuted ? count : 0);
  const errors = found.failed_passes.filter(({ pass }) =>
    ['relation_dedup', 'amend_candidates', 'index_repair'].includes(pass),
  );
  return {
    ...found,
    archived: { ...archived, file: isExecuted && archived.count > 0 ? absolute(archiveFile) : '' },
    promoted_provisionals: isExecuted ? found.promoted_provisionals : { count: 0, ids: [] },
    relation_dedup: relations && { ...relations, removed: done(relations.removed) },
    archive_compaction: compaction && {
      ...compaction,
      files: compaction.files.map((one) => ({ ...one, file: absolute(one.file), deleted: isExecuted && one.deleted })),
      files_deleted: done(compaction.files_deleted),
    },
    entity_scope_repair: scopes && { ...scopes, repaired: done(scopes.repairable), dry_run: !isExecuted },
    index_repair: index && { ...index, repaired: done(index.repaired) },
    ...Object.fromEntries(errors.map(({ pass, reason }) => [`${pass}_error`, reason])),
    planned: {
      archived: { count: archived.count },
      deduplicated: { removed: found.deduplicated.removed },
      promoted_provisionals: found.promoted_provisionals,
      graph_pruned: { removed: found.graph_pruned.removed },
      metrics_rotated: found.metrics_rotated,
      superseded_backfill: { fixed: found.superseded_backfill.fixed },
      relation_dedup: relations && { removed: relations.removed },
      archive_compaction: compaction && { total_junk: compaction.total_junk, files_deleted: compaction.files_deleted },
      entity_scope_repair: scopes && { repaired: scopes.repairable },
      index_repair: index && { repaired: index.repaired },
    },
    dry_run: !isExecuted,
    summary: summaryOf(found, isExecuted),
  };
}

/** Prompts may match on these words, so they are Twining's. */
function summaryOf(found: Housekeeping, isExecuted: boolean): string {
  const { staleness_review: review, merge_sweep: sweep, index_repair: index, archive_compaction: compaction } = found;
  const would = isExecuted ? '' : 'would ';
  const part = (count: number | undefined, say: (count: number) => string): string[] => (count ? [say(count)] : []);
  const parts = [
    part(found.archived.count, (count) => `${would}archive ${count} entries`),
    part(found.deduplicated.removed, (count) => `${would}remove ${count} duplicates`),
    part(found.stale_provisionals.count, (count) => `${count} stale provisionals need review`),
    part(
      found.dangling_warnings.items.filter(({ resolved }) => !resolved).length,
      (count) => `${count} unresolved warnings`,
    ),
    part(isExecuted ? found.promoted_provisionals.count : 0, (count) => `promoted ${count} provisionals`),
    part(found.graph_pruned.removed, (count) => `${would}prune ${count} orphaned entities`),
    part(found.metrics_rotated.removed, (count) => `${would}rotate ${count} old metrics`),
    part(found.superseded_backfill.fixed, (count) => `${would}backfill ${count} superseded_by back-link(s)`),
    part(found.superseded_backfill.dangling, (count) => `${count} dangling supersedes target(s) skipped`),
    part(review?.candidates.length, (count) => `${count} items ≥ score ${review?.threshold} flagged stale`),
    sweep?.initial_record
      ? [`merge_sweep: recorded initial branch snapshot (${sweep.current_branches.length} branches)`]
      : [],
    part(
      sweep?.deleted_branches.length,
      (count) => `merge_sweep: ${count} deleted branch(es), ${sweep?.candidates.length} entries from them`,
    ),
    part(
      index?.orphans_found,
      (count) =>
        `${would}salvage ${count} decision file(s) missing from the index (index desync)${isExecuted ? ` — ${index?.repaired} repaired` : ''}`,
    ),
    part(
      compaction?.total_junk,
      (count) =>
        `${would}drop ${count} loop-junk archive entries (~${sizeOf(compaction?.total_bytes_reclaimable ?? 0)})`,
    ),
    part(found.relation_dedup?.removed, (count) => `${would}remove ${count} duplicate relations`),
    part(found.entity_scope_repair?.repairable, (count) => `${would}repair ${count} entity scopes`),
    part(found.failed_passes.length, (count) => `${count} pass(es) failed`),
  ].flat();
  return parts.length === 0 ? 'Nothing to clean up' : `${isExecuted ? '' : '[preview] '}${parts.join(', ')}`;
}
