// The value that a text gives to a name outright: "the password for the portal is …", `PIN: …`, or a table's column.

import type { Span } from '../text/text-file.ts';
import type { Name } from './names.ts';

export interface Given extends Span {
  isQuoted: boolean;
}

const SIGN = String.raw`[ \t]{0,20}(?:=>|:=|->|→|[=:：＝>]|[-–—] |是|为|為|は|[는은] )`;
const VERB = String.raw`(?:['’]s| (?:is(?: the word)?|was|has been|will be|reads|remains|becomes|(?:(?:is|was|has been) )?(?:changed|set|reset) to|ist|lautet|war|est|es|é|è|är|er|to(?= \S+$)|je|jest|este|adalah|là|это))(?: (?:now|still|just|simply|always|jetzt|ahora))?(?= |:)`;
/** "For the billing portal". A longer first word makes another noun of the name, as in "password policy". */
const OWNER = String.raw`(?: (?:[^\s:=.,;]{1,3}|voor|pour|para|till|della)(?: [^\s:=,;]{0,29}[^\s:=.,;]){1,6}?| ?\([^()\n]{1,40}\))??`;
/** Nouns after which the sentence is no longer about the password's value. */
const OTHER_NOUN =
  '(?:polic|reset|rule|field|file|hash|manager|prompt|length|change|page|form|check|expir|must|should)';
const LINK = new RegExp(
  String.raw`\\?["'\x60*]{0,3}${OWNER}(?:${SIGN}|${VERB}:?|["'] (?:value|content)=)\*{0,2}(?:[ \t]{0,20}|(?<=[:=*]) ?[|>]?[+-]?(?:\r?\n){1,2}(?:\x60{3}\w*\r?\n)?[ \t]{0,40}(?![^\n]{0,80}:))(?=\S)`,
  'imy',
);
/** After any words of the same sentence, when one word is all that follows. */
const FAR_LINK = new RegExp(
  String.raw`(?:,| (?!${OTHER_NOUN}))(?:[^\n.:=|]|\.(?=\w)){0,100}?(?::|${VERB}:?) (?=["'\x60“„«]|[^\s.]+(?:\.? *$|\. ))`,
  'imy',
);
/** As in "use it as the password". The group is the value. */
const VALUE_FIRST =
  /(?:^|\s)["'`“]?([^\s"'`“”]{4,60})["'`”]? (?:is|as|ist|als|est|comme|es|como) (?:(?:the|our|my|your|its|his|her|their|das|le|la) (?:[\w-]+ )?)?$/d;
const BELOW_HEADING = /\**(?:\r?\n){1,2}(?=\S+\r?$)/my;
const QUOTED = /\\?(["'`])([^\n]{1,200}?)\\?\1(?![A-Za-z\d])|[“„«「‘] ?([^\n]{1,200}?) ?[”“»」’]/dy;
/** To the end of the clause. */
const BARE = /[,;.<]?(?:[^\s,;.<。，、]|[,.](?=[^\s,;.])|;(?![\w ]{1,20}=)(?=[^\s,;.])| (?![-–—(#|] ?)(?=\S)){1,200}/y;
const SEPARATOR = /[|\t,;]/;
const MOST_ROWS = 200;

export function givenTo(text: string, name: Name): Given[] {
  const before = text.slice(Math.max(name.start - 100, 0), name.start);
  const after = (link: RegExp): Given[] => {
    link.lastIndex = name.end;
    const value = link.test(text) ? valueAt(text, link.lastIndex) : undefined;
    return value ? [value] : [];
  };
  const next = after(LINK);
  const close = next.length > 0 ? next : cellsOf(text, name);
  // A key is recognised by its shape wherever it stands, and a plural ("passwords") gives no value.
  if (name.kind === 'key' || /[^s]s$/.test(text.slice(name.start, name.end))) return close;
  const isLastWord =
    /^(?:[.,!]?\s*$|[.,]\s| (?:for|of|to|on)\b)/m.exec(text.slice(name.end, name.end + 6))?.index === 0;
  const [start, end] = (isLastWord && VALUE_FIRST.exec(before)?.indices?.[1]) || [];
  const shift = name.start - before.length;
  return [
    ...close,
    ...(start === undefined || end === undefined ? [] : [{ start: shift + start, end: shift + end, isQuoted: false }]),
    ...(close.length === 0 ? after(/(?:^|\n)#+ [^\n]*$/.test(before) ? BELOW_HEADING : FAR_LINK) : []),
  ];
}

export function valueAt(text: string, start: number): Given | undefined {
  QUOTED.lastIndex = start;
  const indices = QUOTED.exec(text)?.indices;
  const quoted = indices?.[2] ?? indices?.[3];
  if (quoted) return { start: quoted[0], end: quoted[1], isQuoted: true };
  BARE.lastIndex = start;
  return BARE.test(text) ? { start, end: BARE.lastIndex, isQuoted: false } : undefined;
}

/** The cells below a heading that is the name, or else the one beside it. */
function cellsOf(text: string, { start, end }: Name): Given[] {
  const [before, after] = [text.slice(Math.max(start - 200, 0), start), text.slice(end, end + 200)];
  const [left, [right = '']] = [before.slice(before.lastIndexOf('\n') + 1), after.split('\n', 1)];
  const separator = /^[*` ]{0,40}([|\t]|[,;](?! ))/.exec(right)?.[1] ?? (right.trim() === '' ? left.at(-1) : undefined);
  if (!separator || !SEPARATOR.test(separator)) return [];
  const heads = left.split(separator);
  if ((heads.at(-1) ?? '').trim().split(' ').length > 2) return [];
  const width = (left + right).split(separator).length;
  const cellAt = (lineStart: number, cells: string[], column: number): Given[] => {
    const cell = cells[column]?.trim() ?? '';
    const at = lineStart + cells.slice(0, column).join(separator).length + Math.min(column, 1);
    const from = at + (cells[column]?.indexOf(cell) ?? 0) + Number(/^`.+`$/.test(cell));
    return /\w/.test(cell) ? [{ start: from, end: from + cell.replace(/^`(.+)`$/, '$1').length, isQuoted: false }] : [];
  };
  let lineStart = end + right.length + 1;
  const below = text
    .slice(lineStart, lineStart + 200)
    .split('\n', 1)
    .join();
  if (separator === '|' ? !/^[ |:]*--/.test(below) : separator === '\t' && !below.includes('\t'))
    return cellAt(start - left.length, (left + text.slice(start, end) + right).split(separator), heads.length);
  // Only a table's first line is its heading.
  const [above = ''] = before.split('\n').slice(-2, -1);
  if (separator !== '|' && above.split(separator).length === width) return [];
  const found: Given[] = [];
  for (let row = 0; row < MOST_ROWS && text[lineStart - 1] === '\n'; row++) {
    const [line = ''] = text.slice(lineStart, lineStart + 400).split('\n', 1);
    const cells = line.split(separator);
    if (cells.length !== width) break;
    found.push(...cellAt(lineStart, cells, heads.length - 1));
    lineStart += line.length + 1;
  }
  return found;
}
