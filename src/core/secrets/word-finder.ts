import { groupBy } from '../collections.ts';
import { lazy } from '../memo.ts';
import type { Span } from '../text/text-file.ts';

/** Letters of the scripts that part their words by spaces and do not join particles to them. */
const LETTER = /[A-Za-z\u00c0-\u024f\u0370-\u052f\u1e00-\u1eff]/;
/** The letters beyond ASCII, without the dashes, arrows and emoji of English text. Most texts need no word that has one. */
const OTHER_LETTER = /[\u00c0-\u00d6\u00d8-\u1fff\u2c00-\ud7ff]/;
const ENDING = new RegExp(`^(?:(?![A-Z])${LETTER.source}){0,6}`);

/**
 * Finds the words of some lists, alone or as parts of an identifier, in order. Commas part a list's words. A space in a word
 * also matches a dash, an underscore or nothing; `~` stands for any ending, and `*` for any start.
 */
export function wordFinder<Kind extends string>(
  lists: Record<Kind, string>,
): (text: string) => (Span & { kind: Kind })[] {
  const words = (Object.keys(lists) as Kind[]).flatMap((kind) =>
    lists[kind].split(/,\s*/).map((listed) => ({ kind, listed, stem: listed.replace(/[*~]/g, '') })),
  );
  // Of "login~" and "log in", the first counts.
  const byStem = new Map(words.toReversed().map((word) => [bare(word.stem), word]));
  const longestFirst = words.map(({ stem }) => stem).sort((a, b) => b.length - a.length);
  const patternFor = (stems: string[]): RegExp => new RegExp(anyOf(stems), 'gi');
  const ofAll = lazy(() => patternFor(longestFirst));
  const ofPlain = lazy(() => patternFor(longestFirst.filter((stem) => !OTHER_LETTER.test(stem))));
  return (text) => {
    const pattern = OTHER_LETTER.test(text) ? ofAll() : ofPlain();
    const found = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const word = byStem.get(bare(match[0]));
      if (!word) continue;
      const [start, stop] = [match.index, pattern.lastIndex];
      const ending = word.listed.endsWith('~') ? ENDING.exec(text.slice(stop, stop + 6))?.[0] : '';
      const end = stop + (ending?.length ?? 0);
      if ((word.listed.startsWith('*') || !isInWord(text, start)) && !isInWord(text, end))
        found.push({ start, end, kind: word.kind });
      else pattern.lastIndex = start + 1;
    }
    return found;
  };
}

/** Stems that start alike share a branch, so that most places in a text are given up after a letter or two. */
function anyOf(stems: string[]): string {
  if (stems.length === 1 || stems.some((stem) => /^$|^ /.test(stem)))
    return stems.map((stem) => stem.replaceAll(' ', '[-_ ]?')).join('|');
  const branches = [...groupBy(stems, (stem) => stem.charAt(0))];
  return branches.map(([first, alike]) => `${first}(?:${anyOf(alike.map((stem) => stem.slice(1)))})`).join('|');
}

function isInWord(text: string, at: number): boolean {
  const [left = '', right = ''] = [text[at - 1], text[at]];
  return LETTER.test(left) && LETTER.test(right) && !(/[a-z]/.test(left) && /[A-Z]/.test(right));
}

function bare(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, '');
}
