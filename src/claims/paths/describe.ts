import type { Evidence, Fix, Observation } from '../../core/finding.ts';
import { isInside, nameOf, parentOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { placeOf, textFix } from '../../documents/edit.ts';
import { changeEvidence, neverEvidence } from '../../documents/evidence.ts';
import { startsWithDomain } from '../../documents/names.ts';
import type { Facts } from './facts.ts';
import type { Former } from './former.ts';
import { relabel, rewrite, type Target } from './rewrite.ts';
import type { Successor } from './successor.ts';
import { isNear } from './twin.ts';
import type { Verdict } from './verdict.ts';

/** Characters that mean the same in prose, a shell, YAML and a table, so a path of them can stand anywhere. */
const PLAIN_PATH = /^[\p{L}\p{M}\d_.+@/\\-]+$/u;

export function describe(paths: PathIndex, facts: Facts, verdict: Verdict, hasHistory: boolean): Observation {
  const { document, reference, former, successor, twin } = facts;
  const { file } = document.markdown;
  const best = successor && (successor.how !== 'guess' || !isNear(twin)) ? successor : twin;
  const isByName = best === twin || successor?.how === 'guess';
  const answer =
    best && isByName && (best.path === document.path || isInOtherPackage(facts, best.path)) ? undefined : best;
  const target = answer && {
    path: answer.path,
    isFolder: paths.hasFolder(answer.path),
    base: answer === twin ? (twin.base ?? former?.base) : former?.base,
  };
  const suggestion = target && rewrite(facts, target);
  const evidence = evidenceFor(facts, hasHistory);
  if (verdict.doubt) evidence.push({ text: `not certain: ${verdict.doubt}` });
  return {
    severity: verdict.severity,
    ...placeOf(file, reference),
    message: messageFor(facts, target, suggestion),
    evidence,
    suggestion,
    fix: target && suggestion !== undefined ? fixFor(facts, verdict, target, suggestion) : undefined,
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
    return twin?.differs === 'case'
      ? `${reference.path} is spelt ${suggestion} on disk`
      : `${reference.path} does not exist${guess}`;
  }
  const old = shown(former.path, former.isFolder);
  if (!target || !successor || successor.how === 'guess') return `${old} no longer exists${guess}`;
  const verb = { moved: 'was moved to', split: 'was split into', ported: 'was replaced by' }[successor.how];
  return `${old} ${verb} ${shown(target.path, target.isFolder)}`;
}

function evidenceFor({ former, successor, reference }: Facts, hasHistory: boolean): Evidence[] {
  if (!former) return [neverEvidence(hasHistory)];
  // The message names the old path, except for a link that only ends like it.
  const prefix = former.anchored || reference.form !== 'link' ? '' : `${former.path} `;
  if (!successor || successor.how === 'guess') return [changeEvidence(`${prefix}deleted`, former.removal)];
  const verb = successor.how === 'moved' ? 'renamed' : successor.how === 'split' ? 'split' : 'deleted';
  const last = successor.steps.length - 1;
  return successor.steps.map((step, at) =>
    changeEvidence(`${at > 0 ? 'then ' : ''}${at === last ? verb : 'renamed'}`, step),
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

function fixFor(facts: Facts, verdict: Verdict, target: Target, suggestion: string): Fix | undefined {
  const { document, reference, former, successor, readings, tail, usage } = facts;
  const { file } = document.markdown;
  const isLink = reference.form === 'link';
  // An entry that left its branch has to be moved in the diagram, not rewritten.
  if (reference.parent && !`/${target.path}`.startsWith(`/${target.base ? `${target.base}/` : ''}`)) return undefined;
  const isQuoted =
    reference.hasSpaces || (reference.code && !usage && file.slice(reference.code) === file.slice(reference));
  const fitsHere =
    PLAIN_PATH.test(suggestion) ||
    (isLink ? !/[|"'`\n]/.test(suggestion) : isQuoted && !/[|"'`$\n]/.test(suggestion)) ||
    addsNoSyntax(file.slice(reference), suggestion);
  if (!fitsHere) return undefined;

  const line = file.lineAround(reference.start);
  const rest = file.text.slice(line.start, reference.start) + file.text.slice(reference.end, line.end);
  const isPlaceSure =
    isLink ||
    (former?.anchored === true && (tail.includes('/') || reference.path.startsWith('./') || reference.form === 'code'));
  const safe =
    verdict.severity === 'error' &&
    former?.held === 'line' &&
    successor?.verified === true &&
    (isPlaceSure || tail.includes('/')) &&
    !reference.isPrefix &&
    !['listing', 'source', 'tree'].includes(usage?.role === 'runs' ? 'shell' : reference.form) &&
    !rest.includes(suggestion.replace(/^\.\//, ''));

  const old = former?.path ?? readings[0]?.path ?? tail;
  const label = relabel(facts, old, target, suggestion);
  return textFix(file, [...(label ? [label] : []), { span: reference, text: suggestion }], safe, [
    { path: old, state: 'absent' },
    { path: target.path, state: 'present' },
  ]);
}

/** The old text already had each special character of the new, as in `app/(shop)/[id]`. */
function addsNoSyntax(written: string, suggestion: string): boolean {
  return [...suggestion].every((character) => PLAIN_PATH.test(character) || written.includes(character));
}
