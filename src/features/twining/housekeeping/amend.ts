import { unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { listOf, textAt } from '../../../formats/data.ts';
import { type Decision, foldedProperties, joinedScopes, newId, propertiesOf } from '../format/records.ts';
import { assertActionable, invalidInput, unknownDecision } from './archiving.ts';
import { decisionsOf } from './decisions.ts';
import type { Draft } from './draft.ts';

export interface Amendment {
  id: string;
  files?: string[];
  symbols?: string[];
  reason?: string;
  agentId?: string;
}

export interface Amended {
  id: string;
  status: string;
  added_files: string[];
  added_symbols: string[];
  already_present: string[];
  audit_posted?: false;
  /** Why the graph was left as it is. */
  graph_error?: string;
}

/** Adds files and symbols to a decision, and links them to it in the graph. */
export async function amend(
  draft: Draft,
  { id, files = [], symbols = [], reason, agentId = 'main' }: Amendment,
): Promise<Amended> {
  const asked = [...files, ...symbols];
  if (asked.length === 0 || asked.some((item) => item.trim() === ''))
    throw invalidInput('There is nothing to add, or an item is blank.', 'Name at least one file or symbol.');
  assertActionable(draft, [id]);
  const decision = (await decisionsOf(draft)).find(({ value }) => value.id === id);
  if (!decision) throw unknownDecision([id], 'Check the id. If its file exists, repair the index.');
  const { value } = decision;
  const [hadFiles, hadSymbols] = [listOf(value.affected_files), listOf(value.affected_symbols)];
  const [added_files, added_symbols] = [
    unique(files).filter((one) => !hadFiles.includes(one)),
    unique(symbols).filter((one) => !hadSymbols.includes(one)),
  ];
  const already_present = [
    ...unique(files).filter((one) => hadFiles.includes(one)),
    ...unique(symbols).filter((one) => hadSymbols.includes(one)),
  ];
  const result: Amended = { id, status: value.status, added_files, added_symbols, already_present };
  if (added_files.length + added_symbols.length === 0) return result;

  decision.change({
    affected_files: [...hadFiles, ...added_files],
    affected_symbols: [...hadSymbols, ...added_symbols],
    amendments: [
      ...listOf(value.amendments),
      {
        amended_at: draft.now.toISOString(),
        amended_by: agentId,
        added_files,
        added_symbols,
        ...(reason && { reason }),
      },
    ],
  });
  try {
    await linkInGraph(draft, value, [
      ...added_files.map((name) => ({ name, type: 'file' })),
      ...added_symbols.map((name) => ({ name, type: 'function' })),
    ]);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    result.graph_error = error.message;
  }
  const detail = Object.entries({
    Files: added_files.join(', '),
    Symbols: added_symbols.join(', '),
    Reason: reason,
  }).flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
  const summary = `Amended decision ${id}: +${added_files.length} file(s), +${added_symbols.length} symbol(s)`;
  const isPosted = await draft.post({
    summary,
    detail: detail.join('\n'),
    tags: ['amend', 'audit-trail'],
    scope: value.scope,
    agent_id: agentId,
  });
  return isPosted ? result : { ...result, audit_posted: false };
}

async function linkInGraph(
  draft: Draft,
  { id, summary, scope }: Decision,
  things: { name: string; type: string }[],
): Promise<void> {
  const [entities, relations] = await Promise.all([draft.entities(), draft.relations()]);
  // Either throws before anything has changed.
  const [knownEntities, knownRelations] = [entities.rows, relations.rows];
  if (relations.collection.isMissing && knownEntities.length > 0)
    throw new UserError(
      `${relations.collection.path} is missing, and with a new one all older entities would look like orphans.`,
      {
        code: 'unreadable-store',
        hint: 'Restore it from git.',
      },
    );
  const time = draft.now.toISOString();
  const upsert = (name: string, type: string, more: Record<string, string>): string => {
    const row = knownEntities.find(({ value }) => value.name === name && value.type === type);
    const properties = {
      ...(row && propertiesOf(row.value)),
      ...more,
      scope: joinedScopes(textAt(row?.value, 'properties', 'scope'), [scope]),
    };
    return (
      row
        ? entities.update(row, { properties, updated_at: time })
        : entities.add({ id: newId(draft.now), name, type, properties, created_at: time, updated_at: time })
    ).value.id;
  };
  const target = upsert(id, 'concept', { summary });
  for (const { name, type } of things) {
    const source = upsert(name, type, {});
    const properties = { origin: 'derived', decision_summary: summary };
    const row = knownRelations.find(
      ({ value }) => value.source === source && value.target === target && value.type === 'decided_by',
    );
    if (row) relations.update(row, { properties: foldedProperties(propertiesOf(row.value), properties) });
    else relations.add({ id: newId(draft.now), source, target, type: 'decided_by', properties, created_at: time });
  }
}
