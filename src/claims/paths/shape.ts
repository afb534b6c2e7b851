import { extensionOf } from '../../core/paths.ts';
import type { Fault } from '../engine/claim.ts';
import type { Missing } from './resolve.ts';

/** What the files and the document's structure say for or against a finding. The grading table weighs it. */
export type Signs = Pick<
  Fault,
  'withoutProof' | 'isNeverError' | 'doubt' | 'circumstance' | 'cues' | 'ignoredCues' | 'decisiveCues'
>;

/** Each completes "not certain: …". */
export const RUN_TIME = 'such files are often made at run time';
export const MADE_FOR_OTHERS = 'this file is made to be used in other projects';
export const ANY_FILE = 'many files could have this name';

/** The first reason that holds. */
export function firstOf(...reasons: [holds: unknown, reason: string][]): string | undefined {
  return reasons.find(([holds]) => holds)?.[1];
}

/** A name with nothing that says where to look for it. */
export function isBare({ tail, reference }: Missing): boolean {
  return (
    !tail.includes('/') &&
    !reference.parent &&
    (!/^\.\.?\//.test(reference.path) || /^(?:claude|agents|readme)\.md$/i.test(tail))
  );
}

/** Sample code, sample output, or a string that a command prints. */
export function isSample({ reference: { form }, usage }: Missing): boolean {
  return form === 'source' || usage?.role === 'quotes' || (form === 'listing' && !usage);
}

/** Data, or anything but a document or script in a tool's own dot-folder. Programs make such files as they run. */
export function mayBeRunTimeFile(path: string): boolean {
  if (path.startsWith('.github/')) return false;
  if (/(?:^|\/)(?:tasks\/todo|scratch(?:pad)?)\.md$|\.local\.\w+$/.test(path)) return true;
  const extension = extensionOf(path);
  if (/^(?:jsonl?|ya?ml|lock|toml|csv|txt|log|db|sqlite|xml|env|ini|pid|html|png|svg|gif|zip|gz)$/.test(extension))
    return true;
  return /(?:^|\/)\.[\w-]+(?:\/|$)/.test(path) && !/^(?:md|mdc|sh|py|ts|js|mjs)$/.test(extension);
}

/** The path is the subject of an entry: it opens a row, or an item such as "`a.ts`: what it does". */
export function headsEntry({ document: { markdown }, reference }: Missing): boolean {
  const { form, block, code, start, end } = reference;
  if (form === 'tree') return true;
  if (form !== 'code' || !code || code.start !== start) return false;
  const { text } = markdown.file;
  const line = markdown.file.lineAround(start);
  const [before, after] = [
    text.slice(Math.max(line.start, start - 200), start),
    text.slice(end, Math.min(line.end, end + 12)),
  ];
  if (block.kind === 'row') return /\|[\s*`]*$/.test(before) && /^[\s*`]*\|/.test(after);
  return /^\s*(?:[-*+]|\d+\.|#+) (?:[^`:]{0,40}:)?[\s*`]*$/.test(before) && /^[\s*`]*(?:[:：—–(]|- |$)/.test(after);
}
