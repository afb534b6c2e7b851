import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { languageOf } from '../format/module.ts';
import { type Graph, graphOf, NO_GRAPH } from './graph.ts';
import { sourcesOf } from './sources.ts';

const MOSTLY_UNREAD =
  'Most of the code was not checked: imports are read only in JavaScript, TypeScript, Python and Go.';

export async function graphOutcome(
  context: CheckContext,
  find: (context: CheckContext, graph: Graph) => Promise<Observation[]>,
): Promise<CheckOutcome> {
  const graph = await graphOf(context);
  const observations = graph.own.length > 0 ? await find(context, graph) : [];
  const outcome = outcomeInScope(context, { observations, files: graph.own, problems: graph.problems }, NO_GRAPH);
  const isMostlyUnread = sourcesOf(context).filter((path) => !languageOf(path)).length > graph.own.length;
  return isMostlyUnread && !outcome.skipped ? { ...outcome, notes: [MOSTLY_UNREAD] } : outcome;
}
