import { amount, sizeOf } from '../../../../core/text/phrases.ts';
import { quoted } from '../../../../core/text/quoting.ts';
import type { Aged, Housekeeping, Stale } from '../../../../features/twining/index.ts';
import type { Paint } from '../../../../report/paint.ts';
import { printable } from '../../../../report/printable.ts';

const MOST_ITEMS = 8;

/** Paragraphs: what changes, what a person has to look at, and what could not be done. */
export function housekeepingLines(found: Housekeeping, paint: Paint): string[][] {
  const part = (
    count: number | undefined,
    noun: string | [string, string],
    say: (counted: string) => string,
    items: string[] = [],
    most = MOST_ITEMS,
  ): string[] => {
    if (!count) return [];
    const shown = [...items.slice(0, most), ...(items.length > most ? [`and ${count - most} more (see --json)`] : [])];
    const [one = '', many] = [noun].flat();
    return [
      `  ${printable(say(amount(count, one, many)))}`,
      ...shown.map((item) => `      ${paint('dim', printable(item))}`),
    ];
  };
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [paint('bold', title), ...lines] : [];
  const aged = ({ id, summary, age_days: days }: Aged): string =>
    `${id}  ${days < 0 ? 'dated in the future' : amount(days, 'day')}  ${quoted(summary, 70)}`;
  const {
    archived,
    deduplicated,
    graph_pruned: pruned,
    superseded_backfill: links,
    archive_compaction: junk,
    merge_sweep: sweep,
    staleness_review: review,
    amend_candidates: bare,
  } = found;
  const warnings = found.dangling_warnings.items.filter(({ resolved }) => !resolved);
  const provisionals = found.stale_provisionals.items.filter(({ id }) => !found.promoted_provisionals.ids.includes(id));
  const entries: [string, string] = ['entry', 'entries'];
  return [
    titled('Changes:', [
      ...part(archived.count, entries, (some) => `archive ${some}, and keep the ${archived.kept_open} that are open`),
      ...part(deduplicated.removed, 'duplicate', (some) => `move ${some} to the archive`),
      ...part(
        found.promoted_provisionals.count,
        'provisional decision',
        (some) => `make ${some} active`,
        found.promoted_provisionals.ids,
      ),
      ...part(
        pruned.removed,
        ['entity', 'entities'],
        (some) => `remove ${some} that no relation has`,
        pruned.items.map(({ type, name }) => `${type} ${name}`),
      ),
      ...part(found.metrics_rotated.removed, 'old metric', (some) => `remove ${some}`),
      ...part(found.relation_dedup?.removed, 'repeated relation', (some) => `fold ${some}`),
      ...part(links.fixed, 'superseded decision', (some) => `name the successor in ${some}`),
      ...part(
        junk?.total_junk,
        'line',
        (some) => `drop ${some} of junk from the archives (${sizeOf(junk?.total_bytes_reclaimable ?? 0)})`,
      ),
      ...part(found.entity_scope_repair?.repairable, ['entity', 'entities'], (some) => `complete the scope of ${some}`),
      ...part(found.index_repair?.repaired, 'decision', (some) => `add ${some} to the index`),
      ...(sweep?.snapshot_changed
        ? [`  note the ${amount(sweep.current_branches.length, 'branch', 'branches')} for the next sweep`]
        : []),
    ]),
    titled('For you to look at:', [
      ...part(
        provisionals.length,
        'decision',
        (some) => `${some} still provisional (--promote-provisionals)`,
        provisionals.map(aged),
      ),
      ...part(warnings.length, 'unresolved warning', (some) => some, warnings.map(aged)),
      ...part(
        deduplicated.near_duplicates.count,
        ['summary', 'summaries'],
        (some) => `${some} shared by entries that differ`,
        deduplicated.near_duplicates.items.map(({ ids, summary }) => `${ids.join(', ')}  ${quoted(summary, 50)}`),
      ),
      ...part(links.dangling, 'decision', (some) => `${some} superseding one that does not exist`),
      ...part(
        review?.candidates.length,
        'stale record',
        (some) => `${some} (store archive-stale)`,
        review?.candidates.map(staleLine),
      ),
      ...part(
        sweep?.candidates.length,
        'record',
        (some) => `${some} of deleted branches, which the next sweep will not list (store archive-stale ID)`,
        sweep?.candidates.map(({ id, branch, summary }) => `${id}  ${branch}  ${quoted(summary, 60)}`),
        Number.POSITIVE_INFINITY,
      ),
      ...part(
        bare?.decisions_with_candidates.length,
        'decision',
        (some) => `${some} naming no file (store amend)`,
        bare?.decisions_with_candidates.map(
          ({ id, candidates }) => `${id}  perhaps ${candidates.map(({ file }) => file).join(', ')}`,
        ),
      ),
    ]),
    [
      ...found.failed_passes.map(({ pass, reason }) => `${pass}: ${reason}`),
      ...(found.relation_dedup?.errors ?? []),
      ...(found.index_repair_error ? [found.index_repair_error] : []),
      ...(sweep && !sweep.enumerated ? ['The merge sweep needs a clone with all its branches.'] : []),
    ].map((reason) => `${paint('red', 'not done:')} ${printable(reason)}`),
  ];
}

export function staleLine({ id, summary, reasons }: Stale): string {
  return `${id}  ${quoted(summary, 60)}: ${reasons.map(({ detail }) => detail).join('; ')}`;
}
