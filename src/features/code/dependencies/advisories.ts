import { unique } from '../../../core/collections.ts';
import { entriesOf, listOf, stringsOf, textAt, valueAt } from '../../../formats/data.ts';
import { compareVersions, parseVersion } from '../../../formats/manifests/ranges.ts';

/** The weakness "embedded malicious code", by which GitHub's database marks malware. */
const MALWARE_CWE = 'CWE-506';

export interface Advisory {
  id: string;
  /** A notice, such as that a package is unmaintained, names no flaw. */
  kind: 'malware' | 'vulnerability' | 'notice';
  summary: string;
  /** `critical`, `high`, `moderate` or `low`, where it is rated. */
  rating: string | undefined;
  fixedIn: string | undefined;
}

export interface Vulnerable {
  lockFile: string;
  name: string;
  version: string;
  advisories: Advisory[];
}

/** Undefined when this is no report of osv-scanner. */
export function readOsvReport(report: unknown): Vulnerable[] | undefined {
  const results = valueAt(report, 'results');
  if (results === undefined) return undefined;
  return listOf(results).flatMap((result) =>
    listOf(valueAt(result, 'packages')).flatMap((one) => {
      const [name, version] = [textAt(one, 'package', 'name'), textAt(one, 'package', 'version')];
      const records = listOf(valueAt(one, 'vulnerabilities'));
      // A group is one flaw under the ids of several databases.
      const advisories = listOf(valueAt(one, 'groups')).map((group): Advisory => {
        const ids = stringsOf(valueAt(group, 'ids'));
        const own = records.filter((record) => ids.includes(textAt(record, 'id')));
        const first = (...keys: string[]): string | undefined =>
          own.map((record) => textAt(record, ...keys)).find(Boolean);
        const score = Number(textAt(group, 'max_severity'));
        const rating =
          score >= 9
            ? 'critical'
            : score >= 7
              ? 'high'
              : score >= 4
                ? 'moderate'
                : score > 0
                  ? 'low'
                  : first('database_specific', 'severity')?.toLowerCase();
        const names = [...ids, ...[group, ...own].flatMap((record) => stringsOf(valueAt(record, 'aliases')))];
        const isMalware =
          names.some((id) => id.startsWith('MAL-')) ||
          own.some((record) => stringsOf(valueAt(record, 'database_specific', 'cwe_ids')).includes(MALWARE_CWE));
        return {
          id: ids[0] ?? '',
          kind: isMalware ? 'malware' : rating === undefined && own.some(isInformational) ? 'notice' : 'vulnerability',
          summary: first('summary') ?? first('details') ?? '',
          rating: isMalware ? 'critical' : rating,
          fixedIn: firstFix(own, name, version),
        };
      });
      return advisories.length > 0
        ? { lockFile: textAt(result, 'source', 'path').replaceAll('\\', '/'), name, version, advisories }
        : [];
    }),
  );
}

function isInformational(record: unknown): boolean {
  return [record, ...listOf(valueAt(record, 'affected'))].some((one) =>
    Boolean(valueAt(one, 'database_specific', 'informational')),
  );
}

function firstFix(records: unknown[], name: string, version: string): string | undefined {
  const order = (a: string, b: string): number => compareVersions(parseVersion(a), parseVersion(b));
  return records
    .flatMap((record) => listOf(valueAt(record, 'affected')))
    .filter((affected) => textAt(affected, 'package', 'name').toLowerCase() === name.toLowerCase())
    .flatMap((affected) => listOf(valueAt(affected, 'ranges')).filter((range) => valueAt(range, 'type') !== 'GIT'))
    .flatMap((range) => listOf(valueAt(range, 'events')).flatMap((event) => stringsOf(valueAt(event, 'fixed'))))
    .filter((fixed) => order(fixed, version) > 0)
    .sort(order)[0];
}

/** Undefined when this is no report: npm exits in the same way when the registry refuses. */
export function readNpmAudit(report: unknown, lockFile: string, lock: unknown): Vulnerable[] | undefined {
  if (valueAt(report, 'auditReportVersion') === undefined) return undefined;
  return entriesOf(valueAt(report, 'vulnerabilities')).flatMap(([name, one]) => {
    // A name in `via` is a dependency that has a finding of its own.
    const advisories = listOf(valueAt(one, 'via'))
      .filter((via) => typeof via !== 'string')
      .map(
        (via): Advisory => ({
          id: textAt(via, 'url').split('/').at(-1) || String(valueAt(via, 'source')),
          kind: stringsOf(valueAt(via, 'cwe')).includes(MALWARE_CWE) ? 'malware' : 'vulnerability',
          summary: textAt(via, 'title'),
          rating: textAt(via, 'severity') || undefined,
          fixedIn: /<(\d\S*)$/.exec(textAt(via, 'range'))?.[1],
        }),
      );
    const version = unique(
      stringsOf(valueAt(one, 'nodes')).map((node) => textAt(lock, 'packages', node, 'version')),
    ).join(', ');
    return advisories.length > 0 ? { lockFile, name, version, advisories } : [];
  });
}
