import { expect, test } from 'vitest';
import { staleVersion } from '../../../src/claims/checks/stale-version.ts';
import { gradesOf } from '../../support/claims.ts';

const STALE = ['warning 2.3.0 -> 2.5.1 (review)'];
const release = (version: string, text?: string) => ({
  'package.json': JSON.stringify({ scripts: { version: 'stamp' }, name: '@mill/quern', version }),
  ...(text && { 'CLAUDE.md': `${text}\n` }),
});

test.each([
  ['VERSION', 'v@'],
  ['pyproject.toml', '[project]\nversion = "@"'],
  ['src/quern/_version.py', '__version__ = "@"'],
  ['Cargo.toml', '[workspace.package]\nversion = "@"'],
  ['.claude-plugin/plugin.json', '{"version": "@"}'],
  ['gradle.properties', 'version=@'],
  ['pom.xml', '<parent><version>9.0.0</version></parent><version>@</version>'],
  ['lib/quern/version.rb', 'VERSION = "@"'],
  ['CMakeLists.txt', 'project(quern VERSION @)'],
  ['Directory.Build.props', '<Version>@</Version>'],
  ['pubspec.yaml', 'version: @+14'],
  ['mix.exs', '[version: "@"]'],
])('the version in %s', async (path, content) => {
  const history = ['2.3.0', '2.5.1'].map((version) => ({ [path]: `${content.replace('@', version)}\n` }));
  expect(await gradesOf(staleVersion, history.slice(0, 1), 'Current version: 2.3.0')).toEqual([]);
  expect(await gradesOf(staleVersion, history, 'Current version: 2.3.0')).toEqual(STALE);
});

test.each([
  ['**Quern** v2.3.0 grinds logs.', STALE],
  ['- **Versión actual**: `2.3.0`', STALE],
  ['当前版本：2.3.0', STALE],
  ['| Release | v2.3.0 |', STALE],
  ['<!-- QUERN:VERSION:2.3.0 -->', []],
  ['- Stable: `v2.3.0`\n- Candidate: `v2.3.0-rc.1`', []],
  ['The current version is 2.3.0.', STALE],
  ['For agents. Quern is a log grinder (v2.3.0) for servers.', STALE],
  ['```sh\njava -jar target/quern-2.3.0-all.jar\n```', STALE],
  ['Version: 2.3.0 (built as `quern-2.3.0.jar`)', [...STALE, ...STALE]],
  ['Unpack `sieve-2.3.0.zip`.', []],
  ['Quern has sieves (v2.3.0).', []],
  ['Since: 2.3.0', []],
  ['Sieves came with 2.3.0.', []],
  ['Sieves (v2.3.0)', []],
  ['### 2.3.0', []],
  ['Quern 2.3.0 added sieves.', []],
  ['Shipped: 2.3.0\n\nShipped: 2.2.0', []],
  ['Protocol: 1.4.0', []],
])('a first statement: %s', async (text, expected) => {
  expect(await gradesOf(staleVersion, [release('2.3.0'), release('2.5.1')], text)).toEqual(expected);
});

test.each([
  ['was bumped with each release', '- v2.2.0 runs at both mills', '- v2.3.0 runs at both mills', STALE],
  ['is a stamp that was kept up', '<!-- QUERN:VERSION:2.2.0 -->', '<!-- QUERN:VERSION:2.3.0 -->', STALE],
  ['was added to', '- v2.2.0 brought sieves', '- v2.2.0 brought sieves\n- v2.3.0 brought sacks', []],
  ['followed another number', '- v1.9.0 runs at both mills', '- v2.3.0 runs at both mills', []],
  ['named a release that never came', 'Status: sieves (v2.2.0)', 'Status: sacks (v2.4.0)', ['warning 2.4.0 -> 2.5.1']],
  ['is ahead of the manifest', 'Status: sieves (v2.2.0)', 'Status: sacks (v3.0.0)', []],
])('a line that %s', async (_, first, second, expected) => {
  const history = [release('2.2.0', first), release('2.3.0', second), release('2.5.1')];
  expect(await gradesOf(staleVersion, history)).toEqual(expected);
});

test('a development version says nothing against the last release', async () => {
  expect(await gradesOf(staleVersion, [release('2.3.0'), release('2.4.0-dev')], 'Release: 2.3.0')).toEqual([]);
});

test('a prerelease is only suggested in place of a release', async () => {
  const history = [release('2.3.0'), release('2.5.0-beta.1')];
  expect(await gradesOf(staleVersion, history, 'Current version: 2.3.0')).toEqual(['warning 2.3.0 -> 2.5.0-beta.1']);
});
