import { uniqueBy } from '../../core/collections.ts';
import { childOf, extensionOf, isInside, stemOf } from '../../core/paths.ts';
import { isContentIgnored, isIgnored } from '../../core/snapshot/ignore-rules.ts';
import { exists } from '../../core/snapshot/locate.ts';
import type { Document } from '../../documents/document.ts';
import { neverEvidence } from '../../documents/evidence.ts';
import { isPlaceholder } from '../../documents/names.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { type FolderListing, folderListingsOf, foldersWith } from '../lists/folders.ts';
import { FEWEST_ITEMS, type Item } from '../lists/listings.ts';
import { lastRemovalOf } from '../paths/fate.ts';
import { isCompound } from '../symbols/mentions.ts';

/** A bare name in a table or list of one folder's members. The other items tell where it should be. */
interface ListedMember extends Claim {
  name: string;
  /** With its marks, such as a final `/`. */
  written: string;
  listing: FolderListing;
}

export const listedMember: ClaimKind<ListedMember> = {
  extract(document, { snapshot }) {
    // The entries of a tree, links and longer paths say where they are, so they are judged as paths.
    const listings = folderListingsOf(snapshot.paths)(document).filter(({ form }) => form !== 'tree');
    const claims = listings.flatMap((listing) =>
      listing.entries
        .filter(({ item, prefix }) => prefix === '' && (isSetOff(document, item) || isNameOnLine(listing, item)))
        .filter(({ name }) => !foldersWith(snapshot.paths)(name).includes(listing.folder))
        .filter(({ name }) => !exists(snapshot, childOf(listing.folder, name)))
        .map(({ item: { start, end, block, code, text }, name }) => ({
          start,
          end,
          block,
          code,
          document,
          name,
          written: text,
          listing,
        })),
    );
    // Two columns of a row may give the same name.
    return uniqueBy(claims, ({ block, name }) => `${block.start} ${name}`);
  },

  async holds({ name, listing }, world) {
    return (await world.list(listing.folder)).some((one) => one === name || one === `${name}/` || stemOf(one) === name);
  },

  async sources({ name, listing: { folder } }, { history }) {
    const past = await history.past();
    const path = childOf(folder, name);
    const files = [...past.gone.filesUnder(path), ...past.gone.withStem(folder, name)];
    const brokenBy = await lastRemovalOf(past, past.gone.hasFile(path) ? [path] : files);
    return brokenBy ? { brokenBy } : { paths: [] };
  },

  async describe({ name, written, listing, document }, broke, { snapshot, history }) {
    const { folder, members, entries, isIntroduced } = listing;
    const place = childOf(folder, name);
    if (await isIgnored(snapshot, place, false)) return undefined;
    if (extensionOf(name) === '' && (await isContentIgnored(snapshot, place))) return undefined;
    const namesakes = foldersWith(snapshot.paths)(name);
    const isShort = members.length < FEWEST_ITEMS;
    // A command that became a skill is still called by its name, so here only the name of a file counts.
    const isFileName = /\.\w+$|\/$/.test(written) || (listing.form === 'line' && isCompound(name));
    if ((namesakes.length > 0 || isShort) && (!isFileName || !broke || broke.story === 'late')) return undefined;
    const hasMoved =
      namesakes.length > 0 &&
      broke?.change.added().some((path) => path.split('/').some((part) => part === name || stemOf(part) === name));
    // One that has moved may be listed for what it does, unless the list says where it is.
    const saysWhere =
      folder === ''
        ? entries.every(({ item }) => item.text.endsWith('/'))
        : isIntroduced && !namesakes.some((other) => isInside(other, folder));
    if (hasMoved && !saysWhere) return undefined;
    const extension = extensionOf(name);
    const isLikeTheRest = extension !== '' && members.filter((path) => extensionOf(path) === extension).length >= 2;
    const isOwn = document.standing.is === 'own' && listing.form !== 'line' && !isPlaceholder(name);
    return {
      message: `${name} is listed with the members of ${folder || '.'}/, which has none of that name`,
      verb: 'removed',
      changed: broke?.change.removed().find((path) => path.startsWith(place)),
      evidence: broke ? [] : [await neverEvidence(history)],
      withoutProof:
        isOwn && isIntroduced && isLikeTheRest && members.length >= 0.75 * entries.length ? 'warning' : undefined,
      // What it was named for may live on in another file.
      isNeverError: true,
      decisiveCues: ['optional'],
    };
  },
};

/** After a folder, a few plain words may be its topics. */
function isNameOnLine({ form, members }: FolderListing, { text }: Item): boolean {
  return form === 'line' && (members.length >= FEWEST_ITEMS || isCompound(text));
}

/** A plain word in a table may mean something else than the file that shares its name. */
function isSetOff({ markdown }: Document, { start, text }: Item): boolean {
  const mark = markdown.file.text.charAt(start - 1);
  return mark === '`' || mark === '*' || (mark !== '(' && /[./]/.test(text));
}
