// The other files that name an instruction file, and what they rely on in it.

import { readSource } from '../../../claims/symbols/presence.ts';
import type { CheckContext } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { OWN_FOLDER } from '../../../core/own-folder.ts';
import { isInside } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { isInComment } from '../../../formats/source/comments.ts';
import { sourceBytes } from '../../../formats/source/source-bytes.ts';

export interface Mentioner {
  path: string;
  text: string;
  /** Those of the instruction files' names that it holds. */
  names: string[];
  /** Those that it holds as code, so that it may open the file. */
  opened: string[];
}

const MOST_BYTES = 2 * 1024 * 1024;
/** Logs, data and pages may quote an instruction file, and open none. */
const NO_PROGRAM = /\.(?:txt|rst|adoc|html?|jsonl?|log|snap|patch|diff|csv|tsv|lock|svg|map|xml)$|ignore$/i;
const STRING = /(["'`])((?:(?!\1)[^\\\n]){16,200})\1/g;

export async function mentionersOf(context: CheckContext, wanted: string[]): Promise<Mentioner[]> {
  const { paths, peek } = context.snapshot;
  const found: Mentioner[] = [];
  for (const path of wanted.length > 0 ? paths.files : []) {
    if (isInside(path, OWN_FOLDER) || isForeign(path)) continue;
    const bytes = peek ? sourceBytes(peek(path, MOST_BYTES)) : await readSource(context, path);
    const names = wanted.filter((name) => bytes?.includes(name));
    if (!bytes || names.length === 0) continue;
    const isProgram = !isMarkdown(path) && !NO_PROGRAM.test(path);
    found.push({
      path,
      text: bytes.toString(),
      names,
      opened: isProgram ? names.filter((name) => isInCode(path, bytes, name)) : [],
    });
  }
  return found;
}

function isInCode(path: string, bytes: Buffer, name: string): boolean {
  for (let at = bytes.indexOf(name); at !== -1; at = bytes.indexOf(name, at + 1))
    if (!isInComment(bytes, at, path)) return true;
  return false;
}

/** Whether a program looks for a heading: with its signs, as in `## Setup` or `^#+\s+Setup`, or as a string of its own. */
export function readsHeading({ text }: Mentioner, title: string): boolean {
  const words = title.replace(/^[^\p{L}\d]+/u, '');
  if (words === '' || !text.includes(words)) return false;
  const signs = String.raw`(?:##|["'\x60^/]#)[#+*?]*(?:[^A-Za-z\n]|\\s){0,8}${literal(words)}(?! ?[A-Za-z])`;
  const alone = String.raw`(["'\x60])${literal(words)}\1`;
  return new RegExp(words.includes(' ') ? `${signs}|${alone}` : signs).test(text);
}

/** The phrases in a program's strings. A test may look for them in the file. */
export const phrasesOf = memo(({ text }: Mentioner): string[] =>
  [...text.matchAll(STRING)].flatMap(({ 2: phrase = '' }) => (/\S \S|[^\p{ASCII}]/u.test(phrase) ? phrase : [])),
);
