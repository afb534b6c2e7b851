import type { Check, CheckContext, CheckOutcome, Problem } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import type { Network } from '../../../core/network.ts';
import { childOf, nameOf, parentOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { stringsOf, valueAt } from '../../../formats/data.ts';
import { type Advisory, readNpmAudit, readOsvReport, type Vulnerable } from '../dependencies/advisories.ts';
import { lockFilesOf, NPM_LOCK, POM, PYLOCK, pomWithoutRanges, pylockAsList } from '../dependencies/lock-files.ts';
import { npmrcFor } from '../dependencies/npmrc.ts';
import { networkOutcome } from '../dependencies/outcome.ts';
import {
  type PrivatePackages,
  privatePackagesIn,
  STAND_IN,
  withoutInOsv,
  withStandIns,
} from '../dependencies/private-packages.ts';
import { listsWith } from '../dependencies/python-sources.ts';
import { INCLUDE, requirementFilesOf, requirementIn } from '../dependencies/requirement-files.ts';
import { jsonIn, toolFailure } from '../project-tools/usable.ts';

const NO_PACKAGES = 128;
/** The worst first. */
const RANKS = ['malware', 'critical', 'high', 'moderate', 'low', 'notice'];
const MOST_SHOWN = 5;

interface Scan {
  found: Vulnerable[];
  problems: Problem[];
  /** The lock files that no installed program reads. */
  unread: string[];
  /** The packages and whole lock files that were kept from a service, being private. */
  withheld: string[];
}

export const vulnerableDependency: Check = {
  id: 'vulnerable-dependency',
  category: 'dependency',
  summary: 'A locked dependency has a known vulnerability.',
  explanation: `Gives a copy of each lock file to \`osv-scanner\`, or to \`npm audit\` where that is not installed. Both use the network. If \`OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY\` is set, \`osv-scanner\` uses the database there and stays offline.

- **error**: the package is malicious, or an advisory is rated high or critical.
- **warning**: any other vulnerability.
- **info**: a notice that names no vulnerability, such as that the package is unmaintained.

A scanner that cannot reach its data fails the check. There is no fix.`,
  needs: [],

  async find(context) {
    return networkOutcome(context, vulnerableDependencies);
  },
};

async function vulnerableDependencies(context: CheckContext, network: Network): Promise<CheckOutcome> {
  const { policy } = context;
  const reader = new Reader(context);
  const lists = await requirementFilesOf(context);
  const locks = [...lockFilesOf(context), ...lists]
    .filter((path) => !policy.ignoresFile(path, 'vulnerable-dependency'))
    .filter(scopeTest(context))
    .sort();
  if (locks.length === 0) return { observations: [], files: [], skipped: 'no lock file' };

  const { found, problems, unread, withheld } = network.isOsvOnline
    ? await withOsvOnline(context, reader, network, locks, lists)
    : ((await withOsv(reader, network, locks, lists)) ?? (await withNpm(reader, network, locks)));
  const observations = await Promise.all(found.map((one) => describe(reader, one)));
  const gaps = [
    unread.length > 0 && `${listed(unread)} can only be checked by osv-scanner, which is not installed`,
    withheld.length > 0 &&
      `${listed(withheld)} went unchecked, so that no name from a private registry is sent elsewhere; osv-scanner checks all with a database in OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY`,
  ];
  const gap = gaps.filter(Boolean).join('; ') || undefined;
  const loose = await unpinnedIn(
    reader,
    lists.filter((path) => locks.includes(path) && !unread.includes(path)),
  );
  const files = locks.filter((path) => !unread.includes(path) && !withheld.includes(path));
  if (files.some((path) => POM.test(path)))
    loose.push('Of a pom.xml, only the direct dependencies whose exact version the project states were checked.');
  return {
    observations,
    files,
    problems: [...reader.problems, ...problems],
    skipped: observations.length === 0 ? gap : undefined,
    notes: [...(gap && observations.length > 0 ? [`${gap}.`] : []), ...loose],
  };
}

async function unpinnedIn(reader: Reader, lists: string[]): Promise<string[]> {
  const notes = lists.map(async (path) => {
    const names = ((await reader.text(path))?.text.split('\n') ?? []).flatMap((line) => {
      const asked = requirementIn(line);
      return asked && !asked.range.startsWith('==') ? asked.written : [];
    });
    return names.length > 0
      ? `${path} pins no version of ${listed(names)}, so what you have installed was not checked.`
      : [];
  });
  return (await Promise.all(notes)).flat();
}

/** As UTF-8, which is all that the scanners read. */
async function copiesOf(
  reader: Reader,
  paths: string[],
  nameFor = (path: string): string => path,
): Promise<Map<string, Uint8Array>> {
  const files = await Promise.all(paths.map((path) => reader.text(path)));
  return new Map(paths.flatMap((path, at) => (files[at] ? [[nameFor(path), Buffer.from(files[at].text)]] : [])));
}

/** Where any package may be private, only npm's own registry is asked. */
async function withOsvOnline(
  context: CheckContext,
  reader: Reader,
  network: Network,
  locks: string[],
  lists: string[],
): Promise<Scan> {
  const origins = new Map<string, PrivatePackages>();
  for (const lock of locks) {
    const texts = lists.includes(lock) ? await listsWith(context, reader, lock) : undefined;
    origins.set(lock, await privatePackagesIn(reader, network, lock, texts));
  }
  const open = locks.filter((lock) => origins.get(lock)?.general === undefined);
  const names = unique(open.flatMap((lock) => [...(origins.get(lock)?.hosts.keys() ?? [])]));
  const osv = open.length > 0 ? await withOsv(reader, network, open, lists, names) : undefined;
  const npm = await withNpm(
    reader,
    network,
    locks.filter((lock) => !open.includes(lock)),
  );
  return {
    found: [...(osv?.found ?? []), ...npm.found],
    problems: [...(osv?.problems ?? []), ...npm.problems],
    unread: [],
    withheld: unique([...npm.unread, ...names, ...npm.withheld]),
  };
}

async function withOsv(
  reader: Reader,
  network: Network,
  locks: string[],
  lists: string[],
  withheld: string[] = [],
): Promise<Scan | undefined> {
  const settings = unique(locks.map((path) => childOf(parentOf(path), 'osv-scanner.toml')));
  const files = await copiesOf(reader, [...locks, ...settings]);
  for (const path of withheld.length > 0 ? settings : [])
    files.set(path, Buffer.from(await withoutInOsv(await reader.data(path), withheld)));
  for (const [path, bytes] of files) {
    const text = (): string => Buffer.from(bytes).toString();
    // Each list is scanned by itself, so that a finding names the file that has the line.
    if (lists.includes(path)) files.set(path, Buffer.from(text().replace(INCLUDE, '')));
    else if (PYLOCK.test(path)) files.set(path, Buffer.from(pylockAsList(await reader.data(path))));
    else if (POM.test(path)) files.set(path, Buffer.from(pomWithoutRanges(text())));
  }
  const output = await network.osvScan(
    files,
    locks
      .filter((path) => files.has(path))
      .map((path) => ({ path, readAs: lists.includes(path) || PYLOCK.test(path) ? 'requirements.txt' : '' })),
  );
  if (!output) return undefined;
  const found = output.status === NO_PACKAGES ? [] : readOsvReport(jsonIn(output));
  // Without one of its databases it still ends as if all were well.
  const isWhole =
    found && [0, 1, NO_PACKAGES].includes(output.status) && !/could not (?:load|extract)/.test(output.stderr);
  const { message, hint } = toolFailure(
    'osv-scanner',
    output,
    'Check the network, or the folder that OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY names.',
  );
  return {
    found: found ?? [],
    problems: isWhole ? [] : [{ file: locks[0] ?? '', message, hint }],
    unread: [],
    withheld,
  };
}

async function withNpm(reader: Reader, network: Network, locks: string[]): Promise<Scan> {
  const scan: Scan = { found: [], problems: [], unread: [], withheld: [] };
  for (const lock of locks) {
    // npm 12 reads no `npm-shrinkwrap.json`, which has the same format.
    const files = NPM_LOCK.test(lock)
      ? await copiesOf(reader, [lock, childOf(parentOf(lock), 'package.json')], (path) =>
          path === lock ? 'package-lock.json' : nameOf(path),
        )
      : undefined;
    const origins = files && (await privatePackagesIn(reader, network, lock));
    const names = [...(origins?.hosts ?? [])].flatMap(([name, host]) => (host === origins?.general ? [] : name));
    for (const [path, bytes] of files ?? [])
      files?.set(path, Buffer.from(withStandIns(Buffer.from(bytes).toString(), names)));
    const output = files && (await network.npmAudit(files, await npmrcFor(reader, lock)));
    if (!output) {
      scan.unread.push(lock);
      continue;
    }
    scan.withheld.push(...names);
    const report = jsonIn(output);
    const found = readNpmAudit(
      report,
      lock,
      JSON.parse(withStandIns(JSON.stringify((await reader.data(lock)) ?? {}), names)),
    )?.filter(({ name }) => !name.startsWith(STAND_IN));
    const [said = output.stderr] = stringsOf([valueAt(report, 'message'), valueAt(report, 'error', 'summary')]).filter(
      Boolean,
    );
    const { message, hint } = toolFailure(
      'npm audit',
      { ...output, stdout: '', stderr: said },
      'Check that the registry answers audits, or install osv-scanner.',
    );
    if (found) scan.found.push(...found);
    else scan.problems.push({ file: lock, message, hint });
  }
  return scan;
}

/** What has no rating that we know counts as moderate. */
function rankOf({ kind, rating = '' }: Advisory): number {
  return RANKS.indexOf([kind, rating].find((word) => RANKS.includes(word)) ?? 'moderate');
}

async function describe(reader: Reader, { lockFile, name, version, advisories }: Vulnerable): Promise<Observation> {
  const sorted = advisories.toSorted((a, b) => rankOf(a) - rankOf(b));
  const flaws = sorted.filter(({ kind }) => kind !== 'notice');
  const [worst] = flaws;
  const verdict =
    worst?.kind === 'malware'
      ? 'is malicious'
      : worst
        ? `has ${amount(flaws.length, 'known vulnerability', 'known vulnerabilities')}`
        : `has ${amount(sorted.length, 'notice')}, and no known vulnerability`;
  const file = await reader.text(lockFile);
  // A pom.xml has the group and the artifact apart.
  const written = POM.test(lockFile) ? name.slice(name.indexOf(':') + 1) : name;
  const [word, number] = [written, version.split(',')[0] ?? ''].map(literal);
  const named = `(?<![\\w.@-])${word}(?![\\w.-]|/\\D)`;
  const start = [`${named}(?=[^\\n]{0,200}\\n?[^\\n]{0,40}version\\W+${number}|\\W{1,4}v?${number})`, named]
    .map((pattern) => file?.text.search(new RegExp(pattern, 'i')) ?? -1)
    .find((at) => at >= 0);
  return {
    severity: !worst ? 'info' : rankOf(worst) <= RANKS.indexOf('high') ? 'error' : 'warning',
    ...(file && start !== undefined
      ? placeOf(file, { start, end: start + written.length })
      : { ...wholeFile(lockFile), subject: name }),
    message: `${name} ${version} ${verdict}`,
    evidence: [
      ...sorted.slice(0, MOST_SHOWN).map(({ id, rating, summary, fixedIn }) => ({
        text: `${id}${rating ? ` (${rating})` : ''}: ${quoted(summary)}${fixedIn ? `; fixed in ${fixedIn}` : ''}`,
      })),
      ...(sorted.length > MOST_SHOWN ? [{ text: `also ${listed(sorted.slice(MOST_SHOWN).map(({ id }) => id))}` }] : []),
    ],
  };
}
