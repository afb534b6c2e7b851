// How a script reads the JSON on its stdin.

import { unique } from '../../core/collections.ts';
import type { Language } from './script-text.ts';

interface Read {
  start: number;
  subject: string;
}

/** Each variable that holds the input costs a pass over the script. */
const MOST_VARIABLES = 5;
const JQ_ARGUMENTS = String.raw`(?: +-[a-mo-zA-Z]+| +--raw-output)* +(?:'[^']*'|"[^"]*"|\.[\w.]*)(?: *2> ?\S*?(?=[\s)]))?`;
/** A call of jq with a filter and no file. */
const JQ = `jq${JQ_ARGUMENTS}`;
/** A program that starts a pipeline reads the script's own stdin. */
const first = (program: string): string =>
  String.raw`\b${program}\b(?<!-${program})(?<![|\\]\s{0,80}(?:\{ |while )?(?:IFS=\S* )?${program})`;
const JQ_ON_STDIN = String.raw`${first('jq')}${JQ_ARGUMENTS}(?= *(?:[)|;&\n]|$)| *< */dev/stdin)`;
const CAT_ON_STDIN = String.raw`\bcat(?: +-| +/dev/stdin)?(?: *2> ?\S*?)? *`;
/** It matches if in doubt. */
export const READS_STDIN = new RegExp(
  [
    String.raw`stdin|/dev/fd/0|<&0|(?:readFileSync|readSync|open|os\.read)\(0|\binput\(\)|\bfileinput\b`,
    String.raw`\bcat(?: +-)? *(?:[)|&;\x60]|2?>(?![^\n]*<<)|$)`,
    String.raw`${first('jq')}(?<!(?:-v|which|install) jq) +(?!-\w*n)[-'".]`,
    String.raw`${first('read')}(?<=(?:^|[;&(]|while|IFS=\S*)[ \t]{0,40}read) +[-\w]`,
    String.raw`${first('grep')}(?: +-\w+)* +(?:'[^']*'|"[^"]*"|[\w-]+) *(?:[)|;&]|$)`,
  ].join('|'),
  'im',
);

/** Of a shell script: the variables that lines in its first column fill from stdin, which only the first can do. */
export function stdinReadsIn(code: string): Read[] {
  const pattern = new RegExp(String.raw`^(\w+)="?\$\((?:${JQ_ON_STDIN}|${CAT_ON_STDIN}[)|])`, 'gm');
  return [...code.matchAll(pattern)].map(({ 1: subject = '', index }) => ({ start: index, subject }));
}

/** The keys that a script looks up at the top of its input. */
export function fieldsReadIn(code: string, language: Language | undefined): Read[] {
  return language === 'shell'
    ? [...fieldsOfJq(code), ...fieldsOfPython(code)]
    : language === 'python'
      ? fieldsOfPython(code)
      : fieldsOfJavaScript(code);
}

function namesIn(code: string, pattern: string): string[] {
  const names = [...code.matchAll(new RegExp(pattern, 'g'))].flatMap(([, name]) => name ?? []);
  return unique(names).slice(0, MOST_VARIABLES);
}

/** Each pattern ends in a group with the key. */
function readsOf(code: string, patterns: string[], offset = 0): Read[] {
  return patterns.flatMap((pattern) =>
    [...code.matchAll(new RegExp(pattern, 'g'))].map(({ 0: whole, 1: subject = '', index }) => ({
      start: offset + index + whole.length - subject.length,
      subject,
    })),
  );
}

function fieldsOfJq(code: string): Read[] {
  if (!code.includes('jq')) return [];
  const calls = namesIn(code, String.raw`\b(\w+)="?\$\((?:${CAT_ON_STDIN}[)|]|< ?/dev/stdin)`).flatMap((name) => {
    const input = String.raw`"?\$\{?${name}\}?"?`;
    return [
      String.raw`jq(?<=\b(?:echo|printf +\S+) +${input} *\| *jq)${JQ_ARGUMENTS}`,
      String.raw`${JQ}(?= *<<< *${input}(?!\w))`,
    ];
  });
  const pattern = new RegExp(
    [JQ_ON_STDIN, String.raw`jq(?<=${CAT_ON_STDIN}\| *jq)${JQ_ARGUMENTS}`, ...calls].join('|'),
    'g',
  );
  // After a pipe inside the filter, a dot is no longer the top.
  return [...code.matchAll(pattern)].flatMap(({ 0: call, index }) =>
    readsOf(call.split('|')[0] ?? '', [String.raw`(?<=[\s'"(])\.(\w+)`], index),
  );
}

function fieldsOfPython(code: string): Read[] {
  if (!code.includes('json.load')) return [];
  const raw = [String.raw`sys\.stdin(?:\.read\(\))?`, ...namesIn(code, String.raw`(\w+) ?= ?sys\.stdin\.read\(\)`)];
  const parsed = String.raw`json\.loads?\((?:${raw.join('|')})\)`;
  const holders = [parsed, ...namesIn(code, String.raw`(\w+)(?:: [\w\[\], ]+)? ?= ?${parsed}(?![.\[])`)];
  return readsOf(
    code,
    holders.map((holder) => String.raw`(?<![\w.])${holder}(?:\.get\(|\[)\\?["'](\w+)`),
  );
}

function fieldsOfJavaScript(code: string): Read[] {
  if (!code.includes('JSON.parse') && !code.includes('Bun.stdin')) return [];
  const read = String.raw`(?:await )?(?:[\w.]*readFileSync\((?:0|['"]/dev/stdin['"])[^()]*\)|Bun\.stdin\.text\(\))`;
  const raw = [
    read,
    ...namesIn(code, String.raw`(\w+) = ${read}`),
    ...namesIn(code, String.raw`stdin[^;]{0,80}?\b(\w+) \+= `),
  ];
  const parsed = String.raw`(?:JSON\.parse\((?:${raw.join('|')})(?: \|\| ['"]\{\}['"])?\)|await Bun\.stdin\.json\(\))`;
  const holders = [parsed, ...namesIn(code, String.raw`(\w+)(?:: \w+)? = ${parsed}(?![.?\[])`)];
  const unpacked = [
    ...code.matchAll(new RegExp(String.raw`\{([\w\s,]+)\} = (?:${holders.join('|')})(?![\w.?\[])`, 'g')),
  ];
  return [
    ...readsOf(
      code,
      holders.map((holder) => String.raw`(?<![\w.])${holder}\??\.(\w+)`),
    ),
    ...unpacked.flatMap(({ 1: names = '', index }) => readsOf(names, [String.raw`(\w+)`], index + 1)),
  ];
}
