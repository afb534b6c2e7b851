// A contradiction is only as sure as its reading, so only plain sentences are read: an order, or a setting with a value.

import { termsOf } from '../../../documents/similarity/terms.ts';

export type Assertion =
  /** "Use X" or "never use X". The action is its verb and its terms. */
  | {
      kind: 'order';
      action: string[] /** How many of them come before "for" or "in". */;
      core: number;
      isBan: boolean;
      isAbsolute: boolean;
    }
  /** The sentence with a blank where its value stands. */
  | { kind: 'setting'; frame: string; value: string };

/** A sentence with one of these holds only sometimes, or tells of the past. */
const HEDGED =
  /\b(?:if|when(?:ever)?|unless|except|only|until|while|otherwise|where|but|e\.g|example|was|were|previously|formerly|sometimes|may|might|can|could|or)\b|\?/i;
/** Apart from `LABEL`, since a pattern with all letters takes a millisecond to compile if it ignores case. */
const SIGNS = /^[^\p{L}\d`*]+/u;
const LABEL =
  /^(?:(?:add to|for) [\w. ]{1,30}:\s*|(?:important|critical|note|rule|decision|warning|lesson)\W*:\W*|(?:please|we|you|agents?) (?:(?:must|should) (?!not|never))?)/i;
const BAN = /^(?:never|(?:do|must|should) ?(?:not|n['’]t)|(?:must|should) never)(?: ever)? /i;
const VERBS =
  /^(?:use|run|call|add|commit|push|write|create|mock|edit|modify|import|install|include|enable|disable|skip|merge|squash|rebase|amend|delete|remove|store|keep|put|log|cache|retry|pin|deploy|throw|return|set|update|indent|wrap|export|sign|force-push|restart|rename|ask|test|build)$/;
const ALTERNATIVE = /,? (?:\(?(?:and )?not|never|instead of|rather than|over) /i;
const REASON = /[:(]| [—–-]{1,2} |,? (?:because|since|so that|so|as it|as they) /i;
const PURPOSE = / (?:for|in|to|as|on|with|throughout|everywhere)\b/i;
const NUMBER =
  /(?<![\w./#-])\d+(?:[.,]\d+)*(?: ?(?:%|ms|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?|[KMG]i?B))?(?![\w/-])/gi;
const SETS =
  /\b(?:is|are|be|set|defaults?|limit\w*|max\w*|min\w*|at (?:most|least)|under|below|use[sd]?|on port|keep|wrap|indent|timeout)\b|[=:]/i;
const SECONDS: [RegExp, number][] = [
  [/^(?:ms|milli)/, 0.001],
  [/^s/, 1],
  [/^m/, 60],
  [/^h/, 3600],
  [/^d/, 86_400],
];

export function sentencesOf(text: string): string[] {
  return text
    .replace(/\*\*|__/g, '')
    .replace(/\s+/g, ' ')
    .split(/(?<!\b(?:e\.g|i\.e|etc|vs))[.!;](?:["”]? |["”]?$)/)
    .filter((sentence) => sentence.length > 5 && sentence.length < 200);
}

export function assertionsIn(sentence: string): Assertion[] {
  const text = withoutLabels(sentence).trim();
  if (HEDGED.test(text.replace(/`[^`]*`/g, ''))) return [];
  return [...ordersIn(text), ...settingIn(text)];
}

function withoutLabels(sentence: string): string {
  const rest = sentence.replace(SIGNS, '').replace(LABEL, '');
  return rest === sentence ? rest : withoutLabels(rest);
}

function ordersIn(sentence: string): Assertion[] {
  const text = sentence
    .replace(/^avoid (?:using )?(?!\w+ing\b)/i, 'never use ')
    .replace(/^(always )?prefer /i, '$1use ');
  const ban = BAN.exec(text)?.[0];
  const always = /^always /i.exec(text)?.[0];
  const [verb = '', ...rest] = text.slice((ban ?? always ?? '').length).split(' ');
  if (!always && !ban && !VERBS.test(verb.toLowerCase())) return [];
  // Code is taken whole: `npm install` and `npm ci` are two things.
  const protect = (part: string): string =>
    part.replace(/`([^`]*)`/g, (_, code: string) => code.replace(/[^\w.]+/g, '_'));
  const [object = '', alternative] = protect(rest.join(' ')).split(REASON)[0]?.split(ALTERNATIVE) ?? [];
  const order = (words: string, isBan: boolean, isAbsolute: boolean): Assertion[] => {
    const terms = [
      ...termsOf(words),
      ...(words.match(/\b(?:no|not|without|before|after|all|any|more|first|directly)\b/gi) ?? []).map((word) =>
        word.toLowerCase(),
      ),
    ];
    const core = 1 + termsOf(words.split(PURPOSE)[0] ?? '').length;
    return terms.length > 0 ? [{ kind: 'order', action: [verb.toLowerCase(), ...terms], core, isBan, isAbsolute }] : [];
  };
  const isShort = (words: string): boolean => words.trim().split(' ').length <= 2;
  const rejected =
    alternative !== undefined && !ban && isShort(object) && isShort(alternative) ? order(alternative, true, false) : [];
  return [...order(object, ban !== undefined, ban !== undefined || always !== undefined), ...rejected];
}

function settingIn(sentence: string): Assertion[] {
  const text = sentence.replaceAll('`', '');
  const assigned =
    /^(?:always )?(?:set |use |export )?([a-z][\w.]*)(?: ?= ?| to | is | must be | should be )(\S+)$/i.exec(text);
  if (
    assigned &&
    /[_.]|[a-z][A-Z]/.test(assigned[1] ?? '') &&
    !/[<{$]/.test(text) &&
    /=|^(?:always )?set |be /i.test(text)
  ) {
    return [
      { kind: 'setting', frame: assigned[1] ?? '', value: (assigned[2] ?? '').replace(/["']/g, '').toLowerCase() },
    ];
  }
  const named =
    /^(?:the |our )?((?:default|main|base) \w+|package manager|test (?:runner|framework)|formatter|linter) (?:is|must be) ([\w./-]+)$/i.exec(
      text,
    );
  if (named) return [{ kind: 'setting', frame: named[1]?.toLowerCase() ?? '', value: named[2]?.toLowerCase() ?? '' }];
  const [number, ...others] = text.match(NUMBER) ?? [];
  if (number === undefined || others.length > 0 || !SETS.test(text) || BAN.test(text)) return [];
  const [before = '', after = ''] = text.split(NUMBER);
  // "Phase 1", "tier 2" and "Sonnet 4" name things.
  if (
    /\b(?:step|phase|tier|level|layer|stage|rule|option|priority|version|issue|pr|exit(?: code)?|status|http|returns?|v|p)\W*$/i.test(
      before,
    ) ||
    /(?:^|\s)[A-Z][\w.-]*[ -]$/.test(before) ||
    before.trim() === ''
  )
    return [];
  const bounds = text.toLowerCase().match(/\b(?:most|least|under|over|below|above|more|less|before|after)\b/g) ?? [];
  const terms = [...termsOf(before), ...termsOf(after), ...bounds].filter((term) => !/^(?:set|default)$/.test(term));
  const [, amount = '', unit = ''] = /^([\d.,]+) ?(.*)/.exec(number.toLowerCase()) ?? [];
  const factor = /b$/.test(unit) ? undefined : SECONDS.find(([pattern]) => pattern.test(unit))?.[1];
  const value = factor ? `${Number(amount.replaceAll(',', '')) * factor}s` : amount.replaceAll(',', '') + unit;
  return terms.length >= (/\s/.test(before.trim()) ? 1 : 2)
    ? [{ kind: 'setting', frame: terms.sort().join(' '), value }]
    : [];
}

/** Assertions that could contradict each other have one key. */
export function keyOf(assertion: Assertion): string {
  return assertion.kind === 'order' ? assertion.action.slice(0, 2).join(' ') : `=${assertion.frame}`;
}

export function contradict(a: Assertion, b: Assertion): boolean {
  if (a.kind === 'setting' || b.kind === 'setting')
    return a.kind === 'setting' && b.kind === 'setting' && a.value !== b.value;
  if (a.isBan === b.isBan) return false;
  const [ban, order] = a.isBan ? [a, b] : [b, a];
  // "Never use X" forbids "use X for Y". "Never use X for Y" is only an exception to "use X".
  const isWithin = ban.action.every((term, at) => order.action[at] === term);
  return (
    isWithin &&
    (ban.action.length === order.action.length ||
      (ban.isAbsolute && ban.action[0] === 'use' && order.core === ban.action.length))
  );
}
