import { unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { extensionOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { isCopyable } from '../../documents/document.ts';
import { essenceOf } from '../../documents/names.ts';
import { tailOf } from '../../documents/references/bases.ts';
import { referencesByBlock } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import type { Missing } from './resolve.ts';

const FEWEST_IN_LIST = 2;
const FEWEST_IN_TREE = 4;

const essencesIn = memo(({ files }: PathIndex) => new Set(files.map((path) => essenceOf(path, false))));

/**
 * Whether most of its list or tree names things that this project never had. Then it speaks of any project, or of
 * another one, and this one name matches by chance. `indexes` hold the paths of today and of the past.
 */
export function isAmongStrangers(indexes: PathIndex[], { document, reference }: Missing): boolean {
  const isTree = reference.form === 'tree';
  if (isTree ? !isCopyable(document) && document.kind !== 'reading' : !isFileName(reference)) return false;
  const isKnown = (tail: string): boolean => indexes.some((index) => index.endingWith(tail).length > 0);
  const pathInTree = ({ parent, path }: Reference): string =>
    // A top line that is no folder here stands for the project's root.
    parent && (parent.parent || isKnown(tailOf(parent.path))) ? `${pathInTree(parent)}/${tailOf(path)}` : tailOf(path);
  const others = unique(
    (referencesByBlock(document.markdown).get(reference.block) ?? [])
      .filter((other) => other !== reference && (isTree || isFileName(other)))
      .map(pathInTree),
  );
  // A tree that spells its files in another style is still about them.
  const isRespelt = (tail: string): boolean =>
    isTree && extensionOf(tail) !== '' && indexes.some((index) => essencesIn(index).has(essenceOf(tail, false)));
  const strangers = others.filter((tail) => !isKnown(tail) && !isRespelt(tail)).length;
  return strangers >= (isTree ? FEWEST_IN_TREE : FEWEST_IN_LIST) && strangers * 2 > others.length;
}

function isFileName({ form, path, hasSpaces }: Reference): boolean {
  return form === 'code' && !hasSpaces && /^[\w-][\w.-]*$/.test(path) && /^[a-z]{1,6}$/.test(extensionOf(path));
}
