import { groupBy, sole, unique, uniqueBy } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { childOf, extensionOf, isInside, joinPath, nameOf, parentOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Document } from '../../documents/document.ts';
import { isForeign } from '../../documents/provenance.ts';
import { basesOf, tailOf } from '../../documents/references/bases.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { isUnderAbsentFolder } from './absent-folder.ts';
import { lineListingsOf } from './line-listings.ts';
import { FEWEST_ITEMS, type Item, type Listing, listingsOf } from './listings.ts';

/** An item, read as the name of something in a folder. */
interface Entry {
  item: Item;
  /** The last segment, which may lack an extension. */
  name: string;
  /** The folders that are written before it. */
  prefix: string;
}

/** A listing of which most items are in one folder. */
export interface FolderListing extends Listing {
  folder: string;
  entries: Entry[];
  /** The paths that its entries name. */
  members: string[];
  /** Its heading, its lead or its place says which folder it is about. */
  isIntroduced: boolean;
}

const LEAST_SHARE = 0.6;
const LONGEST_TITLE = 100;
const WORD = /[\p{L}\d_-]+(?:\.[\w-]+)*/gu;
const SEGMENT = /(?<=[/`]\.?)[\p{L}\d_-][\p{L}\d_.-]*(?=[/`])/gu;

export const folderListingsOf = memo((paths: PathIndex) =>
  memo((document: Document): FolderListing[] => {
    if (document.standing.is !== 'own' && document.standing.is !== 'secondary') return [];
    const [blocks = [], lines = []] = [listingsOf, lineListingsOf].map((read) =>
      read(document.markdown).flatMap((listing) => withFolder(paths, document, listing) ?? []),
    );
    // Beside a fuller listing of its folder, a line is a summary.
    const listed = new Set(blocks.map(({ folder }) => folder));
    return [...blocks, ...lines.filter(({ folder }) => !listed.has(folder))];
  }),
);

/** What a name stands for in a folder: `lexer` may be `lexer/` and `lexer.rs` at once. */
function membersNamed(paths: PathIndex, folder: string, name: string): string[] {
  const path = childOf(folder, name);
  return [...(paths.has(path) ? [path] : []), ...paths.withStem(folder, name)];
}

function withFolder(paths: PathIndex, document: Document, listing: Listing): FolderListing | undefined {
  const entries = entriesOf(listing.items);
  // A short list that has lost a member is still known by the rest, and a line by the folder that opens it.
  const needed =
    listing.form === 'line'
      ? Math.ceil(listing.items.length / 2)
      : Math.max(FEWEST_ITEMS - Number(listing.form !== 'tree'), Math.ceil(listing.items.length * LEAST_SHARE));
  if (entries.length < needed) return undefined;
  const prefix = entries[0]?.prefix ?? '';
  // A folder that has enough of the names has one of the rarest, so `index.ts` never brings in a thousand folders.
  const places = entries.map(({ name }) => foldersWith(paths)(name)).sort((a, b) => a.length - b.length);
  const fits = unique(places.slice(0, entries.length - needed + 1).flat())
    .filter((folder) => (prefix === '' || `/${folder}`.endsWith(`/${prefix}`)) && !isForeign(`${folder}/x`))
    .map((folder) => ({ folder, found: entries.filter(({ name }) => membersNamed(paths, folder, name).length > 0) }))
    .filter(({ found }) => found.length >= needed);

  const named = fits.filter(({ folder }) => prefix !== '' || introduces(document, listing, folder));
  const candidates = named.length > 0 || listing.parent?.parent || listing.form === 'line' ? named : fits;
  const most = Math.max(0, ...candidates.map(({ found }) => found.length));
  const best = candidates.filter(({ found }) => found.length === most);
  const written = childOf(pathOf(listing.parent), prefix).replace(/\/$/, '');
  const fit =
    sole(best) ??
    sole(best.filter(({ folder }) => basesOf(document).some((base) => joinPath(base, written) === folder))) ??
    sole(best.filter(({ folder }) => isInside(folder, parentOf(document.path))));
  if (!fit) return undefined;
  const block = listing.items[0]?.block;
  if (fit.folder === '' && block && isUnderAbsentFolder(paths, document.markdown, block)) return undefined;
  const home = parentOf(document.path);
  const isNear = home !== '' && parentOf(fit.folder) === home;
  if (named.length === 0 && fit.found.length <= FEWEST_ITEMS && !isNear) return undefined;
  const members = unique(fit.found.flatMap(({ name }) => membersNamed(paths, fit.folder, name)));
  // In any language, "e.g." and "etc." are words at the ends of a line that name no member.
  const ends = listing.form === 'line' ? [listing.items[0], listing.items.at(-1)] : [];
  const isOpen = listing.isOpen || ends.some((end) => !fit.found.some(({ item }) => item === end));
  const isIntroduced = introduces(document, listing, fit.folder);
  return { ...listing, folder: fit.folder, entries, members, isOpen, isIntroduced };
}

/** The items that are written with the same folders before them, each name once. */
function entriesOf(items: Item[]): Entry[] {
  const written = items.map(({ text }) =>
    // `/deploy <stage>`, `@reviewer`, `/plugin:skill` and `@scope/package` are called by more than their file's name.
    tailOf(text.replace(/^(\/\S+) .*/, '$1').replace(/^(?:@[\w-]+\/|[/@$:]?(?:[\w-]+:)*)/, '')),
  );
  const isByInnerFile = written.every((path) => path.includes('/') && nameOf(path) === nameOf(written[0] ?? ''));
  const entries = items.flatMap((item, at) => {
    const path = isByInnerFile ? parentOf(written[at] ?? '') : written[at];
    return path && !/[\s*<{]/.test(path) ? { item, name: nameOf(path), prefix: parentOf(path) } : [];
  });
  const [largest = []] = [...groupBy(entries, ({ prefix }) => prefix).values()].sort((a, b) => b.length - a.length);
  return uniqueBy(largest, ({ name }) => name);
}

/** The folders that have something of this name, with or without an extension. */
export const foldersWith = memo((paths: PathIndex) =>
  memoByName((name) => [...paths.named(name), ...(extensionOf(name) ? [] : paths.filesBy(stemOf, name))].map(parentOf)),
);

function pathOf(entry: Reference | undefined): string {
  return entry ? childOf(pathOf(entry.parent), tailOf(entry.path)) : '';
}

function introduces(
  { markdown: { file }, path }: Document,
  { form, parent, lead, items }: Listing,
  folder: string,
): boolean {
  if (parent && (parent.parent || form === 'line')) return nameOf(tailOf(parent.path)) === nameOf(folder);
  const around = [parent, lead, items[0]?.block.heading].map((span) => (span ? file.slice(span).toLowerCase() : ''));
  // A long paragraph has the word "agents" by chance, so there only a path counts.
  const words = around.flatMap((text) => text.match(text.length > LONGEST_TITLE ? SEGMENT : WORD) ?? []);
  return folder === parentOf(path) || words.includes(nameOf(folder).toLowerCase().replace(/^\./, ''));
}
