import { groupBy } from '../../core/collections.ts';
import { amount } from '../../core/text/phrases.ts';
import { shortened } from '../../core/text/quoting.ts';
import type { Paint } from '../../report/paint.ts';
import { printable } from '../../report/printable.ts';
import type { Passage } from './passages.ts';
import type { Due } from './reading/queue.ts';
import type { Dropped, Verified } from './reading/verify.ts';

const WHY: Record<Due['why'], string> = {
  'broken-witness': 'a witness broke',
  changed: 'changed',
  'never-read': 'never read',
};
const MOST_DROPPED_SHOWN = 10;

export interface PassageJson extends Pick<Due, 'id' | 'line' | 'lastLine' | 'tokens' | 'why'> {
  file: string;
}

export interface Accepted {
  passages: number;
  findings: number;
  witnesses: number;
}

export function passageJson({ id, document, line, lastLine, tokens, why }: Due): PassageJson {
  return { id, file: document.path, line, lastLine, tokens, why };
}

export function acceptedOf({ readings }: Verified): Accepted {
  const entries = readings.flatMap((reading) => reading.entries);
  const witnesses = entries.filter((entry) => 'fact' in entry).length;
  return { passages: readings.length, findings: entries.length - witnesses, witnesses };
}

export function tokensOf(passages: Passage[]): number {
  return passages.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** Such as "3 passages (about 1,200 tokens)". */
export function extentOf(passages: Passage[]): string {
  return `${amount(passages.length, 'passage')} (about ${amount(tokensOf(passages), 'token')})`;
}

export function acceptedPhrase({ passages, findings, witnesses }: Accepted): string {
  return `${amount(passages, 'passage')}, with ${amount(findings, 'finding')} and ${amount(witnesses, 'witness', 'witnesses')}`;
}

export function dueLines(due: Due[], paint: Paint): string[] {
  const linesOf = ({ line, lastLine }: Due): string => (line === lastLine ? `${line}` : `${line}-${lastLine}`);
  const width = due.reduce((most, one) => Math.max(most, linesOf(one).length), 0);
  return [...groupBy(due, ({ document }) => document.path)].flatMap(([file, passages]) => [
    paint('bold', printable(file)),
    ...passages
      .toSorted((a, b) => a.line - b.line)
      .map((passage) => {
        const [first] = passage.blocks;
        const heading = first?.kind === 'heading' ? first : first?.heading;
        const title = heading ? shortened(passage.document.markdown.file.slice(heading).replace(/^#+/, ''), 50) : '';
        const size = amount(passage.tokens, 'token').padStart(12);
        return `  ${linesOf(passage).padEnd(width)}  ${size}  ${WHY[passage.why].padEnd(15)}  ${paint('dim', printable(title))}`.trimEnd();
      }),
  ]);
}

export function droppedLines(dropped: Dropped[], passages: Passage[], paint: Paint): string[] {
  if (dropped.length === 0) return [];
  const places = new Map(passages.map(({ id, document, line }) => [id, `${document.path}:${line}`]));
  const rest = dropped.length - MOST_DROPPED_SHOWN;
  return [
    paint('yellow', `Dropped ${amount(dropped.length, 'item')} that could not be verified:`),
    ...dropped
      .slice(0, MOST_DROPPED_SHOWN)
      .map(({ passage, quote, reason }) =>
        printable(`  ${places.get(passage) ?? passage}  ${quote ? `"${quote}": ` : ''}${reason}`),
      ),
    ...(rest > 0 ? [`  and ${rest} more, which --json lists`] : []),
  ];
}
