import { stemmer } from 'stemmer';
import { lazy } from '../../core/memo.ts';
import type { Span } from '../../core/text/text-file.ts';

/** A word of a text. `term` is what it is compared by, and is empty for a word that says nothing of the topic. */
export interface Word extends Span {
  term: string;
}

const commonWords = lazy(
  () =>
    new Set(
      `a about above across actually after again against all already also always am an and another any anything are
      aren't around as at be because been before being below between both but by can can't cannot could couldn't did
      didn't do does doesn't doing don't done down during e.g each either else etc even ever every everything few for
      from further get gets got had hadn't has hasn't have haven't having he her here his how however i i.e i'd i'm if in
      instead into is isn't it it's its itself just let like made make makes many may me might more most much must my
      need needed needs neither never no nor not nothing now of off on once one only onto or other others our out over
      own per please rather really same several shall she should shouldn't since so some something still such than that
      that's the their them then there these they thing things this those though three through to too turned two under
      until up upon us use used uses using very via vs was wasn't way we well were weren't what when where whether which
      while who whose why will with within without won't would wouldn't yet you your`.split(/\s+/),
    ),
);

/** Chinese and Japanese put no spaces between words, so each pair of signs stands for one. */
const UNSPACED = '[\\u3040-\\u30ff\\u3400-\\u9fff]';
const LETTERS = '[A-Za-z0-9_\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u1fff\\uac00-\\ud7af]+';
/** Paths, file names and hyphenated names stay whole. */
const WORD = new RegExp(`${LETTERS}(?:[-./'’]${LETTERS}){0,20}|${UNSPACED}(?=(${UNSPACED})?)`, 'g');
const JOINT = /[-./_]/;
const LONGEST_STEMMED = 30;
const MOST_REMEMBERED = 100_000;
const termsByWord = new Map<string, string>();

function termOf(written: string): string {
  let term = termsByWord.get(written);
  if (term === undefined) {
    const word = written
      .normalize('NFC')
      .toLowerCase()
      .replaceAll('’', "'")
      .replace(/^__?|__?$|'s$/g, '');
    const isEnglish = word.length <= LONGEST_STEMMED && /^[a-z-]+$/.test(word);
    term =
      commonWords().has(word) || (/^[a-z_]*$/.test(word) && word.length < 2) ? '' : isEnglish ? stemmer(word) : word;
    if (termsByWord.size >= MOST_REMEMBERED) termsByWord.clear();
    termsByWord.set(written, term);
  }
  return term;
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  WORD.lastIndex = 0;
  for (let found = WORD.exec(text); found; found = WORD.exec(text)) {
    const written = found[0] + (found[1] ?? '');
    words.push({ start: found.index, end: found.index + written.length, term: termOf(written) });
  }
  return words;
}

/** The terms of a text, in order and with repeats. */
export function termsOf(text: string, withParts = false): string[] {
  const terms: string[] = [];
  WORD.lastIndex = 0;
  for (let found = WORD.exec(text); found; found = WORD.exec(text)) {
    const term = termOf(found[1] ? found[0] + found[1] : found[0]);
    if (term !== '') terms.push(term);
    if (withParts && isCompound(term))
      for (const part of found[0].split(JOINT)) if (termOf(part) !== '') terms.push(termOf(part));
  }
  return terms;
}

/** With the parts of each path or compound too, so that "worktree" finds "worktree-isolated". */
export function termsAndPartsOf(text: string): string[] {
  return termsOf(text, true);
}

export function isCompound(term: string): boolean {
  return JOINT.test(term);
}
