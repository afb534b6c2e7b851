import { DAY_MS } from '../core/time.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const PLAIN_DAY = /^ ?(20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8]))(?!\d)/;

/** The day that a text starts with, as `YYYY-MM-DD`. `01/02/2026` could be two days, and so is none. */
export function leadingDay(text: string): string | undefined {
  const plain = PLAIN_DAY.exec(text)?.[1];
  if (plain) return plain;
  const start = withoutLead(text);
  const yearFirst = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)/.exec(start);
  if (yearFirst) return dayOf(yearFirst[1], yearFirst[3], yearFirst[4]);
  const [, first = '', separator, second = '', year] = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)/.exec(start) ?? [];
  if (year) {
    // Only people who put the day first write dots.
    if (separator === '.' || Number(first) > 12 || Number(first) === Number(second)) return dayOf(year, second, first);
    return Number(second) > 12 ? dayOf(year, first, second) : undefined;
  }
  const named =
    /^(?:(\d\d?)(?:st|nd|rd|th)?[ -]([a-z]{3})[a-z]*\.?|([a-z]{3})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?),?[ -](\d{4})(?!\d)/i.exec(
      start,
    );
  return named
    ? dayOf(named[5], MONTHS.indexOf((named[2] ?? named[3] ?? '').toLowerCase()) + 1, named[1] ?? named[4])
    : undefined;
}

/** Why a date that a text starts with is no one day: its day and month could swap, or its year has two digits. */
export function ambiguityOf(text: string): string | undefined {
  const [written, first, , second, year = ''] =
    /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)/.exec(withoutLead(text)) ?? [];
  if (written === undefined || leadingDay(text)) return undefined;
  // With dots, it may as well be a version or the number of a section.
  if (year.length === 2 && written.includes('.') && written.length < 8) return undefined;
  if (year.length === 2) return `"${written}" does not show which number is the year`;
  const days = [dayOf(year, second, first), dayOf(year, first, second)];
  return days.includes(undefined) ? undefined : `"${written}" could be ${days.join(' or ')}`;
}

/** The text, if it starts with a date, even an ambiguous one. */
export function ifDate(text = ''): string | undefined {
  return (leadingDay(text) ?? ambiguityOf(text)) ? text : undefined;
}

function withoutLead(text: string): string {
  return text.slice(0, 60).replace(/^[\s"'`*_[(]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?/i, '');
}

function dayOf(...parts: (string | number | undefined)[]): string | undefined {
  const [year = 0, month = 0, day = 0] = parts.map(Number);
  if (year < 1970 || month < 1 || month > 12 || day < 1) return undefined;
  if (day > 28 && day > new Date(Date.UTC(year, month, 0)).getUTCDate()) return undefined;
  return `${year}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;
}

/** By the machine's own calendar, as people date their entries. */
export function today(now: Date): string {
  return dayOf(now.getFullYear(), now.getMonth() + 1, now.getDate()) ?? '1970-01-01';
}

export function daysSince(day: string, now: Date): number {
  return Math.round((Date.parse(today(now)) - Date.parse(day)) / DAY_MS);
}

/** "180 days", "6 months" or "two quarters". */
export function daysIn(text: string): number | undefined {
  const [, count = '', unit = 'd'] = /\b(\d+|one|two|three|six|twelve)[\s*`-]*(?:(d|w|m|q|y)[a-z]*)?/i.exec(text) ?? [];
  const number = { one: 1, two: 2, three: 3, six: 6, twelve: 12 }[count.toLowerCase()] ?? Number.parseInt(count, 10);
  return Number.isNaN(number) ? undefined : number * ({ w: 7, m: 30, q: 90, y: 365 }[unit.toLowerCase()] ?? 1);
}
