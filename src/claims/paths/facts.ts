import type { CheckContext } from '../../core/check.ts';
import type { Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { childOf, extensionOf, HOME, isInside, parentOf } from '../../core/paths.ts';
import { isContentIgnored, isIgnored } from '../../core/snapshot/ignore-rules.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import type { Cue } from '../../documents/cues.ts';
import { isPlaceholder } from '../../documents/names.ts';
import { Reader } from '../../documents/reader.ts';
import { tailOf } from '../../documents/references/bases.ts';
import { referencesByBlock } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { isMadeByCommand } from '../../documents/references/usage.ts';
import { entriesOf, valueAt } from '../../formats/data.ts';
import { heldBefore } from '../engine/authorship.ts';
import { isUnderAbsentFolder } from '../lists/absent-folder.ts';
import { type Former, findFormer } from './former.ts';
import { isAmongStrangers } from './neighbours.ts';
import { looksLikePath, type Missing } from './resolve.ts';
import { headsEntry, isBare } from './shape.ts';
import type { Successor } from './step.ts';
import { successorsIn, type WasNamed } from './successor.ts';
import { findTwin, formerTwin, isNear, type Twin } from './twin.ts';

/** All that is known about a missing reference. */
export interface Facts extends Missing {
  former: Former | undefined;
  successor: Successor | undefined;
  twin: Twin | undefined;
  /** The folder that would hold it exists. */
  hasHome: boolean;
  /** Its first folder exists, or once did. */
  startsHere: boolean;
  /** Git would ignore it, so it is made on each machine. `by-type`, as with `*.csv`, says less about this one file. */
  ignored: 'by-name' | 'by-type' | undefined;
  /** The `namesakes` that came only after the path went. */
  laterNamesakes: string[];
  /** What commands, trees and front matter say about it. */
  cues: Cue[];
  /** Most of its list or tree never existed here. */
  isAmongStrangers(): boolean;
}

/** Undefined when nothing suggests that the words were ever meant as a path of this project. */
export async function gatherFacts(context: CheckContext, past: Past, missing: Missing): Promise<Facts | undefined> {
  const { snapshot, userFiles } = context;
  const { document, reference, readings, tail, namesakes } = missing;
  const { standing } = document;
  const isLink = reference.form === 'link';
  if (standing.is === 'record' && !isLink) return undefined;
  if (!isLink && !reference.path.includes('/') && (await packageNamesOf(context)).has(tail.toLowerCase()))
    return undefined;
  const found = await findFormer(snapshot, past, missing);
  // A path that was written later, and only ends like an old one, is more likely a slip for something nearby.
  const isSlip =
    found && !found.anchored && found.held === 'nothing' && !isLink && isNear(findTwin(snapshot.paths, missing));
  const former = isSlip ? undefined : found;
  const isRootEntry = former && parentOf(former.path) === '' && !isLink && isBare(missing) && headsEntry(missing);
  if (isRootEntry && isUnderAbsentFolder(snapshot.paths, document.markdown, reference.block)) return undefined;
  if (standing.is === 'portable' && !isInside(former?.path ?? readings[0]?.path ?? '', standing.folder))
    return undefined;
  if (!former && !isLink && (namesakes.length > 0 || standing.is !== 'own' || !looksLikePath(reference)))
    return undefined;

  const successors = successorsIn(past)(snapshot);
  const wasNamed: WasNamed = async (change) => (await heldBefore(past, change, document, reference)) !== 'nothing';
  const [heir, rivalHeir] = await Promise.all(
    [former, former?.rival].map((one) => one && successors.asNamed(one.path, one.isFolder, wasNamed)),
  );
  // Two old paths that fit equally well leave one answer only if they led to the same place.
  const successor = heir && former?.rival && rivalHeir?.path !== heir.path ? { ...heir, verified: false } : heir;
  let twin =
    successor && successor.how !== 'guess'
      ? undefined
      : findTwin(isInside(document.path, HOME) ? userFiles : snapshot.paths, missing);
  if (former && twin && !isNear(twin) && successors.isUnrelated(former.path, twin.path, former.removal))
    twin = undefined;
  const onceMeant = former || isNear(twin) ? undefined : formerTwin(past.gone, missing);
  if (onceMeant !== undefined && !snapshot.paths.has(onceMeant)) {
    const { successor: moved } = await (past.gone.hasFile(onceMeant) ? successors.ofFile : successors.ofFolder)(
      onceMeant,
    );
    if (moved?.how === 'moved') twin = { path: moved.path, differs: 'folder', base: undefined };
  }
  const homes = readings.filter(({ path }) => snapshot.paths.hasFolder(parentOf(path)));
  const hasHome =
    homes.length > 0 && (tail.includes('/') || reference.parent !== undefined || reference.path.startsWith('./'));
  if (
    !former &&
    !isLink &&
    !twin &&
    !hasHome &&
    missing.usage?.role !== 'loads' &&
    !(tail.includes('/') && extensionOf(tail) !== '')
  )
    return undefined;

  const isFolder = former?.isFolder ?? (reference.path.endsWith('/') || extensionOf(tail) === '');
  // An unlikely reading, such as one below an ignored folder beside the document, must not hide the likely one.
  const places = former ? [former] : hasHome ? homes : readings;
  const paths = places.map(({ path }) => path);
  // History lists a submodule as a file. It may be a folder that each machine clones now.
  const mayBeFolder = !isFolder && extensionOf(tail) === '';
  const ignored =
    (await howIgnored(snapshot, paths, isFolder)) ??
    (mayBeFolder ? await howIgnored(snapshot, paths, true) : undefined);
  return {
    ...missing,
    former,
    successor,
    twin,
    hasHome,
    startsHere: readings.some(({ base }) =>
      [snapshot.paths, past.gone].some((index) => index.hasFolder(childOf(base, tail.split('/')[0] ?? ''))),
    ),
    ignored,
    laterNamesakes: former ? namesakes.filter((path) => past.arrivalOf(path).age < former.removal.age) : [],
    cues: cuesOfStructure(missing),
    isAmongStrangers: () => isAmongStrangers(snapshot.paths, past.gone, missing),
  };
}

/** The same paragraph or code block names this path too. */
export function isNamedBeside({ document, reference }: Missing, path: string): boolean {
  const tails = tailsIn(referencesByBlock(document.markdown).get(reference.block) ?? []);
  const segments = path.split('/');
  return segments.some((_, at) => {
    const tail = segments.slice(at).join('/');
    return tails.has(tail) && !`/${tailOf(reference.path)}`.endsWith(`/${tail}`);
  });
}

const tailsIn = memo((references: Reference[]) => new Set(references.map(({ path }) => tailOf(path))));

function cuesOfStructure(missing: Missing): Cue[] {
  const { document, reference, usage } = missing;
  const inCode = document.markdown.file.text.slice(reference.code?.start ?? reference.start, reference.start);
  const cues: [Cue, boolean][] = [
    ['example', standsInSampleTree(reference) || /\be\.g\b/.test(inCode)],
    ['optional', usage?.role === 'probes'],
    ['made', usage?.role === 'makes' || isMadeByCommand(document.markdown, reference)],
    ['elsewhere', isNamedAsSource(missing) || usage?.command.isOutside === true],
  ];
  return cues.filter(([, isThere]) => isThere).map(([cue]) => cue);
}

/** An installer notes in the front matter which of its own files a copy was made from. */
function isNamedAsSource({ document: { markdown }, reference: { form, start } }: Missing): boolean {
  return (
    form === 'front-matter' &&
    /^\s*(?:source|upstream|origin):/.test(markdown.file.slice(markdown.file.lineAround(start)))
  );
}

/** Its top line is a placeholder, such as `my-app/`. */
function standsInSampleTree({ parent, path }: Reference): boolean {
  return parent ? standsInSampleTree(parent) : path.indexOf('/') === path.length - 1 && isPlaceholder(path);
}

/** Packages may be named like files: `chart.js`. */
const packageNamesOf = memo(async (context: CheckContext): Promise<Set<unknown>> => {
  const manifest = await new Reader(context).data('package.json');
  const needed = ['dependencies', 'devDependencies'].flatMap((key) => entriesOf(valueAt(manifest, key)));
  return new Set([valueAt(manifest, 'name'), ...needed.map(([name]) => name)]);
});

async function howIgnored(snapshot: Snapshot, paths: string[], isFolder: boolean): Promise<Facts['ignored']> {
  for (const path of paths) {
    if (isFolder && (await isContentIgnored(snapshot, path))) return 'by-name';
    if (!(await isIgnored(snapshot, path, isFolder))) continue;
    return !isFolder && (await isIgnored(snapshot, `any.${extensionOf(path)}`, false)) ? 'by-type' : 'by-name';
  }
  return undefined;
}
