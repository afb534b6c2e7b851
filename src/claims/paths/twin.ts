import { sole, unique } from '../../core/collections.ts';
import { lazy, memo, memoByName } from '../../core/memo.ts';
import { childOf, extensionOf, nameOf, parentOf, stemOf } from '../../core/paths.ts';
import { noteAsked, searching } from '../../core/recording.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { typoFinder, wordFinder } from '../../documents/like-names.ts';
import { clearBest, closestTo, essenceOf, isCommonName, isTest, isTypo, wordOverlap } from '../../documents/names.ts';
import { isForeign } from '../../documents/provenance.ts';
import { isSettings } from '../../formats/source/definitions.ts';
import type { Missing } from './resolve.ts';

/** What a path that never existed was probably meant to be. */
export interface Twin {
  path: string;
  /** How it differs. With `name`, only the name is the same, and no other has it. A `guess` is no evidence at all. */
  differs: 'case' | 'spelling' | 'folder' | 'name' | 'guess';
  /** The folder that the reference starts from, if that is known. */
  base: string | undefined;
}

export function isNear(twin: Twin | undefined): boolean {
  return twin !== undefined && twin.differs !== 'name' && twin.differs !== 'guess';
}

export function findTwin(paths: PathIndex, { reference, readings, tail, namesakes }: Missing): Twin | undefined {
  const isFolder = reference.path.endsWith('/') || extensionOf(tail) === '';
  const inFolders = (
    pick: (siblings: Spellings, path: string) => string | undefined,
    differs: Twin['differs'],
  ): Twin | undefined => {
    for (const { base, path } of readings) {
      const found = pick(spellingsIn(paths)(parentOf(path)), path);
      if (found !== undefined) return { path: found, differs, base };
    }
    return undefined;
  };
  const anywhere = (found: string | undefined, differs: Twin['differs']): Twin | undefined =>
    found === undefined ? undefined : { path: found, differs, base: undefined };

  const essence = essenceOf(tail, isFolder);
  const name = nameOf(tail);
  const segments = tail.split('/');
  const named = paths.named(name).filter((path) => !isForeign(path));
  const hasFolder = segments.length > 1;
  const wanted = readings.map(({ path }) => path);
  // With no folder to vouch for it, `config.toml` is no slip for `config.rs`.
  const isSameSort = (other: string): boolean => {
    if (paths.hasFolder(other)) return isFolder || !isSettings(tail);
    if (isFolder) return extensionOf(tail) === extensionOf(other) || !isSettings(other);
    return (
      areKin(other, tail) ||
      ((hasFolder || reference.form === 'link' || reference.parent !== undefined) &&
        isSettings(other) === isSettings(tail))
    );
  };
  return (
    inFolders((_, path) => inOtherCase(paths, path), 'case') ??
    inFolders(({ byEssence }) => sole(byEssence(essence).filter(isSameSort)), 'spelling') ??
    anywhere(reference.form === 'link' ? closestTo(readings[0]?.path ?? tail, namesakes) : undefined, 'folder') ??
    anywhere(hasFolder ? sole(named.filter((path) => differsByFolders(path, wanted))) : undefined, 'folder') ??
    anywhere(
      segments.length > 2 && !isCommonName(name) ? sole(paths.endingWith(segments.slice(-2).join('/'))) : undefined,
      'folder',
    ) ??
    inFolders(({ byTypo }) => sole(byTypo(name)), 'spelling') ??
    anywhere(isCommonName(name) ? undefined : sole(named), 'name') ??
    anywhere(isCommonName(name) ? undefined : closestTo(tail, named), 'guess') ??
    inFolders(({ byWord }) => {
      const alike = (hasFolder || reference.form === 'link' || reference.parent ? byWord()(stemOf(name)) : []).filter(
        (other) =>
          !isFolder &&
          !paths.hasFolder(other) &&
          isTest(other) === isTest(tail) &&
          extensionOf(other) === extensionOf(name),
      );
      return clearBest(alike, (other) => wordOverlap(stemOf(other), stemOf(name)), 0.6);
    }, 'guess')
  );
}

const KIN = [/^[cm]?[jt]sx?$/, /^ya?ml$/, /^jsonc?$/];

/** Their extensions are the same, or those of one language. */
export function areKin(a: string, b: string): boolean {
  const [left, right] = [extensionOf(a), extensionOf(b)];
  return left === right || KIN.some((kin) => kin.test(left) && kin.test(right));
}

/** What a folder holds, by each way in which a name can be near to another. */
interface Spellings {
  byEssence(essence: string): readonly string[];
  byTypo(name: string): string[];
  byWord(): (stem: string) => string[];
}

const spellingsIn = memo((paths: PathIndex) =>
  memoByName((folder): Spellings => {
    const essenceOfChild = (child: string): string => essenceOf(child, paths.hasFolder(child));
    const typosOf = lazy(() =>
      typoFinder(
        searching(() => paths.children(folder)),
        nameOf,
      ),
    );
    return {
      byEssence: (essence) => paths.childrenBy(folder, essenceOfChild, essence),
      byTypo(name) {
        // Any bare name is looked for at the root, where a new file would otherwise always end a kept result.
        for (const more of [-1, 0, 1]) noteAsked('sized', childOf(folder, `${name.length + more}`));
        return typosOf()(name);
      },
      byWord: lazy(() => wordFinder(paths.children(folder), stemOf)),
    };
  }),
);

/** A former path that differs only by a folder or two, such as `src/shop/tools` for `src/tools`. */
export function formerTwin(gone: PathIndex, { readings, tail }: Missing): string | undefined {
  const wanted = readings.map(({ path }) => path);
  const fitting = tail.includes('/')
    ? gone
        .named(nameOf(tail))
        .filter(
          (path) =>
            !isForeign(path) && path.split('/')[0] === wanted[0]?.split('/')[0] && differsByFolders(path, wanted),
        )
    : [];
  return clearBest(fitting, (path) => -path.split('/').length, -Infinity);
}

const nameInLowerCase = (path: string): string => nameOf(path).toLowerCase();

function inOtherCase(paths: PathIndex, path: string): string | undefined {
  let found = [''];
  for (const segment of path.toLowerCase().split('/')) {
    found = found.flatMap((folder) => paths.childrenBy(folder, nameInLowerCase, segment));
  }
  return sole(found);
}

const segmentsOf = memo((paths: string[]) => unique(paths).map((path) => path.split('/')));

/** One or two folders were put in, or one was left out or misspelt. */
function differsByFolders(path: string, wanted: string[]): boolean {
  const actual = path.split('/');
  return segmentsOf(wanted).some((segments) => {
    const extra = actual.length - segments.length;
    if (extra === 0) {
      const changed = segments.flatMap((segment, at) =>
        segment === actual[at] ? [] : [isTypo(segment, actual[at] ?? '')],
      );
      return changed.length === 1 && changed[0] === true;
    }
    return extra > 0
      ? extra <= 2 && isSubsequence(segments, actual)
      : extra === -1 && actual.length > 1 && !isCommonName(path) && isSubsequence(actual, segments);
  });
}

function isSubsequence(short: string[], long: string[]): boolean {
  let matched = 0;
  for (const segment of long) if (segment === short[matched]) matched++;
  return matched === short.length;
}
