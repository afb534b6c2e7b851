import { extensionOf, joinPath, parentOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { isCopyable } from '../../documents/document.ts';
import { isCommonName, isHostPlace, startsWithDomain } from '../../documents/names.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import { isPlaceholder } from '../../documents/wording.ts';
import { DOUBTS, doubtFromWording } from './doubts.ts';
import type { Facts } from './facts.ts';
import { isNear } from './twin.ts';
import { doubt, foreignDoubt, isBare, mayBeRunTimeFile, type Tally, type Verdict } from './verdict.ts';

/** A tool fills its own dot-folder as people use it. The folders of hosts and forges are written by hand. */
const TOOL_FOLDER =
  /^\.(?!git|claude(?:-plugin)?\/|cursor|agent|codex|gemini|windsurf|opencode|kiro|roo|cline|husky|vscode|devcontainer|config)[\w-]+\//;

/** For a path that no commit ever had. Most are examples, so it takes a twin or a firm setting to be shown. */
export function judgeUnknown(paths: PathIndex, facts: Facts, tally: Tally): Verdict | undefined {
  const { reference, tail, twin, ignored, wording, usage } = facts;
  if (ignored || usage?.role === 'makes' || usage?.role === 'quotes' || isPlaceholder(reference.path)) return undefined;
  // A tree whose top line is some machine's path is read from the root.
  if (startsWithDomain(tail) || (reference.parent && paths.has(tail) && !isCommonName(tail))) return undefined;
  const hasShape =
    reference.path.endsWith('/') ||
    (usage?.role === 'runs' && tail.includes('/')) ||
    isKnownType(paths, tail, twin?.path);
  if (!hasShape && twin?.differs !== 'case') return undefined;
  if (isBare(facts) && !isNear(twin)) return undefined;
  if (twin && mayBeRunTimeFile(tail) && paths.hasFolder(twin.path) && !reference.path.endsWith('/'))
    return doubt(DOUBTS.runTime);

  const reason = usage?.role === 'probes' ? DOUBTS.optional : doubtFromWording(wording);
  if (reason) return doubt(reason);
  if (isHostPlace(tail) && twin?.differs !== 'case') return doubt(DOUBTS.commonName);
  if (isBare(facts) && reference.path.endsWith('/') && isCopyable(facts.document)) return doubt(DOUBTS.commonName);
  // Scripts are installed, and do not pile up with use.
  const isMisplacedScript = /\.(?:sh|ps1|py)$/.test(tail) && isNear(twin);
  if (TOOL_FOLDER.test(tail) && twin?.differs !== 'case' && !isMisplacedScript) return doubt(DOUBTS.runTime);
  if (reference.form === 'tree' && isCopyable(facts.document) && isCommonName(tail)) return doubt(DOUBTS.commonName);
  if (wording.instance && !isNear(twin)) return doubt(DOUBTS.example);
  if (reference.form === 'listing' ? usage?.role !== 'runs' : reference.form === 'shell' && !usage)
    return doubt(DOUBTS.sample);
  if (twin?.differs === 'case' && hasShape)
    return listsSpellings(facts, twin.path) ? undefined : { severity: 'warning' };
  if (isBare(facts))
    return isFolderNow(paths, facts) || hasKinExtension(facts) ? { severity: 'warning' } : doubt(DOUBTS.commonName);

  if (twin && isAbridged(facts, twin.path)) return doubt(`it may be short for ${twin.path}/`);

  const isFile = !reference.path.endsWith('/');
  const hasTwin =
    hasShape && !isShorthand(facts) && (isNear(twin) || (twin?.differs === 'name' && (isFile || facts.hasHome)));
  if (hasTwin && (isNear(twin) || !foreignDoubt(tally))) return { severity: 'warning' };
  const weakness = foreignDoubt(tally) ?? (mayBeRunTimeFile(tail) ? DOUBTS.runTime : undefined);
  return weakness === undefined && hasShape && isFirmlyPlaced(paths, facts, tally)
    ? { severity: 'warning' }
    : doubt(weakness ?? DOUBTS.unproven);
}

/** `README.md` or `readme.md`. */
function listsSpellings({ document, reference }: Facts, twin: string): boolean {
  const { file } = document.markdown;
  return file.slice(file.lineAround(reference.start)).includes(twin.slice(-reference.path.length));
}

/** `org/model-2.5` and `docs/example.com` end in no extension that this project uses. */
function isKnownType(paths: PathIndex, tail: string, twin: string | undefined): boolean {
  const extension = extensionOf(tail);
  return (
    extension !== '' &&
    (paths.hasExtension(extension) ||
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

const KIN = [/^[cm]?[jt]sx?$/, /^ya?ml$/, /^jsonc?$/];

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
  return !isCompiled && KIN.some((kin) => kin.test(extensionOf(tail)) && kin.test(extensionOf(twin.path)));
}

/** Its folder exists, and it stands where the text speaks of real files. */
function isFirmlyPlaced(
  paths: PathIndex,
  { reference, document, usage, hasHome, readings, tail }: Facts,
  { known, unknown }: Tally,
): boolean {
  if (!hasHome) return false;
  const isMain = !isCopyable(document);
  if (reference.parent) {
    const siblings = referencesOf(document.markdown).filter(({ parent }) => parent === reference.parent);
    const present = siblings.filter(({ path }) => readings.some(({ base }) => paths.has(joinPath(base, path) ?? '')));
    return isMain && present.length >= 2 && present.length * 2 >= siblings.length;
  }
  if (usage?.role === 'runs') return tail.includes('/') || known + unknown < 3;
  const isReliable = known >= 3 * unknown && tail.split('/').length > 2;
  return reference.path.endsWith('/') ? isMain && (isReliable || known + unknown < 3) : isMain || isReliable;
}
