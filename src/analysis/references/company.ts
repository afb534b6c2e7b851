import { unique } from '../../core/collections.ts';
import { extensionOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { isCopyable } from '../documents/document.ts';
import { referencesOf } from './extract.ts';
import { tailOf } from './readings.ts';
import type { Reference } from './reference.ts';
import type { Missing } from './resolve.ts';

const FEWEST_IN_LIST = 2;
const FEWEST_IN_TREE = 4;

/**
 * Whether most of its list or tree names things that this project never had. Then it speaks of any project, or of
 * another one, and this one name matches by chance. `indexes` hold the paths of today and of the past.
 */
export function isAmongStrangers(indexes: PathIndex[], { document, reference }: Missing): boolean {
  const isTree = reference.form === 'tree';
  if (isTree ? !isCopyable(document) : !isFileName(reference)) return false;
  const isKnown = (tail: string): boolean => indexes.some((index) => index.endingWith(tail).length > 0);
  const pathInTree = ({ parent, path }: Reference): string =>
    // A top line that is no folder here stands for the project's root.
    parent && (parent.parent || isKnown(tailOf(parent.path))) ? `${pathInTree(parent)}/${tailOf(path)}` : tailOf(path);
  const others = unique(
    referencesOf(document.markdown)
      .filter((other) => other.block === reference.block && other !== reference && (isTree || isFileName(other)))
      .map(pathInTree),
  );
  const strangers = others.filter((tail) => !isKnown(tail)).length;
  return strangers >= (isTree ? FEWEST_IN_TREE : FEWEST_IN_LIST) && strangers * 2 > others.length;
}

function isFileName({ form, path, hasSpaces }: Reference): boolean {
  return form === 'code' && !hasSpaces && /^[\w-][\w.-]*$/.test(path) && /^[a-z]{1,6}$/.test(extensionOf(path));
}
