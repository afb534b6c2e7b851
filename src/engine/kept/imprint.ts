// What the searches of a run can have seen of a file. Two versions with the same imprint give the same result.

import { groupBy } from '../../core/collections.ts';
import { sha256 } from '../../core/digest.ts';
import { memo, memoByName } from '../../core/memo.ts';
import type { Recording } from '../../core/recording.ts';
import { isInComment } from '../../formats/source/comments.ts';
import { functionsIn } from '../../formats/source/definitions.ts';
import { sourceBytes } from '../../formats/source/source-bytes.ts';
import { subcommandsIn } from '../../formats/source/subcommands.ts';

const WORDS = /\w+/g;

/** Words are stored as hashes, since they come from the instructions and one may be a password. */
export interface Targets {
  /** Each with the last path in which it was looked for. */
  words: [word: number, until: string][];
  /** The words of each text. */
  texts: number[][];
  functions: number[];
  patterns: string[];
  subcommands: boolean;
}

export function targetsOf({ words, texts, functions, patterns, subcommands }: Recording['sought']): Targets {
  const longestFirst = (text: string): number[] =>
    (text.match(WORDS) ?? []).sort((a, b) => b.length - a.length).map(hashOf);
  return {
    words: [...words].flatMap(([word, until]) =>
      longestFirst(word)
        .slice(0, 1)
        .map((one): [number, string] => [one, until]),
    ),
    texts: [...texts].map(longestFirst),
    functions: [...functions].map(hashOf),
    patterns: [...patterns],
    subcommands,
  };
}

/** Undefined if any edit of the file may matter, or it cannot be searched. */
export function imprintOf(targets: Targets, path: string, content: Uint8Array | undefined): string | undefined {
  const bytes = sourceBytes(content);
  if (!bytes) return undefined;
  const text = bytes.toString('latin1');
  const { lastPathOf, textsOf } = indexOf(targets);
  if (targets.functions.length > 0 && functionsIn(text).some((name) => targets.functions.includes(hashOf(name))))
    return undefined;

  const seen = targets.subcommands ? [JSON.stringify(subcommandsIn(text))] : [];
  for (const pattern of targets.patterns) {
    const matches = [...text.matchAll(new RegExp(pattern, 'gi'))];
    seen.push(matches.flatMap(({ 0: match, index }) => (isInComment(bytes, index, path) ? [] : match)).join());
  }
  const hash = memoByName(hashOf);
  let start = 0;
  for (const line of text.split('\n')) {
    const hashes = new Set(line.match(WORDS)?.map(hash));
    const isSought = (word: number): boolean => path <= (lastPathOf.get(word) ?? '');
    const startsText = (word: number): boolean =>
      textsOf.get(word)?.some((words) => words.every((one) => hashes.has(one))) === true;
    const wanted = [...hashes].filter((word) => isSought(word) || startsText(word));
    if (wanted.length > 0) {
      const places = [...line.matchAll(WORDS)].filter(([word]) => wanted.includes(hash(word)));
      const inCode = places.filter(({ index }) => !isInComment(bytes, start + index, path));
      if (inCode.some(([word]) => startsText(hash(word)))) return undefined;
      seen.push(`${inCode.map(({ index }) => index)} ${line.replace(/\r$/, '')}`);
    }
    start += line.length + 1;
  }
  return sha256(seen.join('\n'));
}

const indexOf = memo(({ words, texts }: Targets) => ({
  // Of two entries for one hash, the later path stays.
  lastPathOf: new Map(words.toSorted(([, a], [, b]) => (a < b ? -1 : 1))),
  textsOf: groupBy(texts, ([longest]) => longest),
}));

/** FNV-1a. Two words with one hash only cost a new run. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}
