import { extensionOf } from '../../core/paths.ts';
import type { Reference } from '../../documents/references/reference.ts';
import type { Facts } from './facts.ts';

/** How the files that a document names with their folders fare. */
export interface Tally {
  /** They exist, or once did. */
  known: number;
  /** They never did, and nothing here is like them. */
  unknown: number;
}

/** A file with a folder: if that exists, it is no coincidence. */
function isTelling({ path, form }: Reference): boolean {
  return form !== 'source' && path.includes('/') && extensionOf(path) !== '' && !path.startsWith('/');
}

export function isUnknown({ reference, former, ignored, twin }: Facts): boolean {
  return isTelling(reference) && !former && !ignored && !twin;
}

export function tallyOf(present: Reference[], missing: Facts[], hasHistory: boolean): Tally {
  const once = missing.filter(({ former }) => former).map(({ reference }) => reference);
  return {
    known: [...present, ...once].filter(isTelling).length,
    unknown: hasHistory ? new Set(missing.filter(isUnknown).map(({ tail }) => tail)).size : 0,
  };
}

/** The document was written for another project. */
export function isMostlyUnknown({ known, unknown }: Tally): boolean {
  return unknown >= 4 && unknown > known;
}
