import type { CheckContext } from '../../core/check.ts';
import { filterAsync, groupBy, unique } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { childOf, stemOf } from '../../core/paths.ts';
import { listed } from '../../core/text/phrases.ts';
import { formerPages } from '../engine/authorship.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { chanceDoubt, placeDoubt, selectionDoubt } from '../lists/doubts.ts';
import { type FolderListing, folderListingsOf } from '../lists/folders.ts';
import { passedOver } from '../lists/likeness.ts';
import { lineListingsOf } from '../lists/line-listings.ts';
import { FEWEST_ITEMS, listingsOf } from '../lists/listings.ts';
import { missingFrom } from '../lists/missing.ts';

/** That a tree, table or list names all that a folder has of one sort. */
interface FolderList extends Claim {
  listing: FolderListing;
  /** What the document's lists of this folder name. */
  members: string[];
  /** The names that the document lacks today, those of folders with a final `/`. */
  missing: string[];
}

interface Arrival {
  name: string;
  change: Change;
}

export const folderList: ClaimKind<FolderList> = {
  extract(document, { snapshot: { paths } }) {
    const byFolder = groupBy(
      folderListingsOf(paths)(document).filter(({ members }) => members.length >= FEWEST_ITEMS),
      ({ folder }) => folder,
    );
    return [...byFolder].flatMap(([folder, listings]) => {
      const [listing] = listings.sort((a, b) => b.members.length - a.members.length);
      const mark = listing?.parent ?? listing?.items[0];
      // A project's root holds too many sorts of thing for any list to be meant as whole.
      if (!listing || !mark || folder === '' || listings.some(({ isOpen }) => isOpen)) return [];
      const members = unique(listings.flatMap((one) => one.members));
      const missing = missingFrom(paths, document, listing, members);
      if (!missing) return [];
      return { start: mark.start, end: mark.end, block: mark.block, document, listing, members, missing };
    });
  },

  async holds({ listing, missing }, world) {
    const names = new Set(await world.list(listing.folder));
    return !missing.some((name) => names.has(name));
  },

  async sources(claim, context) {
    const [first] = (await arrivalsOf(context)(claim)).newcomers;
    return first ? { brokenBy: first.change } : { paths: [] };
  },

  async describe(claim, broke, context) {
    if (!broke) return undefined;
    const { document, listing, members } = claim;
    const { paths } = context.snapshot;
    const { newcomers, omitted, undated } = await arrivalsOf(context)(claim);
    const names = [...newcomers, ...omitted, ...undated].map(({ name }) => name);
    const older = (await broke.change.listBefore(listing.folder)).map((name) =>
      childOf(listing.folder, name.replace(/\/$/, '')),
    );
    const skipped = passedOver(paths, members, older).length;
    const counts = { named: members.length, omitted: omitted.length, missing: names.length, skipped };
    return {
      message: `the ${listing.form === 'line' ? 'list' : listing.form} of ${listing.folder}/ lacks ${listed(names)}`,
      size: names.length,
      verb: `${names[0]} was added`,
      evidence: [{ text: `not named in this file: ${names.join(', ')}` }],
      isAdvisory: true,
      changed: childOf(listing.folder, names[0] ?? '').replace(/\/$/, ''),
      doubt:
        selectionDoubt(document.markdown, listing) ??
        placeDoubt(paths, document, listing) ??
        chanceDoubt(document, listing, counts),
      // The words around the first item are about that item.
      ignoredCues: 'all',
    };
  },
};

/**
 * The missing members, oldest first. `newcomers` came while the list stood there; one that never was nearly whole has none.
 * The `undated` came in a merge, for which the log has no files.
 */
const arrivalsOf = memo((context: CheckContext) =>
  memo(async (claim: FolderList): Promise<Record<'newcomers' | 'omitted' | 'undated', Arrival[]>> => {
    const past = await context.history.past();
    const { listing, missing, members } = claim;
    const committed = await past.uncommitted.listBefore(listing.folder);
    const all = missing
      .map((name) => ({ name, change: past.arrivalOf(childOf(listing.folder, name)) }))
      .sort((a, b) => b.change.age - a.change.age);
    const undated = all.filter(({ name, change }) => !change.commit && committed.includes(name));
    const arrivals = all.filter((arrival) => !undated.includes(arrival));
    const oldest = arrivals.slice(0, Math.floor(members.length / 4) + 1);
    const first = (await Promise.all(oldest.map(({ change }) => stoodBefore(context, claim, change)))).indexOf(true);
    if (first === -1) return { newcomers: [], omitted: arrivals, undated };
    return {
      newcomers: await filterAsync(arrivals.slice(first), async (arrival) => !(await isNewName(listing, arrival))),
      omitted: arrivals.slice(0, first),
      undated,
    };
  }),
);

/** Whether the document had a list of this form that named most of what the folder then held of today's members. */
async function stoodBefore(
  context: CheckContext,
  { document, listing, members }: FolderList,
  change: Change,
): Promise<boolean> {
  const stems = new Set(members.map(stemOf));
  const present = (await change.listBefore(listing.folder)).map((name) => stemOf(name.replace(/\/$/, '')));
  const expected = unique(present.filter((stem) => stems.has(stem)));
  if (expected.length < FEWEST_ITEMS) return false;
  const lists = (await formerPages(context, document, change)).flatMap(
    listing.form === 'line' ? lineListingsOf : listingsOf,
  );
  const named = lists
    .map(({ items, isOpen }) => new Set(isOpen ? [] : items.flatMap(({ text }) => text.split(/[/:@ ]/).map(stemOf))))
    .map((names) => expected.filter((stem) => names.has(stem)))
    .filter(({ length }) => length >= FEWEST_ITEMS);
  return unique(named.flat()).length >= 0.8 * expected.length;
}

/** The list still has the old name, which `stale-path` reports with the new one. */
async function isNewName({ folder, entries, members }: FolderListing, { name, change }: Arrival): Promise<boolean> {
  const present = new Set(members.map(stemOf));
  const gone = new Set(entries.map((entry) => stemOf(entry.name)).filter((stem) => !present.has(stem)));
  const memberOf = (path: string): string => stemOf(path.slice(folder.length + 1).split('/')[0] ?? '');
  const removed = change.removed().filter((path) => path.startsWith(`${folder}/`) && gone.has(memberOf(path)));
  const renames = removed.length > 0 ? await change.renames() : undefined;
  return removed.some((path) => renames?.get(path)?.to.startsWith(childOf(folder, name)));
}
