// Patterns, not parsers: they have to work for any language, and only ever answer for one known name.

import { lazy } from '../../core/memo.ts';
import { extensionOf, nameOf } from '../../core/paths.ts';
import { literal } from '../../core/text/pattern.ts';
import { isInString, type Occurrence } from './occurrences.ts';

const CODE = new Set(
  `astro bash c cc cjs clj cpp cs cts dart elm erl ex exs fs gd go gradle graphql groovy h hpp hs java jl js jsx kt kts lua m
  mjs ml mm mts nim php pl pm prisma proto ps1 py pyi r rb rs scala sh sol sql svelte swift tf ts tsx vue zig zsh`.split(
    /\s+/,
  ),
);
const SETTINGS =
  /^(?:ya?ml|toml|jsonc?|ini|cfg|conf|env|properties|xml|html?|s?css|erb|j2|tmpl|mk|cmake|nix|just|txt|example|sample|template|)$/;
const MACHINE_WRITTEN = /[.-]lock\.|\.min\.|(?:^|\/)(?:change[-_]?log|changes|history|news)[^/]*$/i;

export function isCode(path: string): boolean {
  return CODE.has(extensionOf(path)) && !path.includes('.min.');
}

const LANGUAGE_NAME =
  /^(?:python3?|rust|golang|(?:java|type)script|ruby|kotlin|csharp|c#|c\+\+|elixir|solidity|haskell)$/;

/** For the label of a code block. */
export function isLanguage(label: string): boolean {
  return CODE.has(label) || LANGUAGE_NAME.test(label);
}

/** These frameworks read a variable for each key of their settings, as `NUXT_API_BASE` for `apiBase`. */
export function isFrameworkPrefix(prefix: string): boolean {
  return /^(?:NUXT|NITRO|SPRING|QUARKUS|MICRONAUT)$/.test(prefix);
}

/** Not code, but a name that stands here is in use. */
export function isSettings(path: string): boolean {
  return SETTINGS.test(extensionOf(path)) && !MACHINE_WRITTEN.test(path) && nameOf(path) !== 'LICENSE';
}

/** What a file makes of a name. A `use` is any other place outside comments, so the name may be a library's. */
export type Role =
  | 'function'
  | 'class'
  | 'constant'
  | 'environment variable'
  | 'flag'
  | 'tool'
  | 'table'
  | 'setting'
  | 'member'
  | 'string'
  | 'use';

const MODIFIER =
  '(?:export|default|public|private|protected|internal|static|async|abstract|final|override|readonly|virtual|suspend|inline)';
/** Stands for the name in a line, so that one set of patterns serves all names. */
const IT = '\uE000';

const FLAG_PATTERNS: [Role, string][] = [
  ['flag', String.raw`(?:add_argument|[Oo]ption|[Ff]lag|includes|has)\w*(?:<.*>)?\(.*["' ]--${IT}(?!-)`],
  [
    'flag',
    String.raw`^\s*(?:-\w\s*\|\s*)?["']?--${IT}["']?(?:=\*)?(?:\s*\|\s*-[\w-]+)*\)|(?:case|==)\s*["']--${IT}(?!-)`,
  ],
  ['flag', String.raw`(?:[Ff]lags(?:\(\))?|flag)\.\w+\((?:&[\w.]+,\s*)?"${IT}"|\blong(?:\s*=\s*|\()"${IT}"`],
];

/** The most telling first. */
const NAME_PATTERNS: [Role, string][] = [
  [
    'class',
    String.raw`\b(?:class|struct|enum|interface|trait|protocol|record|contract|object|module|message|model)\s+${IT}(?!-)|^\s*(?:export |pub )?type\s+${IT}\s*(?:[=<[]|struct|interface)`,
  ],
  [
    'function',
    String.raw`\b(?:function\*?|defp?|defn|fn|fun|func|sub|proc|macro_rules!)\s+(?:\([^()]*\)\s*|<[^<>]*>\s*)?(?:[\w.]+[.:])?${IT}\s*(?:[(<[{]|do\b|$)`,
  ],
  [
    'function',
    String.raw`^\s*(?:${MODIFIER}\s+)*#?${IT}\s*(?:<[^<>]*>)?\([^()]*\)\s*(?::[^;={]+)?\{\s*$|^\s*(?:${MODIFIER}\s+)+(?:[\w<>[\],.?]+\s+)?${IT}\s*[(<]`,
  ],
  ['function', String.raw`^(?:[\w:<>*&]+ +){1,4}[*&]*(?:\w+::)?${IT}\([^;]*$`],
  [
    'environment variable',
    String.raw`(?:\benv\.|\benv\[|environ(?:\.get\(|\[)|[Gg]et_?[Ee]nv\w*\(|LookupEnv\(|env::var(?:_os)?\(|ENV(?:\.fetch\(|\[)|GetEnvironmentVariable\(|\benv(?:\s*=\s*|[(:]))["']?${IT}|\$\{${IT}:?[-?]`,
  ],
  [
    'constant',
    String.raw`^(?:export\s+|pub(?:\(\w+\))?\s+|local\s+)?(?:const|let|var|val|static|#define)\s+${IT}|\bstatic\s+(?:final|readonly)\s+\S+\s+${IT}|^${IT}\s*(?::[^=]+)?=[^=]`,
  ],
  [
    'tool',
    String.raw`(?:\b|[Nn]ew|[Aa]dd_?|[Rr]egister_?|define|create)[Tt]ool(?:\(|\{\s*)(?:\w+, *)?(?:[Nn]ame\s*[:=]\s*)?["']${IT}["']`,
  ],
  [
    'setting',
    String.raw`\b(?:json|yaml|toml|mapstructure|koanf):"${IT}[",]|(?:\b(?:rename|alias)\s*=\s*|(?:JsonProperty|Serial|Serialized)(?:Name)?\()["']${IT}["']`,
  ],
  [
    'member',
    String.raw`\b(?:self|this)\.${IT}\s*(?::[^=]+)?=[^=]|^\s+(?:(?:${MODIFIER}|pub(?:\(\w+\))?|va[lr])\s+)+${IT}\s*[?!]?\s*[:=]|^\s+${IT}\??: *(?:[A-Z]\w*|str(?:ing)?|int|float|number|bool(?:ean)?|list|dict)\b[^,(]*$|^\t${IT} +[*[\]]*[a-zA-Z][\w.[\]*]*(?: +\x60.*)?$`,
  ],
  [
    'table',
    String.raw`\b(?:CREATE (?:TABLE|VIEW)|create (?:table|view))(?: IF NOT EXISTS| if not exists)? ["\x60]?(?:\w+\.)?${IT}|(?:__tablename__ *= *|(?:create_table|createTable|(?:pg|sqlite|mysql)Table|@@map)\(? ?)["':]${IT}`,
  ],
  // A string in a list, or one that is looked up or called, is more often somebody else's name.
  [
    'string',
    String.raw`(?:(?<!\.get|(?:[Cc]all|[Ii]nvoke)\w{0,12})\(|=|\b(?:case|return|[Nn]ame:|id:|type:))\s*["']${IT}["']|["']${IT}["'] *=>`,
  ],
];

const compile = (patterns: [Role, string][]): (() => [Role, RegExp][]) =>
  lazy(() => patterns.map(([role, source]) => [role, new RegExp(source)]));
const [flagPatterns, namePatterns] = [compile(FLAG_PATTERNS), compile(NAME_PATTERNS)];
const LONGEST_LINE = 400;

function firstRole(patterns: [Role, RegExp][], { before, after }: Occurrence): Role | undefined {
  const line = `${before}${IT}${after}`.trimEnd();
  return line.length > LONGEST_LINE ? undefined : patterns.find(([, pattern]) => pattern.test(line))?.[0];
}

export function roleOf(occurrence: Occurrence): Role {
  const { path, before, after } = occurrence;
  if (isSettings(path) && extensionOf(path) !== '')
    // A hidden file of settings is some tool's, and so are its keys.
    return !/(?:^|\/)\.(?!env)/.test(path) && /^[\s-]*["']?$/.test(before) && /^["']?\s*[:=]/.test(after)
      ? 'setting'
      : 'use';
  const role = firstRole(namePatterns(), occurrence) ?? 'use';
  const isImport = /^\s*(?:import|from|use|return|await|new|else)\b|\brequire\(/.test(before + after);
  // In these languages, `Column(a) {` is a call with a block.
  const isCall = role === 'function' && /\.(?:kts?|swift)$/.test(path) && !/\bfunc?\b/.test(before);
  // Code within a string is a sample or a template.
  return isDefinition(role) && (isImport || isCall || isInString(occurrence)) ? 'use' : role;
}

/** The occurrence is that of a flag's name without its dashes. */
export function declaresFlag(occurrence: Occurrence): boolean {
  return firstRole(flagPatterns(), occurrence) !== undefined;
}

export function isDefinition(role: Role | undefined): boolean {
  return role === 'function' || role === 'class' || role === 'constant';
}

/** The source of a pattern for what comes before the name of a function with a keyword, Go's receiver included. */
export const FUNCTION_OPENING = String.raw`\b(?:def|function|func|fn|fun)\s+(?:\([^()\n]*\)\s*)?`;

export function functionsIn(text: string): string[] {
  // The name is only looked at: after a comment that ends in "function", it is the keyword of the real definition.
  return Array.from(text.matchAll(new RegExp(String.raw`${FUNCTION_OPENING}(?=(\w+))`, 'g')), ([, name = '']) => name);
}

/** The text between the brackets of each definition of a function. */
export function signaturesOf(text: string, name: string): string[] {
  const openings = text.matchAll(new RegExp(String.raw`${FUNCTION_OPENING}${literal(name)}\s*\(`, 'g'));
  return [...openings].map(({ 0: opening, index }) => {
    const start = index + opening.length;
    let end = start;
    for (let depth = 1; depth > 0 && end < text.length; end++)
      depth += Number(text[end] === '(') - Number(text[end] === ')');
    return text.slice(start, end - 1);
  });
}
