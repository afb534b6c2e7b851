import { expect, test } from 'vitest';
import { staleVersion } from '../../../src/claims/checks/stale-version.ts';
import { gradesOf } from '../../support/claims.ts';
import { json, repository } from '../../support/project.ts';

const pkg = (fields) => ({ 'package.json': json(fields) });
const react = (version: string) => pkg({ dependencies: { react: version } });
const composer = (require) => ({ 'composer.json': json({ require }) });

// biome-ignore format: it is a table
test.each([
  ['- **Frontend**: React 18 with hooks', 'package.json', '{"dependencies": {"react": "^@"}}', '18.2.0', '19.0.0', 'error 18 -> 19'],
  ['- Python >= 3.9', 'pyproject.toml', '[project]\nrequires-python = ">=@"', '3.9', '3.12', 'error 3.9 -> 3.12'],
  ['- Django 4.2', 'pyproject.toml', '[project]\ndependencies = ["django~=@"]', '4.2.0', '5.1.0', 'error 4.2 -> 5.1'],
  ['- Go 1.21+', 'go.mod', 'module shop\n\ngo @', '1.21', '1.24.0', 'error 1.21 -> 1.24'],
  ['Built with toolchain go1.22.3.', 'go.mod', 'go 1.22\n\ntoolchain go@', '1.22.3', '1.22.9', 'warning 1.22.3 -> 1.22.9'],
  ['- Rust 1.70 or later', 'Cargo.toml', '[package]\nrust-version = "@"', '1.70', '1.85', 'error 1.70 -> 1.85'],
  ['- `axum` 0.6', 'Cargo.toml', '[dependencies]\naxum = { version = "@" }', '0.6', '0.8', 'error 0.6 -> 0.8'],
  ['- PHP 8.0', 'composer.json', '{"require": {"php": "~@"}}', '8.0', '8.2', 'error 8.0 -> 8.2'],
  ['Wir nutzen Symfony 6 im Backend.', 'composer.json', '{"require": {"symfony/console": "^@"}}', '6.4', '7.1', 'warning 6 -> 7'],
  ['Needs CMake 3.20+.', 'CMakeLists.txt', 'cmake_minimum_required(VERSION @...4.0)', '3.20', '3.25', 'warning 3.20 -> 3.25'],
  ['- Rails 7.1', 'Gemfile', 'gem "rails", "~> @"', '7.1.3', '8.0.1', 'error 7.1 -> 8.0'],
  ['- Ruby 3.0+', 'shop.gemspec', 's.required_ruby_version = ">= @"', '3.0', '3.2', 'error 3.0 -> 3.2'],
  ['- Java 1.8', 'pom.xml', '<properties><java.version>@</java.version></properties>', '1.8', '21', 'error 1.8 -> 21'],
  ['- Python 3.11', '.python-version', '3.13\n@\n', '3.11', '3.12', 'warning 3.11 -> 3.13'],
  ['- Java 17', 'pom.xml', '<properties><java.version>@</java.version></properties>', '17', '21', 'error 17 -> 21'],
  ['- Spring Boot 2.7', 'pom.xml', '<parent><artifactId>spring-boot-starter-parent</artifactId><version>@</version></parent>', '2.7.4', '3.3.0', 'warning 2.7 -> 3.3'],
  ['- Spring Boot 2.7', 'build.gradle.kts', 'id("org.springframework.boot") version "@"', '2.7.4', '3.3.0', 'error 2.7 -> 3.3'],
  ['- Okio 2.7', 'build.gradle.kts', 'val io = "@"\napi("com.squareup.okio:okio:$io")', '2.7.4', '3.3.0', 'warning 2.7 -> 3.3'],
  ['Requires JDK 17.', 'build.gradle.kts', 'kotlin { jvmToolchain(@) }', '17', '21', 'error 17 -> 21'],
  ['- Gradle 8.5', 'gradle/wrapper/gradle-wrapper.properties', 'distributionUrl=dist/gradle-@-bin.zip', '8.5', '9.1', 'warning 8.5 -> 9.1'],
  ['- Kotlin 1.9', 'gradle/libs.versions.toml', '[versions]\nkotlin = "@"', '1.9.22', '2.1.0', 'error 1.9 -> 2.1'],
  ['- .NET 8', 'src/Shop/Shop.csproj', '<TargetFramework>net@</TargetFramework>', '8.0', '10.0', 'warning 8 -> 10'],
  ['- .NET 8', 'global.json', '{"sdk": {"version": "@"}}', '8.0.100', '9.0.200', 'warning 8 -> 9'],
  ['- Serilog 3', 'Directory.Packages.props', '<PackageVersion Include="Serilog" Version="@" />', '3.1.1', '4.2.0', 'error 3 -> 4'],
  ['- Swift 5.9+', 'Package.swift', '// swift-tools-version: @', '5.9', '6.0', 'error 5.9 -> 6.0'],
  ['- Dart 2.19+', 'pubspec.yaml', 'environment:\n  sdk: ">=@ <4.0.0"', '2.19.0', '3.4.0', 'error 2.19 -> 3.4'],
  ['- Elixir 1.14+', 'mix.exs', '[elixir: "~> @"]', '1.14', '1.17', 'error 1.14 -> 1.17'],
  ['- Zig 0.13', 'build.zig.zon', '.{ .minimum_zig_version = "@" }', '0.13.0', '0.15.1', 'error 0.13 -> 0.15'],
  ['- Terraform 1.5+', 'versions.tf', 'required_version = ">= @"', '1.5', '1.9', 'warning 1.5 -> 1.9'],
  ['- PostgreSQL 15', 'compose.yaml', 'services:\n  db:\n    image: postgres:@-alpine', '15', '17', 'warning 15 -> 17'],
  ['- Node 20', 'Dockerfile', 'FROM node:@-slim', '20', '24', 'warning 20 -> 24'],
])('%s, against %s', async (text, path, content, old, now, finding) => {
  const [start, bumped] = [old, now].map((version) => ({ [path]: `${content.replace('@', version)}\n` }));
  expect(await gradesOf(staleVersion, [start], text)).toEqual([]);
  expect(await gradesOf(staleVersion, [start, bumped], text)).toEqual([`${finding} (review)`]);
});

const node = (least: number, folder = '') => ({ [`${folder}package.json`]: json({ engines: { node: `>=${least}` } }) });
const BUMP = [react('^18.2.0'), react('^19.0.0')];
const shop = (range: string) => composer({ 'shopware/core': range, 'shopware/testing': '^1.0' });

test.each([
  ['never held', 'We use React 17.', BUMP, ['warning 17 -> 19 (review)']],
  ['never held, within a sentence', 'The shop embeds a chat widget that uses React 17.', BUMP, ['info 17 -> 19']],
  ['another release needs', 'Formik 2 needs React 18.', BUMP, ['info 18 -> 19']],
  ['today’s stands beside it', 'The floor is `>=22`. CI runs Node 18 too.', [node(18), node(22)], ['info 18 -> 22']],
  ['never held, but in a package', 'Requires Node 18+.', [{ ...node(22), ...node(18, 'cli/') }], ['info 18 -> 22']],
  [
    'a named package has kept',
    '- The tool in `cli/` requires Node 18+',
    [{ ...node(18), ...node(18, 'cli/') }, node(22)],
    ['info 18 -> 22'],
  ],
  [
    'an unnamed package has kept',
    '- Node 18+',
    [{ ...node(18), ...node(18, 'cli/') }, node(22)],
    ['error 18 -> 22 (review)'],
  ],
  ['was edited since', '- React 18', [...BUMP, { 'CLAUDE.md': '- UI: React 18\n' }], ['warning 18 -> 19 (review)']],
  ['differs in its patch', '- React 18.2.0', [react('18.2.0'), react('18.2.1')], ['info 18.2.0 -> 18.2.1']],
  ['is a true minimum', 'We use React 18+.', BUMP, []],
  ['is a point in time', 'Streaming came in React 18.', BUMP, []],
  ['is the subject of its sentence', 'React 18 batches updates.', BUMP, []],
  [
    'opens a sentence, and is in the stack',
    'React 18 shop for tea.\n\n- React 18',
    BUMP,
    ['warning 18 -> 19 (review)', 'error 18 -> 19 (review)'],
  ],
  ['opens a sentence, and is nowhere else', 'React 18 can batch updates.', BUMP, []],
  [
    'is copied from the manifest',
    '```json\n"react": "^18.2.0"\n```',
    [react('^18.2.0'), react('^19.0.0')],
    ['warning ^18.2.0 -> ^19.0.0'],
  ],
  [
    'is copied, and a little behind',
    '```json\n"react": "^18.2.0"\n```',
    [react('^18.2.0'), react('^18.3.0')],
    ['info ^18.2.0 -> ^18.3.0'],
  ],
  ['is copied, and current', '```json\n"react": "^18.2.0"\n```', [react('^18.2.0')], []],
  ['is in a sample that was no copy', '```json\n"react": "^18.0.0"\n```', [react('^18.2.0'), react('^19.0.0')], []],
  ['belongs to an upgrade', 'The upgrade gave us React 18.', BUMP, []],
  ['is an argument', 'Run `npm install react@18`.', BUMP, []],
  ['dates a feature', 'Prefer `toSorted` (Node 20+).', [pkg({ engines: { node: '>=22' } })], []],
  ['lies above the minimum', 'Requires Node 24+.', [pkg({ engines: { node: '>=22' } })], []],
  ['is a standard', 'Ids are UUID v7.', [pkg({ dependencies: { uuid: '^1.0.0' } })], ['info 7 -> 1']],
  [
    'another package of the workspace has',
    'The site uses React 18.',
    [...BUMP, { 'site/package.json': json({ dependencies: { react: '~18.3.0' } }) }],
    [],
  ],
  [
    'is listed, and was dropped',
    'Keep Shopware v5.7+ and v6.4+.',
    [shop('^5.7 || ^6.4'), shop('^6.4 || ^7.0')],
    ['warning 5.7'],
  ],
  ['is listed, and still allowed', 'Keep Shopware v5.7+ and v6.4+.', [shop('^5.7 || ^6.4')], []],
  ['has a derived name, and never held', '- Shopware 4', [shop('^6.4')], []],
  ['no image ever had', '- Redis 6', [{ 'compose.yml': 'services:\n  a:\n    image: redis:7\n' }], []],
  ['a toolchain file contradicts', '- Node 18', [{ '.nvmrc': 'v22.3.0\n' }], ['warning 18 -> 22 (review)']],
  [
    'a lock file contradicts',
    '- pydantic 1.10',
    [
      {
        'pyproject.toml': '[project]\ndependencies = ["pydantic>=1.8"]\n',
        'uv.lock': '[[package]]\nname = "pydantic"\nversion = "2.9.1"\n',
      },
    ],
    ['warning 1.10 -> 2.9 (review)'],
  ],
])('a version that %s', async (_, text, history, expected) => {
  expect(await gradesOf(staleVersion, history, text)).toEqual(expected);
});

test('minimums that share a line, or follow a label, are mended in place', () => {
  const project = repository({
    'CLAUDE.md': '- Node.js 18+ and pnpm v9.1+\r\n- **Node.js**: `>=18`\r\n',
    ...pkg({ engines: { node: '>=22' }, packageManager: 'pnpm@11.2.0' }),
  });
  const { findings } = project.json('check', '--only', 'stale-version');
  project.run('fix', ...findings.flatMap(({ id }) => ['--finding', id]), '--execute');
  expect(project.read('CLAUDE.md')).toBe('- Node.js 22+ and pnpm v11.2+\r\n- **Node.js**: `>=22`\r\n');
});

test.each([
  ['package.json', 'warning 18 -> 19 (review)'],
  ['demo/package.json', 'info 18 -> 19'],
])('a version that %s never had is %s', async (manifest, finding) => {
  const files = { [manifest]: json({ dependencies: { react: '^19.0.0' } }) };
  expect(await gradesOf(staleVersion, [files], '- React 18')).toEqual([finding]);
});
