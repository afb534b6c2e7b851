import { referencesOf } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { keptPart, type Markdown } from '../../formats/markdown/markdown.ts';
import type { Item, Listing } from './listings.ts';

const LONGEST = 1000;
const BRACKETS = /[(（][^()（）]*[)）]/g;
const PHRASE = /(?:(?!\.\s|\.$|\s--?\s)[^:：;—–#|。])+/g;
const JOINT = /,\s+(?:and|&)\s|[,，、]|\s(?:and|&)\s/g;
const NAME = /^[\s-]*(`|\*\*|)([\w.][\w.-]*\/?)\1\s*$/d;

/** The names that follow a folder on its own line, as in "`jobs/`: mail, bill, sweep". */
export const lineListingsOf = keptPart('line listings', (markdown: Markdown): Listing[] =>
  referencesOf(markdown).flatMap((parent) => {
    if (!parent.path.endsWith('/') && parent.form !== 'tree') return [];
    const { file } = markdown;
    const line = file.lineAround(parent.start);
    const isInCode = parent.block.kind === 'code';
    const text = file.text.slice(parent.end, isInCode ? line.end : parent.block.end);
    if (text.length > LONGEST || !/[,，、]/.test(text)) return [];
    if (/[\p{L}\d]/u.test(file.text.slice(line.start, parent.start))) return [];
    // In a code block, the list may go on in the next line.
    if (isInCode && /[,，、]\s*$/.test(text)) return [];
    const outside = text.replace(/^[/`*]+|[(（][^()（）]*[)）]/g, ({ length }) => ' '.repeat(length));
    const runs = [
      ...[...outside.matchAll(PHRASE)].map(({ 0: run, index }) => ({ run, index })),
      ...[...text.matchAll(BRACKETS)].map(({ 0: run, index }) => ({ run: run.slice(1, -1), index: index + 1 })),
    ];
    return runs
      .map(({ run, index }) => itemsOf(run, parent.end + index, parent))
      .filter(({ length }) => length > 1)
      .map((items) => ({ form: 'line', items, parent, lead: undefined, isOpen: /\.\.\.|…/.test(text) }));
  }),
);

/** None, unless the text is nothing but names. */
function itemsOf(run: string, offset: number, { block }: Reference): Item[] {
  const items: Item[] = [];
  for (const part of run.replace(JOINT, ({ length }) => ','.padEnd(length)).split(',')) {
    const match = NAME.exec(part);
    const [from, to] = match?.indices?.[2] ?? [];
    if (from === undefined || to === undefined) return [];
    const span = { start: offset + from, end: offset + to };
    items.push({ ...span, text: part.slice(from, to), block, code: match?.[1] === '`' ? span : undefined });
    offset += part.length + 1;
  }
  return items;
}
