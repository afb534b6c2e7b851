// The packages of a lock file that come from a private registry. Their names must reach no other service.

import { unique } from '../../../core/collections.ts';
import type { Network } from '../../../core/network.ts';
import { childOf, foldersUpFrom, parentOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import type { Reader } from '../../../documents/reader.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import { POM, PYLOCK } from './lock-files.ts';
import { npmrcFor } from './npmrc.ts';
import { pipIndexes } from './python-sources.ts';

const PUBLIC_HOST =
  /^(?:registry\.(?:npmjs\.org|npmjs\.com|yarnpkg\.com|npmmirror\.com)|npm\.jsr\.io|pypi\.(?:python\.)?org|files\.pythonhosted\.org|download\.pytorch\.org|rubygems\.org|repo1?\.maven\.(?:apache\.)?org|(?:[\w.]+\.)?sonatype\.(?:org|com)|repository\.apache\.org|maven\.google\.com|repo\.spring\.io)$/;
const JAVASCRIPT_LOCK = /(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(?:yarn|bun)\.lock)$/;
const TARBALL = /(https?:\/\/[^\s"',]*?)\/((?:@[\w.-]+(?:\/|%2[Ff]))?[\w.-]+)\/-\//g;
const SCOPED = /@[\w.-]+\/[\w.-]+/g;
const GEMS = /^GEM\r?\n {2}remote: (\S+)((?:\r?\n .*)*)/gm;
const MAVEN_REPOSITORY = /<(?:repository|snapshotRepository)>[\s\S]{0,2000}?<url>\s*([^<\s]+)/g;
export const STAND_IN = '@private-package/';

export interface PrivatePackages {
  /** The host of each one's registry. */
  hosts: Map<string, string>;
  /** A private registry that any of the packages may come from. */
  general?: string | undefined;
}

/** `listTexts` is given for one of pip's lists. */
export async function privatePackagesIn(
  reader: Reader,
  network: Network,
  lock: string,
  listTexts?: string[],
): Promise<PrivatePackages> {
  const text = (await reader.text(lock))?.text ?? '';
  if (listTexts) {
    const indexes = [...listTexts.map(pipIndexes), await network.ownPythonIndexes()];
    return privateOf(
      [],
      indexes.flatMap(({ main, extra }) => [...main, ...extra]).map(({ url }) => url),
    );
  }
  if (JAVASCRIPT_LOCK.test(lock)) {
    const registryOf = network.npmRegistries(await npmrcFor(reader, lock));
    const scoped = unique(text.match(SCOPED) ?? []).map((name): Origin => [name, registryOf(name)]);
    const fetched = [...text.matchAll(TARBALL)].map(
      ([, url = '', name = '']): Origin => [name.replace(/%2f/i, '/'), url],
    );
    return privateOf([...scoped, ...fetched], [registryOf('')]);
  }
  if (/(?:Gemfile\.lock|gems\.locked)$/.test(lock)) {
    const gemsOf = ([, url = '', specs = '']: string[]): Origin[] =>
      (specs.match(/(?<=^ {4})\S+/gm) ?? []).map((name) => [name, url]);
    return privateOf([...text.matchAll(GEMS)].flatMap(gemsOf));
  }
  if (lock.endsWith('Pipfile.lock')) {
    return privateOf([], text.match(/(?<="url": ")[^"]+/g) ?? []);
  }
  if (PYLOCK.test(lock)) return privateOf(originsInPylock(await reader.data(lock)));
  if (POM.test(lock)) {
    // A module has the repositories of its parents.
    const poms = await Promise.all(foldersUpFrom(parentOf(lock)).map((one) => reader.text(childOf(one, 'pom.xml'))));
    return privateOf(
      [],
      poms.flatMap((pom) => [...(pom?.text ?? '').matchAll(MAVEN_REPOSITORY)].map(([, url = '']) => url)),
    );
  }
  // Conan's public packages have no user and channel.
  if (lock.endsWith('conan.lock'))
    return privateOf((text.match(/(?<=")[\w.+-]+(?=\/[^"@#]+@)/g) ?? []).map((name) => [name, '']));
  return privateOf(/(?:uv|poetry|Cargo)\.lock$/.test(lock) ? await originsInToml(text) : []);
}

/** A package's name, and the address of its registry. */
type Origin = [string, string];

function originsInPylock(lock: unknown): Origin[] {
  return listOf(valueAt(lock, 'packages')).flatMap((one) => {
    const files = [valueAt(one, 'sdist'), ...listOf(valueAt(one, 'wheels'))].filter(Boolean);
    const urls = textAt(one, 'index') ? [textAt(one, 'index')] : files.map((file) => textAt(file, 'url'));
    return urls.map((url): Origin => [textAt(one, 'name'), url]);
  });
}

async function originsInToml(text: string): Promise<Origin[]> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return listOf(parse(text).package).flatMap((one): Origin[] => {
      const cargo = /^(?:registry|sparse)\+(?!.*(?:crates\.io-index|index\.crates\.io\/?)$)(.*)/.exec(
        textAt(one, 'source'),
      );
      const poetry = textAt(one, 'source', 'type') === 'legacy' && textAt(one, 'source', 'url');
      const url = cargo?.[1] || poetry || textAt(one, 'source', 'registry');
      return url ? [[textAt(one, 'name'), url]] : [];
    });
  } catch (error) {
    // The scanner names a damaged lock file, and sends nothing of it.
    if (error instanceof TomlError) return [];
    throw error;
  }
}

function privateOf(origins: Origin[], general: string[] = []): PrivatePackages {
  const hostOf = (url: string): string => (URL.canParse(url) && new URL(url).host) || 'a registry of your own';
  const isPrivate = (host: string): boolean => !PUBLIC_HOST.test(host);
  return {
    hosts: new Map(origins.map(([name, url]): Origin => [name, hostOf(url)]).filter(([, host]) => isPrivate(host))),
    general: general.map(hostOf).find(isPrivate),
  };
}

/** npm's files under other names for these packages, so that what they depend on is still audited. */
export function withStandIns(text: string, names: string[]): string {
  if (names.length === 0) return text;
  const pattern = new RegExp(`(?<="|node_modules/|"npm:)(?:${names.map(literal).join('|')})(?=["/@])`, 'g');
  return text.replace(pattern, (name) => STAND_IN + names.indexOf(name));
}

/** The user's `osv-scanner.toml`, with rules that drop these packages before anything is sent. The first that fits wins. */
export async function withoutInOsv(settings: unknown, names: string[]): Promise<string> {
  const { stringify } = await import('smol-toml');
  const PackageOverrides = [
    ...names.map((name) => ({ name, ignore: true })),
    ...listOf(valueAt(settings, 'PackageOverrides')),
  ];
  return stringify(Object.assign({}, settings, { PackageOverrides }));
}
