import type { CheckContext } from '../../core/check.ts';
import { extensionOf, isInside, parentOf } from '../../core/paths.ts';
import { decode } from '../../core/text/encoding.ts';
import { type Document, isCopyable } from '../../documents/document.ts';
import type { Replacement } from '../../documents/edit.ts';
import { basesOf } from '../../documents/references/bases.ts';
import { referencesByBlock, referencesOf } from '../../documents/references/extract.ts';
import { type Reference, startsAtRoot } from '../../documents/references/reference.ts';
import { lineNear } from '../../documents/sentence.ts';
import type { Repair } from '../engine/claim.ts';
import type { Facts } from './facts.ts';
import { relabel, type Target } from './rewrite.ts';
import { headsEntry, isBare } from './shape.ts';

/** Characters that mean the same in prose, a shell, YAML and a table, so a path of them can stand anywhere. */
const PLAIN_PATH = /^[\p{L}\p{M}\d_.+@/\\-]+$/u;

export async function repairOf(context: CheckContext, facts: Facts, target: Target, text: string): Promise<Repair> {
  const { reference, former, readings, tail } = facts;
  if (isGuess(facts, target) || !fits(facts, target, text) || !(await globStillMatches(context, facts, target)))
    return { text, basis: 'guess' };
  const leadsHere = reference.form === 'link' || reference.form === 'import';
  if (!leadsHere && (needsRewording(facts, target, text) || spoilsList(facts, target, text)))
    return { text, basis: 'guess' };
  const old = former?.path ?? readings[0]?.path;
  const label = relabel(facts, old ?? tail, target, text);
  const isVerified = isSure(facts, text) && (await hasCitedLine(context, facts, target));
  return {
    text,
    basis: isVerified ? 'verified' : 'likely',
    edits: [...(label ? [label] : []), keepingColumns(facts, text)],
    premises: [
      ...(old === undefined ? [] : [{ path: old, state: 'absent' as const }]),
      { path: target.path, state: 'present' },
    ],
    leadsHere,
    needsProof: !leadsHere && former !== undefined && (!former.anchored || isBare(facts) || facts.namesakes.length > 0),
  };
}

/** Only the names are alike. Other letter case, or a link from the wrong folder, is the same name. */
function isGuess({ former, successor, twin, reference, namesakes }: Facts, { path }: Target): boolean {
  if (successor?.path === path && successor.how !== 'guess')
    return successor.how === 'ported' && !successor.steps.some((step) => step.touched().includes(path));
  const isSoleNamesake =
    reference.form === 'link' && !former?.anchored && namesakes.length === 1 && namesakes[0] === path;
  return !(twin?.path === path && (twin.differs === 'case' || isSoleNamesake));
}

/** A new path alone would not make the text right. */
function needsRewording(
  { document: { markdown }, reference, former, usage }: Facts,
  target: Target,
  text: string,
): boolean {
  // The folder was dissolved into one around it.
  if (former?.isFolder && isInside(former.path, target.path)) return true;
  // A script in another language needs another program in front.
  const isArgument = usage
    ? usage.role === 'runs' && usage.command.words[0]?.start !== reference.start
    : reference.form === 'shell';
  if (isArgument && extensionOf(text) !== extensionOf(reference.path)) return true;
  return markdown.file.slice(lineNear(markdown.file, reference.start)).includes(`\`${text}\``);
}

/** An entry that left the folder of its list has to be moved, and one whose new name is listed already has to go. */
function spoilsList(facts: Facts, target: Target, text: string): boolean {
  const { document, reference, former } = facts;
  const { group } = reference.block;
  if (group === undefined || !headsEntry(facts)) return false;
  const isOfFolder = isBare(facts) && former?.anchored && !basesOf(document).includes(former.base);
  if (isOfFolder && !isInside(target.path, former.base)) return true;
  const opensEntry = ({ block, start }: Reference): boolean =>
    block.group === group && /^[\s|*`]*$/.test(document.markdown.file.text.slice(block.start, start));
  return opensEntry(reference) && referencesOf(document.markdown).some((one) => one.path === text && opensEntry(one));
}

/** The new path can stand in the old one's place without changing what the text around it means. */
function fits({ document: { markdown }, reference, usage }: Facts, target: Target, text: string): boolean {
  const { file } = markdown;
  if (reference.form === 'tree') {
    const entries = referencesByBlock(markdown).get(reference.block) ?? [];
    const isListed = entries.some(({ parent, path }) => parent === reference.parent && path === text);
    // An entry that left its branch has to be moved in the diagram, not rewritten.
    const hasLeft = reference.parent && !`/${target.path}`.startsWith(`/${target.base ? `${target.base}/` : ''}`);
    return !isListed && !hasLeft && !/[\s`]/.test(text);
  }
  const written = file.slice(reference);
  // The old text already had each special character of the new, as in `app/(shop)/[id]`.
  if ([...text].every((character) => PLAIN_PATH.test(character) || written.includes(character))) return true;
  if (reference.form === 'link') return !/[|"'`\n]/.test(text);
  const isQuoted = reference.hasSpaces || (reference.code && !usage && file.slice(reference.code) === written);
  return Boolean(isQuoted) && !/[|"'`$\n]/.test(text);
}

/** The rest of `src/app/*.ts` has to match something in the new folder. */
async function globStillMatches(
  { snapshot }: CheckContext,
  { document, reference }: Facts,
  target: Target,
): Promise<boolean> {
  const { text } = document.markdown.file;
  const [rest] =
    (reference.isPrefix &&
      /^[\w*/.-]*\*[\w*/.-]*?(?=\.?(?:[\s`"')]|$))/.exec(text.slice(reference.end, reference.end + 200))) ||
    [];
  if (!rest) return true;
  const { fileMatcher } = await import('../../core/policy/ignores.ts');
  const matches = fileMatcher(`x/${rest}`);
  return snapshot.paths.filesUnder(target.path).some((file) => matches(`x${file.slice(target.path.length)}`));
}

/** The content was followed to the target, and the text can only mean that very file. */
function isSure({ document, reference, former, successor, tail, usage }: Facts, text: string): boolean {
  const { file } = document.markdown;
  const { form, path, start, end } = reference;
  if (!former || !successor?.verified || reference.isPrefix || path.startsWith('file:')) return false;
  // A text that has the new name too may be telling the two apart. A bare name is open to that anywhere in its file.
  const near = tail.includes('/') ? lineNear(file, start) : { start: 0, end: file.text.length };
  if ((file.text.slice(near.start, start) + file.text.slice(end, near.end)).includes(text.replace(/^\.\//, '')))
    return false;
  // A script in another language may need another command.
  if (usage && extensionOf(text) !== extensionOf(path)) return false;
  // A link that starts from the wrong folder would stay broken for a browser.
  const isRooted = startsAtRoot(file, reference);
  if (form === 'link' && former.anchored && !isRooted && !isBesideName(document, former.base)) return false;
  if (form === 'tree') {
    const isInPlace = text.split('/').length === path.split('/').length;
    return former.anchored && isInPlace && !isCopyable(document) && document.standing.is === 'own';
  }
  if (usage?.role !== 'runs' && (form === 'listing' || form === 'source')) return false;
  return form === 'link' || tail.includes('/') || (former.anchored && (path.startsWith('./') || form === 'code'));
}

function isBesideName({ names, path }: Document, folder: string): boolean {
  return [path, ...names].some((name) => parentOf(name) === folder);
}

/** A new path would make `a.ts:80` look right, though the file has no such line. */
async function hasCitedLine(
  { snapshot, policy }: CheckContext,
  { document, reference }: Facts,
  target: Target,
): Promise<boolean> {
  const [, line] = /^(?::|#L)(\d+)/.exec(document.markdown.file.text.slice(reference.end, reference.end + 12)) ?? [];
  if (line === undefined || target.isFolder) return true;
  const bytes = await snapshot.read(target.path, policy.limits.maxFileBytes).catch(() => undefined);
  return ((bytes && decode(bytes)?.text.trimEnd().split('\n').length) ?? 0) >= Number(line);
}

/** The remarks beside a tree stay in their column. */
function keepingColumns({ document, reference }: Facts, text: string): Replacement {
  const { start, end, form } = reference;
  const [gap] = (form === 'tree' && /^ {2,}(?=\S)/.exec(document.markdown.file.text.slice(end, end + 200))) || [];
  if (!gap) return { span: reference, text };
  return { span: { start, end: end + gap.length }, text: `${text}  `.padEnd(end + gap.length - start) };
}
