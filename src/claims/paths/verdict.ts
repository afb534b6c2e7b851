import type { Severity } from '../../core/finding.ts';
import { extensionOf } from '../../core/paths.ts';
import { DOUBTS } from './doubts.ts';
import type { Facts } from './facts.ts';

export interface Verdict {
  severity: Severity;
  /** Why it is only `info`. */
  doubt?: string;
}

/** How a document's paths fare: those that exist or once did, and those that never did. */
export interface Tally {
  known: number;
  unknown: number;
}

export function doubt(reason: string): Verdict {
  return { severity: 'info', doubt: reason };
}

export function foreignDoubt({ known, unknown }: Tally): string | undefined {
  return unknown >= 4 && unknown > known ? DOUBTS.foreign : undefined;
}

/** A name with nothing that says where to look for it. */
export function isBare({ tail, reference }: Facts): boolean {
  return (
    !tail.includes('/') &&
    !reference.parent &&
    (!/^\.\.?\//.test(reference.path) || /^(?:claude|agents|readme)\.md$/i.test(tail))
  );
}

/** Sample code, sample output, or a string that a command prints. */
export function isSample({ reference: { form }, usage }: Facts): boolean {
  return form === 'source' || usage?.role === 'quotes' || (form === 'listing' && !usage);
}

/** Data, or anything but a document or script in a tool's own dot-folder. Programs make such files as they run. */
export function mayBeRunTimeFile(path: string): boolean {
  if (path.startsWith('.github/')) return false;
  if (/(?:^|\/)(?:tasks\/todo|scratch(?:pad)?)\.md$/.test(path)) return true;
  const extension = extensionOf(path);
  if (/^(?:jsonl?|ya?ml|lock|toml|csv|txt|log|db|sqlite|xml|env|ini|pid|html|png|svg|gif|zip|gz)$/.test(extension))
    return true;
  return /(?:^|\/)\.[\w-]+(?:\/|$)/.test(path) && !/^(?:md|mdc|sh|py|ts|js|mjs)$/.test(extension);
}
