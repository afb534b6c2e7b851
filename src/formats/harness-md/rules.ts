import { memo } from '../../core/memo.ts';
import { daysIn } from '../dates.ts';
import { type Field, fieldIn, valueIn } from './fields.ts';
import { fieldMeantBy, type Harness } from './harness.ts';
import type { Item } from './item.ts';

export const FREQUENCIES = ['daily', 'weekly', 'fortnightly', 'monthly', 'quarterly', 'manual'] as const;
export const ENFORCEMENTS = ['deterministic', 'agent', 'none'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

/** A GC rule, with its fields understood. */
export interface Rule extends Item {
  /** Tells it from the file's other rules, and survives a new id or other punctuation. */
  key: string;
  /** Live, and with an enforcement other than `none`. */
  isEnabled: boolean;
  frequency: Frequency;
  enforcement: (typeof ENFORCEMENTS)[number];
  autoFix: boolean;
  tool: string;
  /** The fields whose value means nothing to us. */
  unknown: Field[];
  /** The fields whose name is a slip for one that the rule lacks. */
  misspelt: { field: Field; meant: string }[];
  /** The fields that decide how it runs, and stand a second time. The heading of the next rule may be mistyped. */
  repeated: Field[];
}

const SPELLINGS: Record<string, string> = {
  nightly: 'daily',
  biweekly: 'fortnightly',
  bi: 'fortnightly',
  manually: 'manual',
  on: 'manual',
  unverified: 'agent',
  no: 'false',
};

export const rulesIn = memo(({ items }: Harness): Rule[] => {
  const taken = new Map<string, number>();
  return items
    .filter(({ kind }) => kind === 'rule')
    .map((item): Rule => {
      const unknown: Field[] = [];
      const misspelt = item.fields.flatMap((field) => {
        const meant = fieldMeantBy(field.key);
        return meant === undefined || fieldIn(item.fields, meant) ? [] : { field, meant };
      });
      const repeated = item.fields.filter(
        (field) => /^(?:enforcement|frequency|auto-fix)$/.test(field.key) && fieldIn(item.fields, field.key) !== field,
      );
      const read = <Word extends string>(
        keys: string[],
        words: readonly Word[],
        ifMissing: Word,
        ifUnknown: Word,
      ): Word => {
        const field = fieldIn(item.fields, ...keys);
        const first = /\p{L}+|\d+/u.exec(field?.value.toLowerCase() ?? '')?.[0];
        if (!field || first === undefined) return ifMissing;
        const word = words.find(
          (one) => one === first || (Object.hasOwn(SPELLINGS, first) && one === SPELLINGS[first]),
        );
        if (word === undefined) unknown.push(field);
        return word ?? ifUnknown;
      };
      const enforcement = read(['enforcement'], ENFORCEMENTS, 'agent', 'agent');
      // A misspelt field may be the one that was meant to disable the rule.
      const mayFix = unknown.length + misspelt.length + repeated.length === 0;
      const isEnabled = item.isLive && enforcement !== 'none';
      const name = wordsOf(item.name);
      const twins = taken.get(name) ?? 0;
      if (isEnabled) taken.set(name, twins + 1);
      return {
        ...item,
        key: twins > 0 ? `${name}#${twins + 1}` : name,
        isEnabled,
        frequency: read(['frequency', 'cadence'], FREQUENCIES, 'weekly', 'manual'),
        enforcement,
        autoFix: read(['auto-fix', 'autofix', 'auto fix'], ['true', 'false'], 'false', 'false') === 'true' && mayFix,
        tool: valueIn(item.fields, 'tool'),
        unknown,
        misspelt,
        repeated,
      };
    });
});

/** A name without its letter case and punctuation. */
export function wordsOf(name: string): string {
  return (
    name
      .normalize('NFC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '') || name
  );
}

/** The same, and without a remark in brackets at its end. */
export function plainName(name: string): string {
  return wordsOf(name.replace(/[([][^([]*[)\]]\W*$/, ''));
}

/** The enabled rule that has the first of these names. */
export function ruleNamed(harness: Harness | undefined, ...names: string[]): Rule | undefined {
  const rules = harness ? rulesIn(harness).filter(({ isEnabled }) => isEnabled) : [];
  return names.flatMap((name) => rules.filter((rule) => plainName(rule.name) === plainName(name)))[0];
}

/** A rule's limit of time, which it may give only in its prose. */
export function daysOf(rule: Rule | undefined): number | undefined {
  const prose = /\b(?:\d+|one|two|three|six)[\s-]*(?:day|week|month|quarter|year)/i.exec(rule?.text ?? '')?.[0] ?? '';
  return daysIn(valueIn(rule?.fields ?? [], 'threshold')) ?? daysIn(prose);
}

/** The same for a limit such as "500 lines". */
export function countOf(rule: Rule, unit: RegExp): number | undefined {
  const digits = '(?<![\\d,.])(\\d{1,3}(?:,\\d{3})+|\\d+)';
  const written =
    new RegExp(digits).exec(valueIn(rule.fields, 'threshold')) ??
    new RegExp(`${digits}[\\s-]*(?:${unit.source})`, 'i').exec(rule.text);
  return written?.[1] === undefined ? undefined : Number(written[1].replaceAll(',', ''));
}
