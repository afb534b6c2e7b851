import { memo } from '../../../core/memo.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { comparable } from '../../../formats/harness-md/agents-md.ts';
import { type Block, parseMarkdown } from '../../../formats/markdown/markdown.ts';

const NEGATION =
  /(?<!\p{L})(?:no|not|never|nor|cannot|avoid|stop|without|instead of|rather than|\p{L}+n'ts?|forbidden|banned|prohibited|nie(?:mals)?|nicht|kein\p{L}*|verboten|jamais|pas|interdit|nunca|jamás|não|evit[ae]r?|prohibido|non|mai|nooit|niet|не|нельзя|никогда)(?!\p{L})|[❌✗🚫]|禁止|不要|不得|切勿|ない|금지|마세요/u;
const CLAUSE_END = /[.,;!?](?: |$)|[。，、；()—|]| - | (?:and|but|so|because|when|if|unless) /;
/** As in "do not, on any account, use floats". */
const ASIDE = new RegExp(`(?<=${NEGATION.source})(?:, [^,.;]{1,40}, | \\([^()]{1,40}\\) )$`, 'u');
const STRIKE = /~~|<\/?(?:del|s)>/;

const textsOf = memo((file: TextFile) =>
  parseMarkdown(file)
    .blocks.filter(({ kind }) => kind !== 'comment')
    .map((block) => ({ block, text: comparable(file.slice(block)) })),
);

/** Wherever the file has these words, it says the opposite: "use floats" in "Never use floats". `sought` is `comparable`. */
export function isOnlyNegated(file: TextFile, sought: string): boolean {
  const holders = textsOf(file).filter(({ text }) => text.includes(sought));
  const isNegated = ({ block, text }: { block: Block; text: string }): boolean => {
    const parts = text.split(sought);
    return parts.slice(1).every((after, at) => {
      const before = parts[at]?.replace(ASIDE, ' ').split(CLAUSE_END).at(-1) ?? '';
      if (
        parts
          .slice(0, at + 1)
          .join()
          .split(STRIKE).length %
          2 ===
        0
      )
        return true;
      // After a longer statement, a colon opens a new clause.
      const clause = before.replace(/^\S+ \S+ .*: /, '');
      const rest = /[.!?。]$/.test(sought)
        ? ''
        : (after.split(CLAUSE_END)[0]?.split(/:| (?:instead|rather|without)\b/)[0] ?? '');
      const isPartOfWord = /(?<![a-z])(?:un|non-?|dis|in)$/.test(before);
      return isPartOfWord || NEGATION.test(clause) || NEGATION.test(rest) || isUnderBan(file, block, text);
    });
  };
  return holders.length > 0 && holders.every(isNegated);
}

/** An item of a list that "Never:" or "## Don't" opens, unless it repeats the ban itself. */
function isUnderBan(file: TextFile, { lead, heading }: Block, text: string): boolean {
  const titles = [lead, heading].map((title) => (title ? comparable(file.slice(title)).replace(/^#+ /, '') : ''));
  const isBan = (title: string): boolean =>
    title.split(' ').length <= 3 && NEGATION.test(title) && !/ and |[&/]/.test(title);
  return titles.some(isBan) && !NEGATION.test(text);
}
