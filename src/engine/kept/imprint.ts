// What the searches of a run can have seen of a file. Two versions with the same imprint give the same result.

import { sha256 } from '../../core/digest.ts';
import { isInComment } from '../../formats/source/comments.ts';
import { functionsIn } from '../../formats/source/definitions.ts';
import { comparedText, removedWords } from '../../formats/source/removed-words.ts';
import { sourceBytes } from '../../formats/source/source-bytes.ts';
import { subcommandsIn } from '../../formats/source/subcommands.ts';
import { FIRST_HASH, hashOf, nextHash } from './hash.ts';
import type { Lookout } from './targets.ts';

const IN_WORD = Uint8Array.from({ length: 256 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** Undefined if any edit of the file may matter, or it cannot be searched. */
export function imprintOf(lookout: Lookout, path: string, content: Uint8Array | undefined): string | undefined {
  const bytes = sourceBytes(content);
  if (!bytes) return undefined;
  const text = bytes.toString('latin1');
  const { lastPathOf, texts, functions, patterns } = lookout;
  if (functions.size > 0 && functionsIn(text).some((name) => functions.has(hashOf(name)))) return undefined;

  const seen = lookout.subcommands ? [JSON.stringify(subcommandsIn(text))] : [];
  for (const pattern of patterns) {
    const matches = [...text.matchAll(new RegExp(pattern, 'gi'))];
    seen.push(matches.flatMap(({ 0: match, index }) => (isInComment(bytes, index, path) ? [] : match)).join());
  }
  const isSought = (word: number): boolean => path <= (lastPathOf.get(word) ?? '');
  for (const [word, offset] of placesOf(bytes, (word) => texts.has(word) || (lastPathOf.has(word) && isSought(word)))) {
    const start = text.lastIndexOf('\n', offset) + 1;
    const end = text.indexOf('\n', offset);
    const line = text.slice(start, end === -1 ? undefined : end).replace(/\r$/, '');
    const isCode = !isInComment(bytes, offset, path);
    const hasText = texts.get(word)?.some((words) => hasAll(line, words)) === true;
    if (hasText && isCode) return undefined;
    if (hasText || isSought(word)) seen.push(`${offset - start} ${isCode} ${line}`);
  }
  return sha256(seen.join('\n'));
}

/** Whether a judged change from one version to the other takes a word away that the run asked after. */
export function losesWord({ lost }: Lookout, path: string, before: Uint8Array, after: Uint8Array): boolean {
  if (lost.size === 0) return false;
  return removedWords(path, comparedText(before), comparedText(after)).some((word) => lost.has(hashOf(word)));
}

/** The hash and the offset of each wanted word. */
function placesOf(bytes: Buffer, isWanted: (word: number) => boolean): [word: number, offset: number][] {
  const places: [number, number][] = [];
  for (let at = 0; at < bytes.length; at++) {
    const start = at;
    let hash = FIRST_HASH;
    for (; at < bytes.length && IN_WORD[bytes[at] as number] === 1; at++) hash = nextHash(hash, bytes[at] as number);
    if (at > start && isWanted(hash)) places.push([hash, start]);
  }
  return places;
}

function hasAll(line: string, words: number[]): boolean {
  const present = new Set(line.match(/\w+/g)?.map(hashOf));
  return words.every((word) => present.has(word));
}
