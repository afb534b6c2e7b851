import type { Markdown } from '../formats/markdown/markdown.ts';
import { type Sentence, sentenceAround } from './sentence.ts';
import {
  DATED,
  ELSEWHERE,
  EXAMPLE,
  EXAMPLE_SECTION,
  GONE,
  MADE,
  NEGATION,
  OPTIONAL,
  PAST,
  PAST_TENSE,
  PLANNED_SECTION,
  WISH,
} from './word-lists.ts';

/** What the text around a claim can say about it. Each meaning completes "not certain: …". */
export const CUE_MEANINGS = {
  gone: 'the text says that it is gone',
  past: 'the text may be telling of its absence',
  denied: 'the text rules it out, which its absence bears out',
  dated: 'it stands in a dated entry',
  example: 'the text gives it as an example',
  sample: 'it stands in sample text',
  optional: 'the text allows for its absence',
  made: 'the text says that it gets made',
  elsewhere: 'the text speaks of another project',
};

export type Cue = keyof typeof CUE_MEANINGS;

/** The negation governs the claim: no mark ends the clause between them, or only other references stand there. */
const NEGATED = new RegExp(`${NEGATION.source}(?:[^|,:—)]{0,40}|[\\s,§:—]*(?:or|and)?[\\s§]*)$`);
/** No verb stands between: "never edit X" says that X is there, and "use Y, not X" does not. */
const DENIED = new RegExp(`${NEGATION.source}(?: of)?[\\s*_]*$`);
/** An issue or a day: the sentence tells of an event, in whatever language. */
const EVENT = /(?:^|[\s(])(?:#\d{2,}|20\d\d-\d\d-\d\d)(?![\w-])/;
const CROSS = /[❌✗✘🚫]/u;

export function cuesAround(markdown: Markdown, place: Parameters<typeof sentenceAround>[1]): Cue[] {
  return cuesOf(sentenceAround(markdown, place));
}

export function cuesOf(sentence: Sentence): Cue[] {
  const { whole, before, after, own, lead, heading, sections } = partsOf(sentence);
  const isNegated = NEGATED.test(before);
  const opensItem = !/\w/.test(before);
  const cues: [Cue, boolean][] = [
    ['gone', GONE.test(`${before}◆${after}`) || (/\bno $/.test(before) && after.trim() === '')],
    ['past', tellsOfPast(sentence) || isNegated || EVENT.test(own) || CROSS.test(own + lead)],
    ['denied', isNegated && DENIED.test(before)],
    ['dated', sentence.isDated || DATED.test(sections)],
    ['example', EXAMPLE.test(before) || EXAMPLE.test(lead) || EXAMPLE_SECTION.test(sections)],
    ['sample', CROSS.test(own) && !/[✅✓]/u.test(own)],
    ['optional', OPTIONAL.test(own) || OPTIONAL.test(lead) || PLANNED_SECTION.test(heading)],
    ['made', MADE.test(`${before}◆${after}`) || (opensItem && MADE.test(`${lead.split('¶')[0]}◆`))],
    ['elsewhere', [`${whole}§${after}`, lead, heading].some((text) => ELSEWHERE.test(text))],
  ];
  return cues.filter(([, isThere]) => isThere).map(([cue]) => cue);
}

/** The text may ask for the thing, or rule it out, and not say that it is there. An open task, `- [ ]`, does so in any language. */
export function mayBeWish(markdown: Markdown, place: Parameters<typeof sentenceAround>[1]): boolean {
  const { file } = markdown;
  const opening = file.text.slice(file.lineAround(place.block.start).start, place.block.start + 4);
  const { own, lead } = partsOf(sentenceAround(markdown, place));
  return opening.includes('[ ]') || WISH.test(`${own} ¶ ${lead}`);
}

export function tellsOfPast(sentence: Sentence): boolean {
  const { own, lead, heading, column } = partsOf(sentence);
  return (
    PAST.test(`${own} ¶ ${lead} ¶ ${heading}`) ||
    PAST_TENSE.test(`${own} ¶ ${column}`) ||
    /^\W*(?:v1\b|before\W*$)/.test(column)
  );
}

function partsOf(sentence: Sentence) {
  const [whole = '', after = '', lead = '', column = '', heading = '', outer = ''] = [
    sentence.before,
    sentence.after,
    sentence.lead,
    sentence.column,
    ...sentence.headings.slice(0, 2),
  ].map((text) => text.toLowerCase());
  // A remark in brackets that closed before the claim is about something else.
  const before = whole.replace(/\([^()]*\)/g, '');
  return { whole, before, after, own: `${before}§${after}`, lead, column, heading, sections: `${heading} ¶ ${outer}` };
}
