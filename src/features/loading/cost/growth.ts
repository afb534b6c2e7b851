// What a judged change does to the sizes that hosts load.

import type { CheckContext } from '../../../core/check.ts';
import type { StartCost } from '../../../core/figures.ts';
import type { Observation } from '../../../core/finding.ts';
import { nameOf } from '../../../core/paths.ts';
import { noteNamed, searching } from '../../../core/recording.ts';
import { withIgnored } from '../../../core/snapshot/with-ignored.ts';
import { discover } from '../../../documents/discover.ts';
import { MAY_BE_AGENT_FILE, mayMatterToHosts } from '../../../formats/hosts/agent-files.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { importGraphsOf } from '../context/import-graph.ts';
import { startCostsOf } from './start-cost.ts';

const GROWN = { text: 'it was too large before, and this change adds to it: it may shrink, but not grow' };
const MAY_BE_SETTINGS = /(?:^|\/)\.|^opencode\.jsonc?$|\/openai\.yaml$/;

/** The project without the change. Most changes touch nothing that a host loads, and for those it is not read at all. */
export async function changedBase(context: CheckContext): Promise<CheckContext | undefined> {
  if (!context.base) return undefined;
  const { snapshot } = context;
  const [past, costs, { graphs }, { allAgentFiles }] = await Promise.all([
    context.history.past(),
    startCostsOf(context),
    importGraphsOf(context),
    discover(context),
  ]);
  const ofHosts = new Set([
    ...[MAY_BE_SETTINGS, MAY_BE_AGENT_FILE].flatMap((pattern) => snapshot.paths.matching(pattern)),
    ...allAgentFiles.map(({ path }) => path),
    ...costs.flatMap(({ parts }) => parts.map(({ file }) => file)),
    ...graphs.flatMap(({ importers }) =>
      [...importers.values()].flatMap(({ edges }) => edges.flatMap((one) => one.wanted ?? [])),
    ),
  ]);
  // A kept result must end at any change that would have the base read.
  for (const path of ofHosts) noteNamed(path);
  const isGoneOrLink = (path: string): boolean =>
    (mayMatterToHosts(path) || MAY_BE_SETTINGS.test(path)) &&
    searching(() => !snapshot.paths.hasFile(path) || snapshot.entry(path)?.kind !== 'file');
  if (!past.uncommitted.touched().some((path) => ofHosts.has(path) || isGoneOrLink(path))) return undefined;
  return { ...context.base, snapshot: withIgnored(context.base.snapshot, snapshot) };
}

/** Each host's cost, and where a change is judged what it was before. `base` is that of `changedBase`. */
export async function costsAgainst(context: CheckContext, base: CheckContext | undefined): Promise<StartCost[]> {
  const now = await startCostsOf(context);
  if (!context.base) return now;
  const before = base ? await startCostsOf(base) : now;
  const dropped = before.filter((old) => !now.some(({ host }) => host === old.host));
  return [...now, ...dropped.map((old) => ({ ...old, tokens: 0, parts: [] }))].map((cost) => ({
    ...cost,
    tokensBefore: before.find(({ host }) => host === cost.host)?.tokens ?? 0,
  }));
}

/** The observations with a size that are new, or larger than they were. */
export async function onlyGrown(
  context: CheckContext,
  observations: Observation[],
  findBefore: () => Promise<Observation[]>,
): Promise<Observation[]> {
  const sized = observations.filter(({ size }) => size !== undefined);
  if (sized.length === 0) return [];
  const [before, renames] = await Promise.all([findBefore(), (await context.history.past()).uncommitted.renames()]);
  // A budget is of a host, whichever file its finding stands on.
  const keyOf = ({ subject, file }: Observation, today = file): string =>
    Object.values(HOSTS).some(({ name }) => name === subject)
      ? subject
      : `${today}\0${subject === nameOf(file) ? '' : subject}`;
  return sized.flatMap((now) => {
    const old = before.find(
      (one) =>
        one.size !== undefined &&
        keyOf(one, renames.get(one.file)?.to) === keyOf(now) &&
        (one.severity !== 'info' || now.severity === 'info'),
    );
    if (old && (now.size ?? 0) <= (old.size ?? 0)) return [];
    return { ...now, isOfChange: true, evidence: old ? [GROWN, ...now.evidence] : now.evidence };
  });
}
