import type { Markdown } from '../formats/markdown/markdown.ts';
import { sentenceAround } from './sentence.ts';
import { readWording } from './wording.ts';

/** What the text around a claim can say about it. Each meaning completes "not certain: …". */
export const CUE_MEANINGS = {
  gone: 'the text says that it is gone',
  past: 'the text may be telling of its absence',
  dated: 'it stands in a dated entry',
  example: 'the text gives it as an example',
  sample: 'it stands in sample text',
  optional: 'the text allows for its absence',
  made: 'the text says that it gets made',
  elsewhere: 'the text speaks of another project',
};

export type Cue = keyof typeof CUE_MEANINGS;

export function cuesAround(markdown: Markdown, place: Parameters<typeof sentenceAround>[1]): Cue[] {
  const { saysGone, hintsGone, crossed, dated, example, optional, made, elsewhere } = readWording(
    sentenceAround(markdown, place),
  );
  const cues: [Cue, boolean][] = [
    ['gone', saysGone],
    ['past', hintsGone],
    ['dated', dated],
    ['example', example],
    ['sample', crossed],
    ['optional', optional],
    ['made', made],
    ['elsewhere', elsewhere],
  ];
  return cues.filter(([, isThere]) => isThere).map(([cue]) => cue);
}
