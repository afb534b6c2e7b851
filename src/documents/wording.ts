import type { Sentence } from './sentence.ts';
import {
  BAD_EXAMPLE,
  DATED,
  DATED_BEFORE,
  ELSEWHERE,
  EXAMPLE,
  EXAMPLE_SECTION,
  GONE_AFTER,
  GONE_BEFORE,
  GONE_SECTION,
  HANDS_OFF,
  INSTANCE,
  IS_MADE,
  LABELLED_ELSEWHERE,
  MAKES,
  NAMING,
  NEGATED_AFTER,
  NEGATED_BEFORE,
  OPTIONAL,
  PAST_SECTION,
  PAST_TENSE,
  PAST_TOPIC,
  SUCCESSOR,
} from './word-lists.ts';

/** What the words around a reference say about it. */
export interface Wording {
  /** They say outright that it is gone. */
  saysGone: boolean;
  /** They speak of the past or forbid something. That is about its absence only if it was absent when they were written. */
  hintsGone: boolean;
  /** The part of that which is about this very reference: "never", "instead of", a bad example. */
  rejected: boolean;
  /** It is crossed out, as what not to write. */
  crossed: boolean;
  /** It is part of a dated entry or a finished task, which tells of its own time. */
  dated: boolean;
  /** It need not be there. */
  optional: boolean;
  /** It is to be made. */
  made: boolean;
  example: boolean;
  /** It stands for any one of its kind: "run a single test file". */
  instance: boolean;
  /** It is in another repository or on the user's machine. */
  elsewhere: boolean;
}

export function readWording({ isDated, ...words }: Sentence): Wording {
  const [whole = '', after = '', lead = '', ...headings] = [
    words.before,
    words.after,
    words.lead,
    ...words.headings,
  ].map((text) => text.toLowerCase());
  // A remark in brackets that closed before the reference is about something else.
  const before = whole.replace(/\([^()]*\)/g, '');
  const sentence = `${before}§${after}`;
  const sections = headings.slice(0, 2).join(' ¶ ');
  const isSuccessor = SUCCESSOR.test(before);
  const tellsOfPast = PAST_TOPIC.test(sentence) || PAST_TENSE.test(sentence) || PAST_TOPIC.test(lead);
  const isRejected =
    (NEGATED_BEFORE.test(before) && !HANDS_OFF.test(before) && !/\b(?:if|when|unless)\b[^,]*$/i.test(before)) ||
    NEGATED_AFTER.test(after) ||
    BAD_EXAMPLE.test(lead) ||
    /❌|✗|✘/.test(sentence);
  return {
    saysGone:
      GONE_AFTER.test(after) ||
      (!isSuccessor && GONE_SECTION.test(headings[0] ?? '')) ||
      (!isSuccessor && GONE_BEFORE.test(before)),
    hintsGone: (tellsOfPast && !isSuccessor) || isRejected || PAST_SECTION.test(sections),
    rejected: isRejected,
    crossed: /❌|✗|✘/.test(sentence) && !/✅|✓/.test(sentence),
    dated: isDated || DATED.test(sections) || DATED_BEFORE.test(before),
    optional: OPTIONAL.test(sentence) || OPTIONAL.test(lead) || /^ exists\b(?! (?:to|for|because))/.test(after),
    made: MAKES.test(before) || IS_MADE.test(after) || (!/\w/.test(before) && MAKES.test(lead.split('¶')[0] ?? '')),
    example: EXAMPLE.test(before) || NAMING.test(before) || EXAMPLE.test(lead) || EXAMPLE_SECTION.test(sections),
    instance: INSTANCE.test(sentence) || INSTANCE.test(lead) || INSTANCE.test(headings[0] ?? ''),
    elsewhere:
      ELSEWHERE.test(sentence) ||
      LABELLED_ELSEWHERE.test(whole) ||
      ELSEWHERE.test(lead) ||
      ELSEWHERE.test(headings[0] ?? ''),
  };
}

export { isPlaceholder } from './names.ts';
