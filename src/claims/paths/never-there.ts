import { extensionOf, isInside, nameOf, parentOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { isCopyable, isInstructions, isMarkdown } from '../../documents/document.ts';
import { isCommonName, isHostPlace, isPlaceholder, startsWithDomain } from '../../documents/names.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import { lineNear } from '../../documents/sentence.ts';
import { isCode } from '../../formats/source/definitions.ts';
import type { Facts } from './facts.ts';
import { isAmongPresent } from './neighbours.ts';
import { folderAboveRoot } from './resolve.ts';
import { ANY_FILE, firstOf, headsEntry, isBare, isSample, mayBeRunTimeFile, RUN_TIME, type Signs } from './shape.ts';
import { isMostlyUnknown, type Tally } from './tally.ts';
import { areKin, isNear } from './twin.ts';

/** A tool fills its own dot-folder as people use it. The folders of hosts and forges are written by hand. */
const TOOL_FOLDER =
  /^\.(?!git|claude(?:-plugin)?\/|cursor|agent|codex|gemini|windsurf|opencode|kiro|roo|cline|husky|vscode|devcontainer|config)[\w-]+\//;

/**
 * For a path that no commit ever had. Most are examples, so it takes a twin or a firm setting to be shown.
 * With `isWritten`, the judged change brought it into the text.
 */
export function signsOfUnknown(paths: PathIndex, facts: Facts, tally: Tally, isWritten: boolean): Signs | undefined {
  const { document, reference, tail, twin, ignored, usage } = facts;
  if (ignored || usage?.role === 'makes' || usage?.role === 'quotes' || isPlaceholder(reference.path)) return undefined;
  // A tree whose top line is some machine's path is read from the root.
  if (startsWithDomain(tail) || (reference.parent && paths.has(tail) && !isCommonName(tail))) return undefined;
  const isFolder = reference.path.endsWith('/');
  const isLoaded = usage?.role === 'loads';
  const isProgram = usage?.role === 'runs' && (reference.path.startsWith('./') || usage.command.words.length > 1);
  const hasShape = isFolder || isLoaded || (isProgram && tail.includes('/')) || isKnownType(paths, tail, twin?.path);
  const isMiscased = twin?.differs === 'case';
  const bare = isBare(facts) && !isLoaded;
  if ((!hasShape && !isMiscased) || (bare && !isNear(twin))) return undefined;
  if (isMiscased && listsSpellings(facts, twin.path)) return undefined;

  // Scripts are installed, and do not pile up with use.
  const isMisplacedScript = /\.(?:sh|ps1|py)$/.test(tail) && isNear(twin);
  const isUnrun = reference.form === 'listing' ? usage?.role !== 'runs' : reference.form === 'shell' && !usage;
  const checkout = folderAboveRoot(paths, tail);
  const doubt = firstOf(
    [twin && mayBeRunTimeFile(tail) && paths.hasFolder(twin.path) && !isFolder, RUN_TIME],
    [TOOL_FOLDER.test(tail) && !isMiscased && !isMisplacedScript, RUN_TIME],
    [isHostPlace(tail) && !isMiscased, ANY_FILE],
    [isCopyable(document) && ((bare && isFolder) || (reference.form === 'tree' && isCommonName(tail))), ANY_FILE],
    [!facts.startsHere && checkout && !isCommonName(checkout), 'its first folder may be the project’s own'],
    [runsInUnknownFolder(paths, facts), 'the command runs in a folder that may not be the project’s'],
    [!twin && `${stemOf(tail)}s` === nameOf(parentOf(tail)), 'its name may stand for any member of its folder'],
    [twin && isAbridged(facts, twin.path), `it may be short for ${twin?.path}/`],
  );
  const isShown = (): boolean => {
    if (isMiscased && hasShape) return true;
    if (bare) return isFolderNow(paths, facts) || hasKinExtension(facts);
    if (!hasShape || isShorthand(facts)) return false;
    if (isLoaded) return !isCopyable(document) && !isMostlyUnknown(tally);
    // A common name in a tree fits some file or folder by chance.
    if (isNear(twin) && !(reference.parent && paths.hasFolder(twin?.path ?? '') !== isFolder)) return true;
    if (isPartOfHarness(paths, facts)) return true;
    if (isMostlyUnknown(tally)) return false;
    if (isWritten && isSourceInNewFolder(facts)) return true;
    // The name alone says little, unless the path begins as one of this project, or the skill has such a file.
    const isAtHome =
      facts.startsHere || (document.kind === 'skill' && isInside(twin?.path ?? '', parentOf(document.path)));
    if (twin?.differs === 'name' && (isFolder || reference.parent ? facts.hasHome : isAtHome)) return true;
    return !mayBeRunTimeFile(tail) && isFirmlyPlaced(paths, facts, tally);
  };
  return {
    doubt,
    circumstance: isAlone(paths, facts) ? 'alone' : undefined,
    cues: isUnrun || isSample(facts) || isCaption(facts) ? [...facts.cues, 'sample'] : facts.cues,
    withoutProof: isShown() ? 'warning' : 'info',
  };
}

/** A tree and a command place a path. In a sentence, it takes a twin, or a file of its folder that is this one or is rightly named. */
function isAlone(paths: PathIndex, facts: Facts): boolean {
  const { document, reference, twin, usage, tail } = facts;
  if (twin || reference.parent || usage?.role === 'loads' || (usage && reference.block.kind === 'code')) return false;
  const isSibling = isMarkdown(tail) && parentOf(tail) === parentOf(document.path);
  return extensionOf(tail) === '' || !(isSibling || namesNeighbour(paths, facts));
}

function namesNeighbour(paths: PathIndex, { document, tail }: Facts): boolean {
  const folder = parentOf(tail);
  return (
    folder !== '' &&
    referencesOf(document.markdown).some(({ path }) => parentOf(path) === folder && paths.hasFile(path))
  );
}

/**
 * A page in the document's own host folder, such as a subagent, whose neighbour the document rightly names. Even a file
 * that was copied from another project needs those.
 */
function isPartOfHarness(paths: PathIndex, facts: Facts): boolean {
  const { document, reference, tail } = facts;
  const [host] = /^\.[\w-]+\//.exec(document.path) ?? [];
  if (host === undefined || !tail.startsWith(host) || !isMarkdown(tail) || reference.form !== 'code') return false;
  return namesNeighbour(paths, facts);
}

/** `src/lids/cutter.ts` in the text of the project's instructions, where `src` exists and `src/lids` does not. */
function isSourceInNewFolder({ document, reference, tail, startsHere, hasHome }: Facts): boolean {
  return startsHere && !hasHome && isInstructions(document) && reference.form === 'code' && isCode(tail);
}

/** `cd other && ./setup.sh`, as after a clone. */
function runsInUnknownFolder(paths: PathIndex, { document: { markdown }, reference, usage }: Facts): boolean {
  const name = usage?.command.folderIsCertain ? nameOf(usage.command.lastFolder?.replace(/\/$/, '') ?? '') : '';
  const isCloned = /\bclone /.test(markdown.file.slice(lineNear(markdown.file, reference.start)));
  return /^\w/.test(name) && (isCloned || paths.named(name).length === 0);
}

/** It is the whole title of a code block, which shows a file that the reader is about to write. */
function isCaption({ document: { markdown }, reference }: Facts): boolean {
  const { block, start, end } = reference;
  if (block.kind !== 'paragraph') return false;
  const { text } = markdown.file;
  const fillsBlock = /^[*`]*$/.test(text.slice(block.start, start)) && /^[*`:\s]*$/.test(text.slice(end, block.end));
  return fillsBlock && /^\s*(?:```|~~~)/.test(text.slice(block.end, block.end + 20));
}

/** `README.md` or `readme.md`. */
function listsSpellings({ document, reference }: Facts, twin: string): boolean {
  const { file } = document.markdown;
  return file.slice(lineNear(file, reference.start)).includes(twin.slice(-reference.path.length));
}

/** `org/model-2.5` and `docs/example.com` end in no extension that this project uses. */
function isKnownType(paths: PathIndex, tail: string, twin: string | undefined): boolean {
  const extension = extensionOf(tail);
  return (
    extension !== '' &&
    (paths.extensionsUnder('').has(extension) ||
      (twin !== undefined && tail.includes('/')) ||
      /^(?:[cm]?[jt]sx?|py|go|rs|rb|java|sh|md)$/.test(extension))
  );
}

/** People drop the middle of a folder's path as readily as its beginning: `api/routes/` for `services/api/src/routes/`. */
function isShorthand({ document, reference, tail, twin }: Facts): boolean {
  const [first = ''] = tail.split('/');
  const isLoose = reference.path.endsWith('/') || (document.kind === 'skill' && tail.split('/').length === 2);
  return isLoose && !isCommonName(first) && twin?.path.includes(`/${first}/`) === true;
}

/** A folder without its module's `src`, or without the prefix that all the packages' names have. */
function isAbridged({ reference, tail }: Facts, twin: string): boolean {
  return reference.path.endsWith('/') && (twin === tail.replace('/', '/src/') || twin.endsWith(`-${tail}`));
}

/** The name of a file, for what is a folder beside the document. */
function isFolderNow(paths: PathIndex, { twin, document, tail }: Facts): boolean {
  return (
    twin !== undefined &&
    paths.hasFolder(twin.path) &&
    !isCommonName(tail) &&
    !mayBeRunTimeFile(tail) &&
    twin.base !== '' &&
    twin.base === parentOf(document.path)
  );
}

/** `vite.config.js` for `vite.config.ts`. */
function hasKinExtension({ twin, document, tail, reference }: Facts): boolean {
  if (
    !twin ||
    reference.form !== 'code' ||
    isCopyable(document) ||
    isCommonName(tail) ||
    stemOf(twin.path) !== stemOf(tail)
  )
    return false;
  const isCompiled = extensionOf(tail) === 'js' && !stemOf(tail).includes('.');
  return !isCompiled && extensionOf(tail) !== extensionOf(twin.path) && areKin(tail, twin.path);
}

/** Its folder exists, and it stands where the text speaks of real files. */
function isFirmlyPlaced(paths: PathIndex, facts: Facts, { known, unknown }: Tally): boolean {
  const { reference, document, usage, hasHome, tail } = facts;
  // A command's argument is often a stand-in for any such file.
  if (!hasHome || usage?.role === 'reads') return false;
  const isMain = !isCopyable(document);
  if (reference.parent) return isMain && isAmongPresent(paths, facts);
  if (usage?.role === 'runs') return tail.includes('/') || known + unknown < 3;
  const isReliable = known >= 3 * unknown && tail.split('/').length > 2;
  // In a skill or a command, a table is as often a form to fill in.
  if (!isMain) return isReliable && headsEntry(facts) && reference.block.kind !== 'row';
  return !reference.path.endsWith('/') || isReliable || known + unknown < 3;
}
