import { extensionOf, isInside, nameOf, parentOf } from '../../core/paths.ts';
import { literal } from '../../core/text/pattern.ts';
import type { Cue } from '../../documents/cues.ts';
import { isCopyable, isInstructions, isMarkdown, isShipped } from '../../documents/document.ts';
import { isCommonName, isHostPlace, isTest } from '../../documents/names.ts';
import { templateAround } from '../../documents/provenance.ts';
import { basesOf } from '../../documents/references/bases.ts';
import { type Facts, isNamedBeside } from './facts.ts';
import type { Former } from './former.ts';
import {
  ANY_FILE,
  firstOf,
  headsEntry,
  isBare,
  isSample,
  MADE_FOR_OTHERS,
  mayBeRunTimeFile,
  RUN_TIME,
  type Signs,
} from './shape.ts';
import { isNear } from './twin.ts';

/** Data by its extension, which people write all the same. */
const BUILD_SETTINGS =
  /\/(?:\.?(?:ruff|rustfmt|clippy|golangci|rubocop|swiftlint|eslintrc|biome|mypy|pytest|tox)|pyproject|Cargo|[jt]sconfig[\w.]*)\.\w+$/;

/** For a path that the project once had. Undefined when the reference is fine as it stands. */
export function signsOfFormer(facts: Facts, former: Former): Signs | undefined {
  const { document, reference, namesakes, successor, ignored, usage } = facts;
  const moved = successor !== undefined && successor.how !== 'guess';
  const bare = isBare(facts);
  // The line was written about this very file, and the file is elsewhere now.
  const isFollowed = former.held === 'line' && moved && !former.ambiguous && (former.anchored || !bare);
  if (ignored && !(isFollowed && ignored === 'by-type')) return undefined;
  if (isCoincidence(facts, former)) return undefined;
  if (namesakes.length > 0 && !(former.held === 'line' && reference.parent))
    return isFollowed ? signsOfMoveInward(facts, former) : undefined;

  const wasRight = former.anchored && !bare && former.held !== 'nothing';
  const isHandWritten = BUILD_SETTINGS.test(former.path) || (former.isFolder && isHostPlace(former.path));
  const isData = !moved && mayBeRunTimeFile(former.path) && !(wasRight && isHandWritten);
  // Nobody creates or looks for one particular source file that the project used to have.
  const isSource = wasRight && !former.isFolder && !isData && !/^(?:md|)$/.test(extensionOf(former.path));
  const isRealSample = isFollowed || (isSource && document.kind !== 'reading' && isProseInFence(facts));
  const isOwnExample = former.anchored && !bare && reference.block.kind !== 'code' && (wasRight || moved);
  const cuesIf = (...rows: [unknown, Cue][]): Cue[] => rows.filter(([holds]) => holds).map(([, cue]) => cue);
  const ignoredCues = cuesIf(
    [(isFollowed && !bare) || (isSource && former.held !== 'line'), 'optional'],
    [(isSource && former.held !== 'line') || ((isFollowed || (moved && !bare)) && !reference.isPrefix), 'made'],
    [isFollowed || wasRight, 'elsewhere'],
    [isOwnExample && former.held !== 'line', 'example'],
  );
  return {
    cues: cuesIf(
      [isSample(facts), isRealSample ? 'example' : 'sample'],
      [moved && former.held === 'nothing' && isNamedBeside(facts, successor.path), 'past'],
      [moved && namesItsSuccessor(facts), 'sample'],
    ).concat(facts.cues.filter((cue) => !ignoredCues.includes(cue) || !isFollowed)),
    ignoredCues,
    decisiveCues: cuesIf(
      [!isSource || usage?.role === 'probes', 'optional'],
      [!isSource || usage?.role === 'makes', 'made'],
      [true, 'elsewhere'],
      // A guide that tells of an old way keeps its names on purpose.
      [document.kind === 'reading', 'past'],
      [
        isFreeExample(facts, moved) || !(isFollowed || isOwnExample || (wasRight && reference.form !== 'shell')),
        'example',
      ],
    ),
    doubt:
      doubtOfOtherProject(facts, former) ??
      firstOf(
        [former.wasDrained && !moved, 'the folder has emptied bit by bit, and may fill again'],
        [isData && !reference.parent, RUN_TIME],
      ) ??
      (bare ? doubtOfBareName(facts, former, moved) : undefined),
    circumstance: isInPassing(facts, former) ? 'inPassing' : undefined,
    isNeverError: bare
      ? !isFollowed
      : !moved && (!former.anchored || former.isFolder || reference.parent !== undefined),
    withoutProof: isMeantAsPresent(facts, former, moved) ? 'warning' : 'info',
  };
}

/** A line that was written after the path went may be telling of it, in any words. These signs say that it is not. */
function isMeantAsPresent(facts: Facts, former: Former, moved: boolean): boolean {
  const { document, usage, twin } = facts;
  const isOwn = document.standing.is === 'own';
  if (isBare(facts) && !(isOwn && (isNearHome(facts, former) || (moved && !former.ambiguous)))) return false;
  return moved || (isOwn && isNearHome(facts, former) && (usage !== undefined || headsEntry(facts) || isNear(twin)));
}

/** `api/dto/` in a sentence is only the end of an old path, which says little unless the line is older than the loss. */
function isInPassing(facts: Facts, { anchored }: Former): boolean {
  return !anchored && !isBare(facts) && !headsEntry(facts) && facts.usage?.role !== 'runs';
}

function isNearHome({ document }: Facts, { anchored, path }: Former): boolean {
  return anchored || document.homes.some((home) => home !== '' && isInside(parentOf(path), home));
}

/** A fence with no language, or with Markdown, often wraps plain instructions. */
function isProseInFence({ reference: { form, block } }: Facts): boolean {
  return form === 'listing' || /^(?:markdown|mdc?)$/.test(block.language);
}

/** Where an example need not be true of this project, though it once was. */
function isFreeExample({ document, reference, usage }: Facts, moved: boolean): boolean {
  if (reference.form === 'tree' && !isInstructions(document)) return true;
  return reference.block.kind === 'code' && (document.kind === 'reading' || (isCopyable(document) && !moved && !usage));
}

/** History cannot tell this project's file from its namesake in the projects that use this one. */
function doubtOfOtherProject(
  { document, reference, successor, tail, usage }: Facts,
  former: Former,
): string | undefined {
  const [top = ''] = document.path.split('/');
  const isOwnPart = isInside(former.path, top) || (isMarkdown(former.path) && reference.block.kind !== 'code');
  const isForOthers = document.isHandedOut || (isCopyable(document) && isShipped(document));
  const becameSample = successor?.how === 'moved' && templateAround(successor.path) && !templateAround(former.path);
  // In a procedure, `tasks/<name>/` or a folder of notes is where its results go.
  const isPlaceForResults = reference.isPrefix || (former.isFolder && former.heldOnlyNotes);
  return firstOf(
    [isForOthers && !isOwnPart && usage?.role !== 'runs', MADE_FOR_OTHERS],
    [
      isShipped(document) && reference.form === 'tree' && !isInside(former.path, parentOf(document.path)),
      MADE_FOR_OTHERS,
    ],
    [document.standing.is === 'portable' && !successor && former.held !== 'line', MADE_FOR_OTHERS],
    [becameSample && (former.held !== 'line' || reference.form === 'tree'), 'it is part of a sample project now'],
    [isHostPlace(tail) && document.homes[0] !== former.base, ANY_FILE],
    [isPlaceForResults && isCopyable(document) && !successor, RUN_TIME],
  );
}

function doubtOfBareName(facts: Facts, former: Former, moved: boolean): string | undefined {
  const { document, tail, usage, reference, successor } = facts;
  const isOwn = document.standing.is === 'own';
  const isCommon = former.isFolder || isCommonName(tail);
  const isBeside = former.anchored && basesOf(document).slice(0, 2).includes(former.base);
  const isEntry = headsEntry(facts);
  // The document gives the file's folder in another place.
  const isSpeltOut =
    !former.anchored &&
    !former.isFolder &&
    document.markdown.file.text.includes(`${nameOf(parentOf(former.path))}/${tail}`);
  return firstOf(
    [isCommon && (!(isBeside || isSpeltOut) || (former.isFolder && !isOwn) || former.held === 'nothing'), ANY_FILE],
    // As a command's argument, it often stands for any file.
    [reference.form === 'shell' && (!usage || usage.role === 'reads'), ANY_FILE],
    // Outside code, a file's name often stands for every file of that name.
    [
      (reference.form === 'prose' || reference.form === 'front-matter') &&
        !(isBeside && former.held === 'line') &&
        reference.block.kind !== 'row',
      ANY_FILE,
    ],
    [!former.anchored && !isEntry && mayBeRunTimeFile(former.path), RUN_TIME],
    [former.held !== 'line' && !moved && isMarkdown(tail) && !isEntry, RUN_TIME],
    // Test runners take any part of a file's name.
    [
      reference.form === 'shell' && isTest(tail) && successor?.path.endsWith(tail),
      `it may be short for ${successor?.path}`,
    ],
    // A skill or a page that names `NOTES.md` may mean one that it makes, or one in its user's project.
    [!isNearHome(facts, former) && !moved && isMarkdown(tail) && (!isOwn || isCopyable(document)), ANY_FILE],
    [!isOwn && former.held !== 'line' && !former.anchored, ANY_FILE],
  );
}

/** `a.ts → b.ts` tells of the very rename. */
function namesItsSuccessor({ document: { markdown }, reference, successor }: Facts): boolean {
  const after = markdown.file.text.slice(reference.end, markdown.file.lineAround(reference.end).end);
  const [, next] = /^[`*]*\s*(?:→|->|=>|to|\|)\s*[`*]*([^\s`*]*[\w-])/.exec(after) ?? [];
  return next !== undefined && `/${successor?.path}`.endsWith(`/${next}`);
}

/** Routes, branches and `owner/name` have slashes too, and some old folder will end like them. */
function isCoincidence({ document, reference, tail, successor, usage }: Facts, former: Former): boolean {
  const { path, form, isPrefix, start } = reference;
  if (/\b(?:GET|POST|PUT|PATCH|DELETE) $/.test(document.markdown.file.text.slice(Math.max(start - 8, 0), start)))
    return true;
  // Outside code, "Node.js" is a product.
  if (!former.anchored && form === 'prose' && /^[A-Z][a-z\d]+\.js$/.test(path)) return true;
  // A program that is built or installed often has the name of its source folder.
  if (!former.anchored && former.isFolder && usage?.role === 'runs' && !tail.includes('/')) return true;
  if (path.startsWith('/')) return former.isFolder && (isPrefix || !path.endsWith('/') || !tail.includes('/'));
  const looksLikePath = path.endsWith('/') || (extensionOf(tail) !== '' && !former.isFolder) || form === 'tree';
  if (looksLikePath) return false;
  // In a sentence, "views/models" is two words.
  if (!former.anchored) return form === 'prose' || former.held !== 'line' || !successor?.verified;
  return !tail.includes('/') && !path.startsWith('./') && former.isFolder;
}

/** `src/a.ts` is `web/src/a.ts` now. That may pass as short for the new path, if the text says where to start. */
function signsOfMoveInward(facts: Facts, former: Former): Signs | undefined {
  const { document, successor, namesakes, laterNamesakes, tail } = facts;
  if (isBare(facts) || !successor || !former.anchored || !basesOf(document).slice(0, 2).includes(former.base))
    return undefined;
  const starts = namesakes.map((path) => path.slice(former.base ? former.base.length + 1 : 0, -tail.length - 1));
  const { text } = document.markdown.file;
  const isIntroduced = starts.some(
    (start) => start !== '' && new RegExp(`(?:cd |[\`(])(?:\\./)?${literal(start)}/?[\`)\\s]`).test(text),
  );
  const hasOlderNamesake = namesakes.some((path) => path !== successor.path && !laterNamesakes.includes(path));
  return {
    doubt: firstOf([isIntroduced || isSample(facts), `it may be short for ${namesakes[0]}`]),
    ignoredCues: ['optional', 'made', 'elsewhere'],
    decisiveCues: ['example'],
    // `./skills/` is as right from the new place as it was from the old.
    circumstance: tail.includes('/') || facts.reference.parent ? undefined : 'loose',
    isNeverError: !tail.includes('/') || hasOlderNamesake || !namesakes.includes(successor.path),
  };
}
