import { groupBy } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { extensionOf, joinPath } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { isCopyable } from '../../documents/document.ts';
import { filesWithEssenceOf } from '../../documents/names.ts';
import { tailOf } from '../../documents/references/bases.ts';
import { referencesByBlock } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import type { Missing } from './resolve.ts';

const FEWEST_IN_LIST = 2;
const FEWEST_IN_TREE = 4;
const LARGE_TREE = 8;

/**
 * Whether most of its list or tree names things that this project never had. Then it speaks of any project, or of
 * another one, and this one name matches by chance.
 */
export function isAmongStrangers(paths: PathIndex, gone: PathIndex, missing: Missing): boolean {
  const { document, reference } = missing;
  const isTree = reference.form === 'tree';
  if (isTree ? !isCopyable(document) && document.kind !== 'reading' : !isFileName(reference)) return false;
  const { names, strange, nameOf } = censusOf(paths)(gone)(referencesBeside(missing));
  const own = nameOf(reference);
  const isOnlyMention = names.get(own)?.length === 1;
  const others = names.size - Number(isOnlyMention);
  const strangers = strange.size - Number(isOnlyMention && strange.has(own));
  return strangers >= (isTree ? FEWEST_IN_TREE : FEWEST_IN_LIST) && strangers * 2 > others;
}

/** What the entries of a tree or the file names of a paragraph name, and which of those the project never had. */
const censusOf = memo((paths: PathIndex) =>
  memo((gone: PathIndex) =>
    memo((references: Reference[]) => {
      const indexes = [paths, gone];
      const isTree = references[0]?.form === 'tree';
      const isKnown = (tail: string): boolean => indexes.some((index) => index.endingWith(tail).length > 0);
      const nameOf = ({ parent, path }: Reference): string =>
        // A top line that is no folder here stands for the project's root.
        parent && (parent.parent || isKnown(tailOf(parent.path))) ? `${nameOf(parent)}/${tailOf(path)}` : tailOf(path);
      // A tree that spells its files in another style is still about them.
      const isRespelt = (tail: string): boolean =>
        isTree && extensionOf(tail) !== '' && indexes.some((index) => filesWithEssenceOf(index, tail).length > 0);
      const names = groupBy(isTree ? references : references.filter(isFileName), nameOf);
      const strange = new Set([...names.keys()].filter((tail) => !isKnown(tail) && !isRespelt(tail)));
      return { names, strange, nameOf };
    }),
  ),
);

/** Whether half of the entries in its branch exist, or three in four of a large tree. Such a tree draws this project. */
export function isAmongPresent(paths: PathIndex, missing: Missing): boolean {
  const tree = referencesBeside(missing);
  const branch = branchesOf(tree).get(missing.reference.parent) ?? [];
  const present = countPresent(paths)(branch)(missing.readings.map(({ base }) => base).join('\n'));
  return (present >= 2 && present * 2 >= branch.length) || isMostlyReal(paths)(tree);
}

const branchesOf = memo((tree: Reference[]) => groupBy(tree, ({ parent }) => parent));

/** `bases` has one folder on each line. */
const countPresent = memo((paths: PathIndex) =>
  memo((branch: Reference[]) =>
    memoByName(
      (bases) =>
        branch.filter(({ path }) => bases.split('\n').some((base) => paths.has(joinPath(base, path) ?? ''))).length,
    ),
  ),
);

const isMostlyReal = memo((paths: PathIndex) =>
  memo((tree: Reference[]): boolean => {
    const real = tree.filter(({ path }) => paths.endingWith(path.replace(/\/$/, '')).length > 0);
    return real.length >= Math.max(LARGE_TREE, 0.75 * tree.length);
  }),
);

function referencesBeside({ document, reference }: Missing): Reference[] {
  return referencesByBlock(document.markdown).get(reference.block) ?? [];
}

function isFileName({ form, path, hasSpaces }: Reference): boolean {
  return form === 'code' && !hasSpaces && /^[\w-][\w.-]*$/.test(path) && /^[a-z]{1,6}$/.test(extensionOf(path));
}
