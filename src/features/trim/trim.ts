// The one path of a trim, whoever chooses: a survey, a verdict for each section, and a plan that has been tried in memory.

import { relative, resolve, sep } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { joinPath } from '../../core/paths.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { keepPrivateIn } from '../../engine/privacy/keep-private.ts';
import { openToRead, openToWrite, type Project } from '../../engine/project.ts';
import type { TrimJson } from '../../report/trim-json.ts';
import { Git } from '../../system/git/git.ts';
import { Visibility } from '../../system/git/visibility.ts';
import { startCostsOf } from '../loading/index.ts';
import { formerOf, growthOf } from './judge/growth.ts';
import type { Role } from './judge/roles.ts';
import { type Candidate, type Survey, surveyOf } from './judge/survey.ts';
import { type Decision, decide, kept, RELEASES } from './judge/verdict.ts';
import { destinationsOf, faultOf, type Site } from './move/destinations.ts';
import { layOut, type Move } from './move/layout.ts';
import { tryMoves } from './move/plan.ts';
import type { Section } from './outline/sections.ts';

export interface TrimOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv | undefined;
  paths?: string[] | undefined;
  /** The folder for the pages, from `cwd`. */
  to?: string | undefined;
  /** An interrupted run is then rolled back first. */
  execute?: boolean | undefined;
}

export interface Trim extends Survey, Site {
  project: Project;
  env: NodeJS.ProcessEnv | undefined;
}

/** One copy of a section, and what becomes of it. */
export interface Row {
  section: Section;
  /** Undefined without history. */
  growth: number | undefined;
  reason: string;
  move: Move | undefined;
}

export interface Trimmed {
  hosts: TrimJson['hosts'];
  /** The most tokens that any host takes from each file. */
  loaded: Map<string, number>;
  rows: Row[];
  moves: Move[];
  plan: Plan;
}

export async function openTrim(options: TrimOptions): Promise<Trim> {
  const { cwd, env, paths, execute } = options;
  const { project, notes } = await (execute ? openToWrite : openToRead)({ cwd, env, paths, withIgnored: true });
  const { root } = project;
  const { scope } = project.context;
  const context = { ...project.context, scope: { ...scope, paths: [] } };
  const to =
    options.to === undefined ? undefined : joinPath('', relative(root, resolve(cwd, options.to)).split(sep).join('/'));
  const fault = options.to === undefined ? undefined : to ? faultOf(context, to) : 'it is no folder inside the project';
  if (fault !== undefined)
    throw refusal(`The pages cannot go to ${options.to}: ${fault}.`, 'Name another folder, or none.');
  const survey = await surveyOf(context, new Git(root, env), scope.paths);
  if (scope.paths.length > 0 && survey.candidates.length + survey.problems.length + survey.notes.length === 0)
    throw refusal(
      `No host loads any text of ${scope.paths.join(' or ')} at every start.`,
      'Leave the path out to see what they load.',
    );
  return {
    ...survey,
    notes: [...notes, ...survey.notes],
    project,
    root,
    context,
    env,
    to,
    git: new Visibility(root, env),
  };
}

/** The verdicts of `trim` itself. With `ids`, just those sections move, and with `whole` their rules too. */
export function verdictsOf({ candidates, sources }: Trim, ids?: string[], whole = false): Decision[] {
  if (!ids) return candidates.map((candidate) => decide(candidate, sources));
  const picked = ids.map((id) => {
    const candidate = candidateWith(candidates, id);
    if (candidate) return candidate;
    throw refusal(`There is no section ${id}.`, 'An id changes with its text. `harness-gc trim` lists those of today.');
  });
  const pick = (candidate: Candidate, releases: Role[]): Decision =>
    decide(candidate, sources, { releases, reason: 'picked', isPicked: true });
  return candidates.map((candidate) => {
    if (!picked.includes(candidate)) return unpicked(decide(candidate, sources));
    const decision = pick(candidate, whole ? RELEASES.whole : RELEASES.plain);
    if (decision.moving.size > 0) return decision;
    const couldMove = pick(candidate, RELEASES.whole).moving.size > 0;
    const hint = couldMove ? 'To move its rules too, add --whole.' : 'Pick another section.';
    throw refusal(`Nothing of section ${candidate.section.id} can move: ${decision.reason}.`, hint);
  });
}

export function candidateWith(candidates: Candidate[], id: string): Candidate | undefined {
  return candidates.find(({ copies }) => copies.some(({ section }) => section.id === id));
}

export function unpicked(decision: Decision): Decision {
  return decision.moving.size > 0 ? kept(decision.candidate, 'not picked') : decision;
}

export async function planTrim(trim: Trim, decisions: Decision[]): Promise<Trimmed> {
  const { project, context, env } = trim;
  const destinations = await destinationsOf(
    trim,
    decisions.filter(({ moving }) => moving.size > 0),
  );
  const wanted = [...destinations].map(([decision, destination]) => layOut(decision, destination));
  const { moves, plan, after, refused } = await tryMoves(context, trim, wanted);
  const [costs, later] = await Promise.all([startCostsOf(context), startCostsOf(after)]);

  const rows: Row[] = [];
  for (const { markdown, lock } of trim.sources) {
    const own = decisions.flatMap((decision) =>
      decision.candidate.copies.flatMap(({ section }) => (section.markdown === markdown ? { decision, section } : [])),
    );
    const former = own.length > 0 ? await formerOf(context, markdown.file.path) : undefined;
    for (const { decision, section } of own.sort((a, b) => a.section.start - b.section.start)) {
      const move = wanted.find((one) => one.decision === decision);
      const whyNoPlace =
        decision.moving.size > 0 && !move
          ? 'git or harness-gc.json ignores each place for its page: name one with --to'
          : undefined;
      const reason = lock ?? whyNoPlace ?? (move && refused.get(move)) ?? decision.reason;
      rows.push({
        section,
        reason,
        growth: former && growthOf(section, former),
        move: move && moves.includes(move) ? move : undefined,
      });
    }
  }
  const hosts = costs.map(({ host, name, tokens }) => ({
    ...{ host, name, tokensBefore: tokens },
    tokensAfter: later.find((one) => one.host === host)?.tokens ?? tokens,
  }));
  const texts = costs.flatMap(({ parts }) => parts.filter(({ name }) => name === undefined));
  const loaded = new Map(texts.sort((a, b) => a.tokens - b.tokens).map(({ file, tokens }) => [file, tokens]));
  return { hosts, loaded, rows, moves, plan: await keepPrivateIn(project, plan, env) };
}

function refusal(message: string, hint: string): UserError {
  return new UserError(`${message} No files were modified.`, { code: 'usage', hint });
}
