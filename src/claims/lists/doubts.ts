import { parentOf } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { SELECTION } from '../../documents/word-lists.ts';
import type { Markdown } from '../../formats/markdown/markdown.ts';
import type { FolderListing } from './folders.ts';
import type { Listing } from './listings.ts';

/** So many names are seldom all of a folder by chance. */
const LONG_LIST = 8;

export function selectionDoubt({ file }: Markdown, { lead, items }: Listing): string | undefined {
  const introduction = [items[0]?.block.heading, lead].map((block) => (block ? file.slice(block) : '')).join(' ');
  // `examples/` in backticks is a folder.
  const words = introduction.replace(/`[^`]*`/g, '').toLowerCase();
  return SELECTION.test(words) ? 'the text gives it as a selection' : undefined;
}

interface Counts {
  named: number;
  /** Missing, and in the folder before the list was. */
  omitted: number;
  missing: number;
}

/** Why a list that once was whole may not be meant to stay so. A drawn tree needs the least proof, and bullets the most. */
export function chanceDoubt({ kind }: Document, listing: FolderListing, counts: Counts): string | undefined {
  const { form, folder, isIntroduced } = listing;
  const isLong = counts.named >= LONG_LIST;
  if (counts.omitted > 0 && !(form === 'tree' && isLong)) return 'it never named them all';
  if (parentOf(folder) === '' && folder.startsWith('.')) return "a tool's own folder holds many sorts of thing";
  if (form === 'tree') return undefined;
  if (counts.missing > counts.named && !(isLong && isIntroduced)) return 'it now names fewer than half of them';
  const isMeant = form === 'list' && kind === 'reading' ? isLong && isIntroduced : isLong || isIntroduced;
  return isMeant ? undefined : 'so short a list may have been complete by chance';
}
