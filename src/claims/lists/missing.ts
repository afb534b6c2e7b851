import { addTo } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { nameOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Document } from '../../documents/document.ts';
import { type FolderListing, folderListingsOf } from './folders.ts';
import { likenessTo } from './likeness.ts';

interface Mention {
  /** It touches a slash or a backtick, or hangs in a tree. The verb "search" does not mention `search/`. */
  isMarked: boolean;
  /** The folder in whose list it stands. */
  folder: string | undefined;
}

/** The names in a listing's folder that are like its members, and that the document has nowhere. */
export function missingFrom(paths: PathIndex, document: Document, listing: FolderListing, members: string[]): string[] {
  const stems = new Set(members.map(stemOf));
  const others = paths
    .children(listing.folder)
    .filter((path) => !stems.has(stemOf(path)) && path !== document.path)
    .filter(likenessTo(paths, members));
  if (others.length === 0) return [];
  const isByStem = listing.entries.some(({ item }) => !/\.\w+$|\/$/.test(item.text));
  const mentions = mentionsIn(paths)(document);
  const isMentioned = (path: string): boolean => {
    const isAnyWord = isByStem && listing.form !== 'tree';
    return [...(mentions.get(nameOf(path)) ?? []), ...((isAnyWord && mentions.get(stemOf(path))) || [])].some(
      ({ isMarked, folder = listing.folder }) =>
        folder === listing.folder && (isAnyWord || isMarked || paths.hasFile(path)),
    );
  };
  return others.filter((path) => !isMentioned(path)).map((path) => nameOf(path) + (paths.hasFolder(path) ? '/' : ''));
}

const mentionsIn = memo((paths: PathIndex) =>
  memo((document: Document): Map<string, Mention[]> => {
    const { text } = document.markdown.file;
    const listedAt = new Map(
      folderListingsOf(paths)(document).flatMap(({ entries, folder }) =>
        entries.map(({ item }) => [item.start, folder]),
      ),
    );
    const mentions = new Map<string, Mention[]>();
    for (const { 0: word, index } of text.matchAll(/[\p{L}\d_-]+(?:\.[\w-]+)*/gu)) {
      const isMarked =
        /[/`{,]$|─ $/.test(text.slice(Math.max(index - 2, 0), index)) || text[index + word.length] === '/';
      addTo(mentions, word, { isMarked, folder: listedAt.get(index) });
    }
    return mentions;
  }),
);
