import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { placeOf } from '../../../documents/edit.ts';
import type { Examined } from '../../../documents/scope.ts';
import { daysSince, leadingDay } from '../../../formats/dates.ts';
import { linesOf } from '../../../formats/harness-md/lines.ts';
import { isWritten, readEach } from '../../code/index.ts';
import { unclearDate } from './unclear-date.ts';

export const NO_SUNSETS = 'no redirect-sunset markers';
const PAGE = /\.(?:mdx?|markdown|ya?ml|html?)$/i;
const MARKER = /(?:<!--|#)\s{0,9}(redirect-sunset:\s{0,9}(\S.{5,30}?))\s*(?:-->|$|\s[(—–-])/i;

/** A marker in code is an example, and so is one that has a placeholder for its date. */
export async function passedSunsets(context: CheckContext): Promise<Examined> {
  const observations: Observation[] = [];
  const files: string[] = [];
  const visit = (file: TextFile): void => {
    if (!/redirect-sunset:/i.test(file.text)) return;
    for (const line of linesOf(file.text).lines.filter(({ kind }) => kind !== 'fenced')) {
      const text = file.slice(line).replace(/`[^`]*`/g, (code) => ' '.repeat(code.length));
      const [, marker = '', written = ''] = MARKER.exec(text) ?? [];
      const day = leadingDay(written);
      const start = line.start + text.indexOf(marker);
      const span = { start, end: start + marker.length };
      const unclear = written === '' ? [] : unclearDate(written, placeOf(file, span));
      observations.push(...unclear);
      if (day !== undefined || unclear.length > 0) files.push(file.path);
      if (day === undefined || daysSince(day, context.now) <= 0) continue;
      observations.push({
        severity: 'warning',
        ...placeOf(file, span),
        message: `this redirect was to end on ${day}`,
        evidence: [{ text: 'remove it, or set a later date' }],
      });
    }
  };
  const pages = context.snapshot.paths.files.filter(
    (path) => PAGE.test(path) && isWritten(path) && !context.policy.ignoresFile(path),
  );
  return { problems: await readEach(context, pages, visit), observations, files };
}
