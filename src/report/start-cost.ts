import { groupBy } from '../core/collections.ts';
import type { StartCost } from '../core/figures.ts';
import type { CheckReport } from '../core/report.ts';
import { amount, listed } from '../core/text/phrases.ts';
import { printable } from './printable.ts';

/** About 12 KB of English. Below that, `trim` seldom finds a section worth moving. */
const LARGE_FILE_TOKENS = 3000;

export const figure = (count: number): string => amount(count, '', '').trimEnd();

/** What every start costs. With a `trimCommand`, also the file to begin with, if one is large. `shown` makes its name safe. */
export function startCostSentences(
  { figures }: Pick<CheckReport, 'figures'>,
  trimCommand?: string,
  shown = printable,
): string[] {
  const costs = figures?.start ?? [];
  if (costs.length === 0) return [];
  const hosts = [...groupBy(costs, tokensPhrase)].map(
    ([phrase, same]) => `${listed(same.map(({ name }) => name))} ${phrase}`,
  );
  const [largest] = costs
    .filter(({ tokens, tokensBefore = 0 }) => tokens > tokensBefore)
    .flatMap(({ parts }) => parts.filter(({ name, tokens }) => name === undefined && tokens >= LARGE_FILE_TOKENS))
    .sort((a, b) => b.tokens - a.tokens);
  // Without this, the host that loses most of a file would seem the leanest.
  const cuts = costs.flatMap(({ name, parts, tokensBefore }) =>
    parts
      .filter(({ isCut }) => isCut && tokensBefore === undefined)
      .map(({ file }) => `${name} reads only the start of ${shown(file)}, which is over its limit.`),
  );
  return [
    `Loaded at every start, in estimated tokens: ${hosts.join(' · ')}`,
    ...cuts,
    ...(largest && trimCommand
      ? [`${shown(largest.file)} alone has ${figure(largest.tokens)}. To move what is seldom needed: ${trimCommand}`]
      : []),
  ];
}

/** Such as "24,000 to 29,000 (+21%)". */
function tokensPhrase({ tokens, tokensBefore }: StartCost): string {
  if (tokensBefore === undefined) return figure(tokens);
  if (tokensBefore === tokens) return `${figure(tokens)} (unchanged)`;
  return `${figure(tokensBefore)} to ${figure(tokens)} (${changePhrase(tokensBefore, tokens)})`;
}

/** Such as "+21%". A change that is too small for that is given in tokens. */
export function changePhrase(before: number, after: number): string {
  const difference = Math.abs(after - before);
  const percent = before === 0 ? 0 : Math.round((100 * difference) / before);
  return `${after > before ? '+' : '-'}${percent === 0 ? figure(difference) : `${figure(percent)}%`}`;
}
