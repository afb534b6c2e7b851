// Values that no pattern knows, found by the name of a credential that stands near them.

import type { Span } from '../text/text-file.ts';
import type { Name } from './names.ts';
import { isUuid, type Looks, looksOf, runsIn } from './values.ts';

/** A value near such a name. It is clear when one sentence has the name and then a value that is no ordinary word. */
export type Suspect = Span & { isClear: boolean };

/** Distances in characters. The less random a value looks, the closer to the name it has to stand. */
const [REACH_BACK, REACH_ON, PLAIN_REACH, CLEAR_REACH] = [120, 240, 90, 60];
const SENTENCE_END = /[.!?]\s+(?![a-z])|[。！？]|\n\s*(?:\n|[-*+|#] |\d+\. )/;
const LABELLED_AS_HARMLESS =
  /(?:commit|rev(?:ision)?|sha-?\d*|md5|hash|sum|digest|fingerprint|etag|uuid|address|\b(?:id|order|ticket|issue|pr|invoice|build|port|version)|_id|\.\w+:)(?:s?\W{0,4}| ist?\W{1,3})$/i;
const DIGEST_OF = /(?:sha-?\d*|md5|hash|checksum|digest|fingerprint) of [^.,;\n]* is \W?$/i;
const AS_IN_A_COMMIT = /\b(?:in|at|since|by|from|on) \W?$/;
const ANNOUNCES = /:\s*(?:`{3}\w*\s*|- )?`?$/;

/** Each stretch of text is read once, however many names stand in it. */
export function valuesNear(text: string, names: Name[]): Suspect[] {
  const suspects: Suspect[] = [];
  let [from, first] = [0, 0];
  for (const name of names) {
    const back = Math.max(name.start - REACH_BACK, 0);
    const start = back > from ? back + text.slice(back, name.start).search(/\s|$/) : from;
    for (const span of runsIn(text, start, name.end + REACH_ON)) {
      from = span.next;
      const looks = looksOf(text.slice(span.start, span.end));
      if (!looks) continue;
      while ((names[first]?.end ?? span.start) < span.start - REACH_ON) first++;
      const near = names.slice(first, first + REACH_ON).filter((it) => it.start < span.end + REACH_BACK);
      const verdicts = near.flatMap((it) => weigh(text, it, span, looks) ?? []);
      if (verdicts.length > 0) suspects.push({ start: span.start, end: span.end, isClear: verdicts.includes('clear') });
    }
  }
  return suspects;
}

/** Undefined when the value cannot be the name's. */
function weigh(text: string, name: Name, span: Span, looks: Looks): 'clear' | 'possible' | undefined {
  if (name.start < span.end && name.end > span.start) return undefined;
  const [value, before] = [text.slice(span.start, span.end), text.slice(Math.max(span.start - 20, 0), span.start)];
  const isAfter = span.start >= name.end;
  const between = isAfter ? text.slice(name.end, span.start) : text.slice(span.end, name.start);
  const sentences = ANNOUNCES.test(between) && isAfter ? 1 : between.split(SENTENCE_END).length;
  if (LABELLED_AS_HARMLESS.test(before) && !(isAfter && between.length <= 3)) return undefined;
  if (DIGEST_OF.test(text.slice(Math.max(span.start - CLEAR_REACH, 0), span.start))) return undefined;
  const mayBeCommit = /^(?:[0-9a-f]{7,12}|[0-9a-f]{40})$/.test(value) && looks !== 'digits';
  if (mayBeCommit && (value.length < 40 || AS_IN_A_COMMIT.test(before))) return undefined;

  if (looks === 'generated' || looks === 'strong') {
    if ((isUuid(value) || mayBeCommit) && sentences > (isAfter && /\bis \W?$/.test(before) ? 2 : 1)) return undefined;
    if ((isUuid(value) || mayBeCommit) && !isAfter && !/^\W? (?:as|is|for) /.test(between)) return undefined;
    const isClose = isAfter && sentences === 1 && between.length <= CLEAR_REACH && !/[\n=|_/]/.test(between);
    return isClose && name.kind !== 'code' && name.kind !== 'login' && !isUuid(value) ? 'clear' : 'possible';
  }
  if (name.kind === 'key' || between.length > PLAIN_REACH) return undefined;
  if (looks === 'chosen') {
    // Near a name that less surely means a credential, a value with dashes and dots is taken for a host or a model.
    const isFitting =
      name.kind === 'password' || name.kind === 'phrase' || (name.kind === 'login' && !/[-_.]/.test(value));
    return isFitting && !/^[a-z]+_[a-z]+_/i.test(value) && sentences <= (isAfter ? 2 : 1) ? 'possible' : undefined;
  }
  const isFitting = name.kind !== 'login' && value.length >= (name.kind === 'code' ? 4 : 5);
  return isFitting && sentences === 1 && !isAmountOrYear(text, span) ? 'possible' : undefined;
}

function isAmountOrYear(text: string, { start, end }: Span): boolean {
  return (
    /^(?:19|20)\d\d$/.test(text.slice(start, end)) || /^ (?!was\b)[a-z]{2,}s\b|^ ms\b/.test(text.slice(end, end + 20))
  );
}
