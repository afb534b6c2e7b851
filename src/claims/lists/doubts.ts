import { childOf, foldersUpFrom, isInside, parentOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { type Document, isCopyable, isShipped } from '../../documents/document.ts';
import { SELECTION } from '../../documents/word-lists.ts';
import type { Markdown } from '../../formats/markdown/markdown.ts';
import { MADE_FOR_OTHERS } from '../paths/shape.ts';
import type { FolderListing } from './folders.ts';
import type { Listing } from './listings.ts';

/** So many names are seldom all of a folder by chance. */
const LONG_LIST = 8;
const LEAST_SHARE = 0.8;
/** So few names in brackets only say what sort of thing a folder holds. */
const LONGEST_GLOSS = 4;
/** A short list that passed over so many for each that it names is a sketch. */
const SKETCH_SHARE = 0.75;

export function selectionDoubt({ file }: Markdown, { form, lead, items }: Listing): string | undefined {
  const start = items[0]?.start ?? 0;
  const isInBrackets = form === 'line' && /[(（][`*]*$/.test(file.text.slice(Math.max(start - 3, 0), start));
  if (isInBrackets && items.length <= LONGEST_GLOSS) return 'a few names in brackets are often a sample';
  const introduction = [items[0]?.block.heading, lead].map((block) => (block ? file.slice(block) : '')).join(' ');
  // `examples/` in backticks is a folder.
  const words = introduction.replace(/`[^`]*`/g, '').toLowerCase();
  return SELECTION.test(words) ? 'the text gives it as a selection' : undefined;
}

/** What a plugin or a shipped skill draws outside its own folder is the project of its user. */
export function placeDoubt(paths: PathIndex, document: Document, { folder }: FolderListing): string | undefined {
  const home = isShipped(document)
    ? document.path.split('/')[0]
    : foldersUpFrom(parentOf(document.path)).find((one) => paths.hasFile(childOf(one, '.claude-plugin/plugin.json')));
  return home && !isInside(folder, home) ? MADE_FOR_OTHERS : undefined;
}

interface Counts {
  named: number;
  /** Missing, and in the folder before the list was. */
  omitted: number;
  missing: number;
  /** Not in the list, though older than its first newcomer. They may be of any sort, and named elsewhere. */
  skipped: number;
}

/** Why a list that once was whole may not be meant to stay so. A drawn tree needs the least proof, and bullets the most. */
export function chanceDoubt(document: Document, listing: FolderListing, counts: Counts): string | undefined {
  const { form, folder, isIntroduced, members, items } = listing;
  const isLong = counts.named >= LONG_LIST;
  if (counts.omitted > 0 && !(form === 'tree' && isLong)) return 'it never named them all';
  if (!isLong && counts.skipped >= SKETCH_SHARE * counts.named) return 'it always left out much of the folder';
  if (parentOf(folder) === '' && folder.startsWith('.')) return "a tool's own folder holds many sorts of thing";
  if (counts.missing > counts.named && !(isLong && (form === 'tree' || (isIntroduced && document.kind !== 'reading'))))
    return 'it now names fewer than half of them';
  if (form === 'tree') return undefined;
  if (form !== 'table' && counts.skipped > 0 && counts.missing === 1) return 'it left out others before this one';
  if (members.length < LEAST_SHARE * items.length) return 'it lists other things as well';
  const self = document.kind === 'skill' ? parentOf(document.path) : document.path;
  if (isCopyable(document) && parentOf(self) === folder && !isLong)
    return 'a skill, command or subagent names the others that it works with';
  if (form === 'list' && document.kind === 'reading') return 'bullets in a page are often a selection';
  return isIntroduced || (form === 'table' && isLong) ? undefined : 'it may have been complete by chance';
}
