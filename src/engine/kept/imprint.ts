// What the searches of a run can have seen of a file. Two versions with the same imprint give the same result.

import { sha256 } from '../../core/digest.ts';
import { isInComment } from '../../formats/source/comments.ts';
import { functionsIn } from '../../formats/source/definitions.ts';
import { occurrenceAt } from '../../formats/source/occurrences.ts';
import { comparedText, removedWords } from '../../formats/source/removed-words.ts';
import { sourceBytes } from '../../formats/source/source-bytes.ts';
import { subcommandsIn } from '../../formats/source/subcommands.ts';
import { FIRST_HASH, hashOf, nextHash } from './hash.ts';
import { hashOfLine, type Lookout, type Needle } from './targets.ts';

const IN_WORD = Uint8Array.from({ length: 256 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** Undefined if any edit of the file may matter, or it cannot be searched. */
export function imprintOf(lookout: Lookout, path: string, content: Uint8Array | undefined): string | undefined {
  const bytes = sourceBytes(content);
  if (!bytes) return undefined;
  const text = bytes.toString('latin1');
  const { needles, functions, patterns } = lookout;
  if (functions.size > 0 && functionsIn(text).some((name) => functions.has(hashOf(name)))) return undefined;

  const seen = lookout.subcommands ? [JSON.stringify(subcommandsIn(text))] : [];
  for (const pattern of patterns) {
    const matches = [...text.matchAll(new RegExp(pattern, 'gi'))];
    seen.push(matches.flatMap(({ 0: match, index }) => (isInComment(bytes, index, path) ? [] : match)).join());
  }
  const witnessed = new Set<string>();
  for (const [needle, start] of matchesIn(needles, path, bytes)) {
    const occurrence = occurrenceAt(path, bytes, start, text.slice(start, start + needle.length));
    if (needle.isTrace && (occurrence || needle.inComments)) return undefined;
    if (!occurrence) continue;
    const line = `${needle.text} ${occurrence.before}\0${occurrence.after}`;
    // In the file where a search ended, only the line that ended it counts.
    if (path !== needle.home) seen.push(line);
    else if (hashOfLine(occurrence) === needle.line) witnessed.add(line);
  }
  return sha256([...seen, ...[...witnessed].sort()].join('\n'));
}

/** Whether a judged change from one version to the other takes a word away that the run asked after. */
export function losesWord({ lost }: Lookout, path: string, before: Uint8Array, after: Uint8Array): boolean {
  if (lost.size === 0) return false;
  return removedWords(path, comparedText(before), comparedText(after)).some((word) => lost.has(hashOf(word)));
}

function* matchesIn(needles: Lookout['needles'], path: string, bytes: Buffer): Iterable<[Needle, start: number]> {
  for (const [sharing, offset] of placesOf(needles, bytes)) {
    for (const needle of sharing.filter(({ home = path }) => path <= home)) {
      const start = offset - needle.at;
      if (hashOf(bytes.toString('latin1', start, start + needle.length)) === needle.text) yield [needle, start];
    }
  }
}

/** The offset of each word that some needles have. */
function placesOf(needles: Lookout['needles'], bytes: Buffer): [Needle[], offset: number][] {
  const places: [Needle[], number][] = [];
  for (let at = 0; at < bytes.length && needles.size > 0; at++) {
    const start = at;
    let hash = FIRST_HASH;
    for (; at < bytes.length && IN_WORD[bytes[at] as number] === 1; at++) hash = nextHash(hash, bytes[at] as number);
    const sharing = at > start && needles.get(hash);
    if (sharing) places.push([sharing, start]);
  }
  return places;
}
