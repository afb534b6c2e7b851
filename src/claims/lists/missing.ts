import { memo } from '../../core/memo.ts';
import { nameOf, stemOf } from '../../core/paths.ts';
import { noteAsked, searching } from '../../core/recording.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Document } from '../../documents/document.ts';
import { type FolderListing, folderListingsOf } from './folders.ts';
import { likenessTo } from './likeness.ts';

const IN_NAME = /[\p{L}\d_-]/u;

/**
 * The names in a listing's folder that are like its members, and that the document has nowhere.
 * Undefined when they are over twice as many as the members: so far behind, a list is a selection.
 */
export function missingFrom(
  paths: PathIndex,
  document: Document,
  listing: FolderListing,
  members: string[],
): string[] | undefined {
  const { text } = document.markdown.file;
  const stems = new Set(members.map(stemOf));
  const isLike = likenessTo(paths, members);
  const line = listing.form === 'line' ? listing.parent : undefined;
  const isByStem =
    !line && listing.form !== 'tree' && listing.entries.some(({ item }) => !/\.\w+$|\/$/.test(item.text));

  const wholes = [document, ...partsOf(document)];
  const isMentioned = (name: string, needsMark: boolean): boolean => wholes.some((one) => isIn(one, name, needsMark));

  function isIn(one: Document, name: string, needsMark: boolean): boolean {
    const { text } = one.markdown.file;
    for (let at = text.indexOf(name); at !== -1; at = text.indexOf(name, at + 1)) {
      const [before, after] = [text.slice(Math.max(at - 2, 0), at), text.charAt(at + name.length)];
      const isInOtherList = (foldersByItem(paths)(one).get(at) ?? listing.folder) !== listing.folder;
      if (IN_NAME.test(before.slice(-1) + after) || isInOtherList) continue;
      if (needsMark && /^\.\w/.test(text.slice(at + name.length, at + name.length + 2))) continue;
      if (!needsMark || after === '/' || /[/`{,]$|─ $/.test(before)) return true;
    }
    return false;
  }

  const wordsOnLine = new Set(line && text.slice(line.end, line.block.end).match(/[\w-]+/g));
  const missing: string[] = [];
  for (const path of searching(() => paths.children(listing.folder))) {
    if (stems.has(stemOf(path)) || path === document.path || !isLike(path)) continue;
    const isFolder = paths.hasFolder(path);
    // The verb "search" does not mention `search/`, unless the list itself is made of such bare words.
    if (isByStem ? isMentioned(stemOf(path), false) : isMentioned(nameOf(path), isFolder)) continue;
    if (line && (wordsOnLine.has(stemOf(path)) || isMentioned(stemOf(path), true))) continue;
    if (missing.push(nameOf(path) + (isFolder ? '/' : '')) > 2 * members.length) return undefined;
  }
  // Only here, since a selection stays one whatever is added to its folder.
  noteAsked('in', listing.folder);
  return missing;
}

const partsOf = memo((document: Document): Document[] =>
  (document.parts ?? []).map((markdown) => ({ ...document, markdown })),
);

/** By the start of each item, the folder in whose list it stands. */
const foldersByItem = memo((paths: PathIndex) =>
  memo(
    (document: Document) =>
      new Map(
        folderListingsOf(paths)(document).flatMap(({ entries, folder }) =>
          entries.map(({ item }) => [item.start, folder]),
        ),
      ),
  ),
);
