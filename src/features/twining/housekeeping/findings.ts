// The passes that always run, as findings. Each plans on a draft of its own, so any of their fixes can be picked.

import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import type { Fix, Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { outcomeInScope, scopeTest } from '../../../documents/scope.ts';
import { openStore, STORE_FOLDER } from '../format/store.ts';
import { decisionsOf } from './decisions.ts';
import { Draft } from './draft.ts';
import { aged, METRICS_DAYS, STALE_DAYS } from './pass.ts';
import { link, missingBacklinks } from './passes/backlinks.ts';
import { dismiss, duplicatesIn } from './passes/deduplicate.ts';
import { repairIndex } from './passes/index-repair.ts';
import { rotateMetrics } from './passes/metrics.ts';
import { staleProvisionals } from './passes/provisionals.ts';
import { pruneEntities } from './passes/prune.ts';
import { warningsOf } from './passes/warnings.ts';

const MOST_DAMAGE = 20;
const storeOf = memo((context: CheckContext) => openStore(context, ''));

type ScopeTest = (path: string) => boolean;

const FINDERS = { duplicates, provisionals, warnings, orphans, metrics, backlinks, index };
export type Finder = keyof typeof FINDERS;

export async function storeOutcome(context: CheckContext, finder: Finder): Promise<CheckOutcome> {
  const nothing = { observations: [], files: [] };
  try {
    const store = await storeOf(context);
    if (!store.isInReach && finder !== 'metrics')
      return { ...nothing, skipped: 'the store has no records in files', notes: store.notes };
    const draft = new Draft(store, context.now);
    const observations = await FINDERS[finder](draft, scopeTest(context));
    return {
      ...outcomeInScope(
        context,
        { observations, files: observations.length > 0 ? [] : [store.folder], problems: [] },
        'no store in scope',
      ),
      notes: [...store.notes, ...draft.notes],
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A store that is newer, or lives elsewhere, is not at fault.
    if (error instanceof Refusal || error.code === 'no-store')
      return {
        ...nothing,
        skipped: error.message,
        notes: [`The store was not checked: ${error.message.replace(/ No files.*/, '')}`],
      };
    const file = new RegExp(`\\${STORE_FOLDER}/[^\\s:]+`).exec(error.message)?.[0] ?? STORE_FOLDER;
    return outcomeInScope(
      context,
      { observations: [], files: [file], problems: [{ file, message: error.message, hint: error.hint }] },
      'no store in scope',
    );
  }
}

async function fixOf(draft: Draft, safety: Fix['safety'] = 'safe'): Promise<Fix> {
  return { ...(await draft.toPart()), safety };
}

function at(file: string, subject: string, line = 1): Pick<Observation, 'file' | 'line' | 'column' | 'subject'> {
  return { file, line, column: 1, subject };
}

async function duplicates(draft: Draft, isInScope: ScopeTest): Promise<Observation[]> {
  const found = await duplicatesIn(draft);
  const removed = found.removed.filter(({ path }) => isInScope(path));
  const near = found.near.map((rows) => rows.toSorted((a, b) => Number(isInScope(b.path)) - Number(isInScope(a.path))));
  const similar = near.flatMap(([first, ...others]): Observation[] =>
    first
      ? [
          {
            severity: 'info',
            ...at(first.path, first.value.id, first.line?.number),
            message: `${others.length + 1} entries that differ say ${quoted(first.value.summary, 60)}`,
            evidence: [{ text: `the others are ${listed(others.map(({ value }) => value.id))}` }],
          },
        ]
      : [],
  );
  const [first] = removed;
  if (!first) return similar;
  const obstacle = draft.archiveObstacle;
  if (!obstacle) await dismiss(draft, removed);
  const summaries = unique(removed.map(({ value }) => value.summary));
  const observation: Observation = {
    severity: 'warning',
    ...wholeFile(first.path),
    message: `${amount(removed.length, 'entry repeats', 'entries repeat')} a newer one`,
    evidence: [
      {
        text: `with the same type, scope, text, tags and links, such as ${listed(summaries.slice(0, 2).map((summary) => quoted(summary, 50)))}`,
      },
      ...(obstacle ? [{ text: `they cannot be archived: ${obstacle.message}` }] : []),
    ],
    fix: obstacle ? undefined : await fixOf(draft),
  };
  return [observation, ...similar];
}

async function provisionals(draft: Draft): Promise<Observation[]> {
  return (await staleProvisionals(draft, STALE_DAYS)).map(({ value, path }) => ({
    severity: 'warning',
    ...at(path, value.id),
    message: `${quoted(value.summary, 60)} has been provisional for ${amount(aged(value, draft.now).age_days, 'day')}`,
    evidence: [{ text: 'ratify it, or archive it with `harness-gc store archive-stale`' }],
  }));
}

async function warnings(draft: Draft): Promise<Observation[]> {
  // A warning that is repeated is one warning.
  const entries = await draft.entries();
  for (const row of (await duplicatesIn(draft)).removed) entries.remove(row);
  return (await warningsOf(draft))
    .filter(({ item }) => !item.resolved)
    .map(({ row, item }) => ({
      severity: item.age_days >= STALE_DAYS ? 'warning' : 'info',
      ...at(row.path, item.id, row.line?.number),
      message: `the warning ${quoted(item.summary, 60)} ${item.age_days < 0 ? 'is open, and dated in the future' : `has been open for ${amount(item.age_days, 'day')}`}`,
      evidence: [{ text: 'it is not marked as resolved, and no entry refers to it' }],
    }));
}

async function orphans(draft: Draft, isInScope: ScopeTest): Promise<Observation[]> {
  const pruned = await pruneEntities(draft, isInScope);
  const [first] = pruned;
  if (!first) return [];
  const evidence = [{ text: listed(pruned.map(({ value }) => `${value.type} ${quoted(value.name, 40)}`)) }];
  return [
    {
      severity: 'warning',
      ...wholeFile(first.path),
      message: `${amount(pruned.length, 'entity is', 'entities are')} in no relation`,
      evidence,
      fix: await fixOf(draft),
    },
  ];
}

async function metrics(draft: Draft): Promise<Observation[]> {
  const count = await rotateMetrics(draft, METRICS_DAYS);
  const message = `${amount(count, 'metric is', 'metrics are')} older than ${METRICS_DAYS} days`;
  return count > 0
    ? [
        {
          severity: 'warning',
          ...wholeFile(`${draft.store.folder}/metrics.jsonl`),
          message,
          evidence: [],
          fix: await fixOf(draft),
        },
      ]
    : [];
}

async function backlinks(draft: Draft): Promise<Observation[]> {
  const { links, dangling } = await missingBacklinks(draft);
  const missing = links.map(async (one): Promise<Observation> => {
    const { target, successor } = one;
    const own = new Draft(draft.store, draft.now);
    await link(own, one);
    const evidence = [{ text: `${successor.value.id} supersedes it: ${quoted(successor.value.summary, 60)}` }];
    return {
      severity: 'warning',
      ...at(target.path, target.value.id),
      message: `${quoted(target.value.summary, 60)} does not name its successor`,
      evidence,
      fix: await fixOf(own),
    };
  });
  const lost = dangling.map(
    ({ value, path }): Observation => ({
      severity: 'warning',
      ...at(path, String(value.supersedes)),
      message: `this decision supersedes ${value.supersedes}, which is no other decision of the store`,
      evidence: [],
    }),
  );
  return [...(await Promise.all(missing)), ...lost];
}

/** What Twining cannot see, or sees wrongly. */
async function index(draft: Draft, isInScope: ScopeTest): Promise<Observation[]> {
  const { collection } = await draft.index();
  const unsound = collection.failure ? [] : (await decisionsOf(draft)).filter(({ isSound }) => !isSound);
  const { repaired, orphan_ids: ids } =
    draft.store.backend === 'files' ? await repairIndex(draft) : { repaired: 0, orphan_ids: [] };
  const evidence = [{ text: collection.failure?.message ?? `they are ${listed(ids)}` }];
  const message = `the index lacks ${amount(repaired, 'decision')}, which Twining therefore never shows`;
  const hidden: Observation[] =
    repaired > 0
      ? [
          {
            severity: 'error',
            ...wholeFile(collection.path),
            message,
            evidence,
            fix: await fixOf(draft, collection.failure ? 'review' : 'safe'),
          },
        ]
      : [];

  await Promise.all([draft.entries(), draft.entities(), draft.relations()]);
  // Run only to find broken lines, with an age that no metric has. A file that cannot be read fails `store-metrics`.
  await rotateMetrics(draft, Number.POSITIVE_INFINITY).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  const damage = draft.damage.filter(({ file }) => isInScope(file));
  const rest = damage.length - MOST_DAMAGE;
  const damaged = damage.slice(0, MOST_DAMAGE).map(
    ({ file, line, item, message: fault, hint }, place): Observation => ({
      severity: 'warning',
      ...wholeFile(file),
      ...(item !== undefined && { subject: item }),
      line,
      message: fault.replace(/\.$/, ''),
      evidence: [
        { text: hint },
        ...(rest > 0 && place === MOST_DAMAGE - 1 ? [{ text: `${rest} more are damaged` }] : []),
      ],
    }),
  );
  const disagreeing = unsound
    .filter(({ value }) => !draft.damage.some(({ file }) => file.endsWith(`/${value.id}.json`)))
    .map(
      ({ value, path }): Observation => ({
        severity: 'warning',
        ...at(path, value.id),
        message:
          path === collection.path
            ? `the decision ${value.id} has no file`
            : `the index calls this decision ${value.status}, and its file does not`,
        evidence: [],
      }),
    );
  return [...hidden, ...damaged, ...disagreeing];
}
