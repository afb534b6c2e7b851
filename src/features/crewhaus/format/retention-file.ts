import type { Files } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import { nameOf, parentOf } from '../../../core/paths.ts';
import { nearNames, refuseNearName } from '../../../core/policy/near-names.ts';
import { nearestWord } from '../../../core/policy/spelling.ts';
import { listFolder } from '../../../core/snapshot/locate.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { DAY_MS } from '../../../core/time.ts';
import { entriesOf, isRecord, strictJson, valueAt } from '../../../formats/data.ts';
import { ambiguityOf, leadingDay } from '../../../formats/dates.ts';
import { inState, orRefuse, textIfAny } from './layout.ts';

export const USUAL_DAYS = 30;
const NAME = 'retention.json';
const YEAR_2000 = Date.UTC(2000, 0);
/** Other words that people write for a key, too different from it to be found as misspellings. */
const MEANINGS: [RegExp, string][] = [
  [/^(?:pin|keep|protect)/i, 'pins'],
  [/window|hold/i, 'auditWindows'],
  [/age|days|ttl|session/i, 'sessions.maxAgeDays'],
];

export interface AuditWindow {
  frameworkId: string;
  controlId: string;
  expiresAt: number;
}

export interface RetentionPolicy {
  /** Where it is, or would be. */
  path: string;
  maxAgeDays: number;
  pins: string[];
  /** The open ones. */
  windows: AuditWindow[];
  warnings: string[];
}

/** The one loader of a harness's policy. What it does not understand never becomes a default. */
export function loadRetention(files: Files, harness: string, now: number): Promise<RetentionPolicy> {
  const usual = inState(harness, NAME);
  const twin = listFolder(files.snapshot, parentOf(usual)).find((it) => nameOf(it).toLowerCase() === NAME);
  const path = files.snapshot.entry(usual) ? usual : (twin ?? usual);
  return orRefuse(async () => {
    const file = await textIfAny(files, path);
    const near = nearNames(files.snapshot, [parentOf(usual), harness], 'retention').filter((one) => one !== path);
    if (!file) {
      refuseNearName(near, usual);
      return { path, maxAgeDays: USUAL_DAYS, pins: [], windows: [], warnings: [] };
    }
    const { warnings, ...policy } = new PolicyFile(file).read(await strictJson(file), now);
    const unread = near.map((one) => `${one} is not read, so no pin in it counts. The policy is ${path}.`);
    return { path, ...policy, warnings: [...warnings, ...unread] };
  });
}

class PolicyFile {
  constructor(private readonly file: TextFile) {}

  read(data: unknown, now: number): Omit<RetentionPolicy, 'path'> {
    const { sessions = {}, pins = [], auditWindows = [] } = this.object(data, '');
    const { maxAgeDays = USUAL_DAYS } = this.object(sessions, 'sessions');
    // A merge can leave a key twice, and JSON would silently keep the last.
    const twice = ['sessions', 'maxAgeDays', 'pins', 'auditWindows'].find(
      (key) => this.file.text.split(new RegExp(`"${key}"\\s*:`)).length > 2,
    );
    if (twice) throw this.fault(twice, `"${twice}" stands twice`, 'Merge the two into one.');
    const warnings = [
      ...this.unknownKeys(data, ['version', '$schema', 'sessions', 'pins', 'auditWindows', 'knowledge']),
      ...this.unknownKeys(sessions, ['maxAgeDays']),
    ];
    if (typeof maxAgeDays !== 'number' || !Number.isFinite(maxAgeDays) || maxAgeDays <= 0)
      throw this.fault('maxAgeDays', '"maxAgeDays" is no number above 0', 'Write a number of days, such as 30.');
    const ids = this.list(pins, 'pins').map((pin) => {
      if (typeof pin === 'string' && /^sess_[0-9a-f]{16}$/.test(pin)) return pin;
      throw this.fault(
        typeof pin === 'string' ? pin : 'pins',
        'a pin is no session id',
        'Write sess_ and 16 hex digits, in lower case.',
      );
    });
    const windows = this.list(auditWindows, 'auditWindows').map((one) => this.window(one));
    return { maxAgeDays, pins: ids, windows: windows.filter(({ expiresAt }) => expiresAt > now), warnings };
  }

  private window(value: unknown): AuditWindow {
    const [frameworkId, controlId, end] = ['frameworkId', 'controlId', 'expiresAt'].map((key) => valueAt(value, key));
    const expiresAt = typeof end === 'string' ? this.timeOf(end) : typeof end === 'number' ? end : Number.NaN;
    if (
      typeof frameworkId !== 'string' ||
      typeof controlId !== 'string' ||
      Number.isNaN(new Date(expiresAt).getTime())
    ) {
      const example = '{"frameworkId": "soc2", "controlId": "CC6.1", "expiresAt": "2027-01-31"}';
      throw this.fault('auditWindows', 'an audit window lacks a name or a readable date', `Write it as ${example}.`);
    }
    if (expiresAt >= YEAR_2000) return { frameworkId, controlId, expiresAt };
    throw this.fault('expiresAt', 'an audit window ends before 2000', 'Write a date, or milliseconds and not seconds.');
  }

  /** CrewHaus gives any text to `Date.parse`, which guesses. That counts only where a person would read the same day. */
  private timeOf(text: string): number {
    const time = Date.parse(text);
    if (Math.abs(time - Date.parse(leadingDay(text) ?? '')) < 2 * DAY_MS) return time;
    const why = ambiguityOf(text) ?? `"${text}" is not read as one day by everyone`;
    throw this.fault(text, `an audit window has no clear end: ${why}`, 'Write it as YYYY-MM-DD, such as 2027-01-31.');
  }

  /** A misspelt key would silently mean 30 days and no pins. */
  private unknownKeys(value: unknown, known: string[]): string[] {
    return entriesOf(value).flatMap(([key]) => {
      if (known.includes(key)) return [];
      const meant = nearestWord(key, known) ?? MEANINGS.find(([words]) => words.test(key))?.[1];
      if (meant && !['version', '$schema'].includes(meant) && !/^(?:\/\/|_|\$)/.test(key))
        throw this.fault(key, `"${key}" is no key of the policy`, `Did you mean "${meant}"?`);
      return `${this.where(key)}: "${key}" is no key of the policy, and has no effect.`;
    });
  }

  private object(value: unknown, key: string): Record<string, unknown> {
    if (isRecord(value)) return value;
    throw this.fault(
      key,
      `${key ? `"${key}"` : 'the policy'} is no object`,
      'Write it as {"sessions": {"maxAgeDays": 30}}.',
    );
  }

  private list(value: unknown, key: string): unknown[] {
    if (Array.isArray(value)) return value;
    throw this.fault(key, `"${key}" is no list`, 'Put its values in square brackets.');
  }

  private fault(key: string, what: string, hint: string): UserError {
    return new UserError(`${this.where(key)}: ${what}.`, { code: 'invalid-policy', hint });
  }

  private where(key: string): string {
    return this.file.where(Math.max(this.file.text.indexOf(`"${key}"`), 0));
  }
}
