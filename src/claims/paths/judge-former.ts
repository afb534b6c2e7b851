import { extensionOf, isInside, parentOf } from '../../core/paths.ts';
import { literal } from '../../core/text/pattern.ts';
import { isCopyable, isMarkdown, isShipped } from '../../documents/document.ts';
import { isCommonName, isHostPlace, isTest } from '../../documents/names.ts';
import { templateAround } from '../../documents/provenance.ts';
import { basesOf } from '../../documents/references/bases.ts';
import { DOUBTS } from './doubts.ts';
import type { Facts } from './facts.ts';
import type { Former } from './former.ts';
import { doubt, foreignDoubt, isBare, isSample, mayBeRunTimeFile, type Tally, type Verdict } from './verdict.ts';

/** Data by its extension, which people write all the same. */
const BUILD_SETTINGS =
  /\/(?:\.?(?:ruff|rustfmt|clippy|golangci|rubocop|swiftlint|eslintrc|biome|mypy|pytest|tox)|pyproject|Cargo|[jt]sconfig[\w.]*)\.\w+$/;
const NAMED_LIKE_FILE = /^(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js$/;

/** For a path that the project once had. Undefined when the reference is fine as it stands. */
export function judgeFormer(facts: Facts, former: Former, tally: Tally): Verdict | undefined {
  const { document, namesakes, successor, wording, ignored } = facts;
  const untouched = former.held === 'line';
  const moved = successor !== undefined && successor.how !== 'guess';
  // The line was written about this very file, and the file is elsewhere now. Few words around it outweigh that.
  const isProven = untouched && moved && !former.ambiguous && (former.anchored || !isBare(facts));

  if (ignored && !(isProven && ignored === 'by-type')) return undefined;
  if (isCoincidence(facts, former)) return undefined;
  if (namesakes.length > 0 && !(untouched && facts.reference.parent))
    return isProven ? judgeMovedInward(facts, former) : undefined;
  const wasFollowed =
    former.held === 'reference' && moved && former.anchored && !wording.rejected && facts.usage !== undefined;
  if (wording.hintsGone && !untouched && !wasFollowed) return doubt(DOUBTS.absence);
  // A guide that tells of an old way keeps its names on purpose.
  if (wording.hintsGone && document.kind === 'reading' && !wasFollowed) return doubt(DOUBTS.absence);
  if (wording.example && isFreeExample(facts, moved)) return doubt(DOUBTS.example);
  if (wording.crossed || (moved && namesItsSuccessor(facts))) return doubt(DOUBTS.absence);
  if (wording.dated && document.standing.is !== 'own') return doubt(DOUBTS.dated);
  const otherProject = doubtOfOtherProject(facts, former);
  if (otherProject) return doubt(otherProject);
  const reason = isProven
    ? undefined
    : (doubtFromContext(facts, former, moved) ?? (untouched ? undefined : foreignDoubt(tally)));
  if (reason) return doubt(reason);
  if (isBare(facts)) return judgeBareName(facts, former, moved, isProven);
  if (former.held === 'nothing' && !moved && (document.standing.is !== 'own' || !former.anchored))
    return doubt(DOUBTS.writtenSince);

  const isSurelyDeleted =
    former.anchored &&
    !former.isFolder &&
    !wording.hintsGone &&
    !wording.made &&
    !wording.optional &&
    !facts.reference.parent;
  return {
    severity:
      untouched && !wording.example && !wording.dated && !isSample(facts) && (moved || isSurelyDeleted)
        ? 'error'
        : 'warning',
  };
}

/** Where an example need not be true of this project, though it once was. */
function isFreeExample({ document, reference, usage }: Facts, moved: boolean): boolean {
  if (reference.form === 'tree' && document.kind !== 'instructions') return true;
  return reference.block.kind === 'code' && (document.kind === 'reading' || (isCopyable(document) && !moved && !usage));
}

/** History cannot tell this project's file from its namesake in the projects that use this one. */
function doubtOfOtherProject(facts: Facts, former: Former): string | undefined {
  const { document, reference, successor, tail } = facts;
  const [top = ''] = document.path.split('/');
  const isOwnPart = isInside(former.path, top) || (isMarkdown(former.path) && reference.block.kind !== 'code');
  if (isCopyable(document) && isShipped(document) && !isOwnPart && facts.usage?.role !== 'runs') return DOUBTS.shipped;
  const becameSample = successor?.how === 'moved' && templateAround(successor.path) && !templateAround(former.path);
  if (becameSample && (former.held !== 'line' || reference.form === 'tree')) return DOUBTS.example;
  if (isHostPlace(tail) && !document.homes.includes(former.base)) return DOUBTS.commonName;
  // In a procedure, `tasks/<name>/` or a folder of notes is where its results go.
  const isPlaceForResults = reference.isPrefix || (former.isFolder && former.heldOnlyNotes);
  return isPlaceForResults && isCopyable(document) && !successor ? DOUBTS.runTime : undefined;
}

/** `a.ts → b.ts` tells of the very rename. */
function namesItsSuccessor({ document: { markdown }, reference, successor }: Facts): boolean {
  const after = markdown.file.text.slice(reference.end, markdown.file.lineAround(reference.end).end);
  const [, next] = /^[`*]*\s*(?:→|->|=>|to)\s*[`*]*([^\s`*]*[\w-])/.exec(after) ?? [];
  return next !== undefined && `/${successor?.path}`.endsWith(`/${next}`);
}

/** Routes, branches and `owner/name` have slashes too, and some old folder will end like them. */
function isCoincidence({ document, reference, tail, successor, usage }: Facts, former: Former): boolean {
  const { path, form, isPrefix, start } = reference;
  if (/\b(?:GET|POST|PUT|PATCH|DELETE) $/.test(document.markdown.file.text.slice(Math.max(start - 8, 0), start)))
    return true;
  if (!former.anchored && form === 'prose' && NAMED_LIKE_FILE.test(path)) return true;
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
function judgeMovedInward(facts: Facts, former: Former): Verdict | undefined {
  const { document, successor, namesakes, tail, wording } = facts;
  if (isBare(facts) || !successor || !former.anchored || !basesOf(document).slice(0, 2).includes(former.base))
    return undefined;
  const starts = namesakes.map((path) => path.slice(former.base ? former.base.length + 1 : 0, -tail.length - 1));
  const line = document.markdown.file;
  const isIntroduced = starts.some(
    (start) => start !== '' && new RegExp(`(?:cd |[\`(])(?:\\./)?${literal(start)}/?[\`)\\s]`).test(line.text),
  );
  if (isIntroduced || wording.example || isSample(facts)) return doubt(`it may be short for ${namesakes[0]}`);
  return {
    severity: tail.includes('/') && namesakes.length === 1 && namesakes[0] === successor.path ? 'error' : 'warning',
  };
}

function doubtFromContext(facts: Facts, former: Former, moved: boolean): string | undefined {
  const { reference, wording, usage } = facts;
  const isSpecific = former.anchored && !isBare(facts);
  const wasRight = isSpecific && former.held !== 'nothing';
  const isRunTimeFile = !moved && mayBeRunTimeFile(former.path) && !(wasRight && BUILD_SETTINGS.test(former.path));
  // Nobody creates or looks for one particular source file that the project used to have.
  const isSource = wasRight && !former.isFolder && !isRunTimeFile && !/^(?:md|)$/.test(extensionOf(former.path));
  if (usage?.role === 'probes' || (wording.optional && !isSource)) return DOUBTS.optional;
  if (usage?.role === 'makes' || (wording.made && !isSource && !(moved && !isBare(facts)))) return DOUBTS.made;
  if (wording.elsewhere && !wasRight) return DOUBTS.elsewhere;
  if (isSample(facts) && !(isSource && reference.form === 'listing' && facts.document.kind !== 'reading'))
    return DOUBTS.sample;
  if (wording.example && !(wasRight && reference.form !== 'shell')) return DOUBTS.example;
  if (former.wasDrained && !moved) return DOUBTS.drained;
  return isRunTimeFile && !reference.parent ? DOUBTS.runTime : undefined;
}

function judgeBareName(facts: Facts, former: Former, moved: boolean, isProven: boolean): Verdict {
  const { document, tail, wording, usage, reference, successor } = facts;
  const isCommon = former.isFolder || isCommonName(tail);
  const isBeside = former.anchored && basesOf(document).slice(0, 2).includes(former.base);
  if (isCommon && (!isBeside || (former.isFolder && document.standing.is !== 'own') || former.held === 'nothing'))
    return doubt(DOUBTS.commonName);
  if (reference.form === 'shell' && !usage) return doubt(DOUBTS.sample);
  // Test runners take any part of a file's name.
  if (reference.form === 'shell' && isTest(tail) && successor?.path.endsWith(tail))
    return doubt(`it may be short for ${successor.path}`);
  const isNear = former.anchored || document.homes.some((home) => home !== '' && isInside(parentOf(former.path), home));
  const mayBeMeant = document.standing.is === 'own' && (isNear || (moved && !former.ambiguous));
  const isSecondHand = document.standing.is !== 'own' && former.held !== 'line' && !former.anchored;
  // A skill or a page that names `NOTES.md` may mean one that it makes, or one in its user's project.
  const isAnyDocument =
    !isNear && !moved && isMarkdown(tail) && (document.standing.is !== 'own' || isCopyable(document));
  if (isAnyDocument) return doubt(DOUBTS.commonName);
  if ((former.held === 'nothing' && !mayBeMeant) || isSecondHand) return doubt(DOUBTS.writtenSince);
  return { severity: isProven && !wording.example && !isSample(facts) ? 'error' : 'warning' };
}
