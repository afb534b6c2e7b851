import type { CheckContext } from '../../core/check.ts';
import type { Evidence } from '../../core/finding.ts';
import { isInside, nameOf, parentOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { changeEvidence, neverEvidence } from '../../documents/evidence.ts';
import { startsWithDomain } from '../../documents/names.ts';
import type { Fault } from '../engine/claim.ts';
import { type Facts, isNamedBeside } from './facts.ts';
import type { Former } from './former.ts';
import { repairOf } from './repair.ts';
import { rewrite, type Target } from './rewrite.ts';
import type { Successor } from './step.ts';
import { successorsIn } from './successor.ts';
import { isNear } from './twin.ts';

/** What to tell of a missing path, and what should stand in its place. */
export async function describe(context: CheckContext, facts: Facts): Promise<Fault> {
  const { paths } = context.snapshot;
  const { document, former, successor, twin } = facts;
  const best = successor && (successor.how !== 'guess' || !isNear(twin)) ? successor : twin;
  const isByName = best === twin || successor?.how === 'guess';
  const isAnother = (path: string): boolean =>
    path === document.path ||
    isInOtherPackage(facts, path) ||
    (!(best === twin && isNear(twin)) && isNamedBeside(facts, path));
  const answer = best && isByName && isAnother(best.path) ? undefined : best;
  const target = answer && {
    path: answer.path,
    isFolder: paths.hasFolder(answer.path),
    base: answer === twin ? (twin.base ?? former?.base) : former?.base,
  };
  const suggestion = target && rewrite(facts, target);
  return {
    message: messageFor(facts, target, suggestion),
    evidence: await evidenceFor(context, facts),
    repair: target && suggestion !== undefined ? await repairOf(context, facts, target, suggestion) : undefined,
    cause: former && successor?.how === 'moved' ? folderMoveOf(paths, former, successor) : undefined,
  };
}

/** Packages that were made from one template have the same names for different things. */
function isInOtherPackage({ document: { homes }, reference }: Facts, path: string): boolean {
  const [home = ''] = homes;
  const group = parentOf(home);
  const isLocal = !reference.path.startsWith('../') && !reference.path.startsWith(`${group}/`);
  return group !== '' && isLocal && isInside(path, group) && !isInside(path, home) && parentOf(path) !== group;
}

function messageFor(
  { reference, former, successor, twin }: Facts,
  target: Target | undefined,
  suggestion: string | undefined,
): string {
  const shown = (path: string, isFolder: boolean): string => (isFolder ? `${path}/` : path);
  const guess = suggestion === undefined ? '' : `; did you mean ${suggestion}?`;
  if (!former && reference.form === 'link' && startsWithDomain(reference.path))
    return `the link to ${reference.path} lacks https://, so it leads to a file that does not exist`;
  if (!former?.anchored && reference.form === 'link') return `the link to ${reference.path} leads nowhere${guess}`;
  if (!former) {
    return twin?.differs === 'case' && suggestion !== undefined
      ? `${reference.path} is spelt ${suggestion} on disk`
      : `${reference.path} does not exist${guess}`;
  }
  const old = shown(former.path, former.isFolder);
  if (!target || !successor || successor.how === 'guess') return `${old} no longer exists${guess}`;
  const verb = { moved: 'was moved to', split: 'was split into', ported: 'was replaced by' }[successor.how];
  return `${old} ${verb} ${shown(target.path, target.isFolder)}`;
}

async function evidenceFor(context: CheckContext, { former, successor, reference }: Facts): Promise<Evidence[]> {
  if (!former) return [await neverEvidence(context.history)];
  // The message names the old path, except for a link that only ends like it.
  const prefix = former.anchored || reference.form !== 'link' ? '' : `${former.path} `;
  if (!successor || successor.how === 'guess') {
    const successors = successorsIn(await context.history.past())(context.snapshot);
    const { loss } = former.isFolder ? {} : await successors.ofFile(former.path);
    const { renames = [], deletion = former.removal } = loss ?? {};
    const last = renames.at(-1);
    return [
      ...renames.map(({ to, change }, at) =>
        changeEvidence(`${at > 0 ? 'then ' : prefix}renamed to ${to}`, change, former.path),
      ),
      changeEvidence(`${last ? 'then ' : prefix}deleted`, deletion, last?.to ?? former.path),
    ];
  }
  const verb = successor.how === 'moved' ? 'renamed' : successor.how === 'split' ? 'split' : 'deleted';
  const last = successor.steps.length - 1;
  return successor.steps.map((step, at) =>
    changeEvidence(`${at > 0 ? 'then ' : ''}${at === last ? verb : 'renamed'}`, step, former.path),
  );
}

/** "a/ was moved to b/", when the move of a whole folder is what took the path along. */
function folderMoveOf(paths: PathIndex, former: Former, successor: Successor): string | undefined {
  const [from, to] = [former.path.split('/'), successor.path.split('/')];
  if (!former.isFolder && nameOf(former.path) !== nameOf(successor.path)) return undefined;
  while (
    from.length > 1 &&
    to.length > 1 &&
    from.at(-1) === to.at(-1) &&
    !paths.hasFolder(from.slice(0, -1).join('/'))
  ) {
    from.pop();
    to.pop();
  }
  const folder = from.join('/');
  return former.isFolder || folder !== former.path ? `${folder}/ was moved to ${to.join('/')}/` : undefined;
}
