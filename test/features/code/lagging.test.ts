import { devNull } from 'node:os';
import { expect, test } from 'vitest';
import { json, repository } from '../../support/project.ts';
import { checkAsync, serve } from '../../support/registry.ts';
import { start } from '../../support/rules.ts';

const ONLY = ['--only', 'lagging-dependency'];
const YEARS = { '1.0.0': 2020, '1.5.0': 2021, '2.0.0': 2022, '3.0.0': 2024 };
const day = (year: number) => `${year}-01-01T00:00:00Z`;
const byVersion = (valueFor, entries = Object.entries(YEARS)) =>
  Object.fromEntries(entries.map(([version, year]) => [version, valueFor(day(year))]));
const packument = (entries?) =>
  json({
    'dist-tags': { latest: '3.0.0' },
    versions: byVersion(() => ({}), entries),
    time: byVersion((time) => time, entries),
  });
const pypi = json({ info: { version: '3.0.0' }, releases: byVersion((time) => [{ upload_time_iso_8601: time }]) });
const healthy = ({ url }, response) => response.end(url.startsWith('/pypi/') ? pypi : packument());

async function setUp(files, listener = healthy) {
  const registry = await serve(listener);
  const project = repository(files);
  Object.assign(project.env, {
    npm_config_registry: registry.url,
    PIP_INDEX_URL: `${registry.url}/simple`,
    PIP_CONFIG_FILE: devNull,
  });
  return { project, registry };
}
const needing = (dependencies) => ({ 'package.json': json({ dependencies }) });
const lines = ({ findings }) => findings.map(({ file, line, message }) => `${file}:${line} ${message}`);

test('majors and libyears, from the lock file or else the range', async () => {
  const { project, registry } = await setUp({
    ...needing({
      locked: '^1.0.0',
      '@acme/ranged': '^1.0.0',
      fresh: '^2.0.0',
      own: 'workspace:*',
      forked: 'github:a/b',
    }),
    'package-lock.json': json({ packages: { 'node_modules/locked': { version: '1.0.0' } } }),
    'requirements.txt': Buffer.from(
      '\ufeff# web\r\nOld_Lib[extra]==1.5.0 ; os_name == "nt"\r\nopen>=1.0\r\n-e .\r\n',
      'utf16le',
    ),
    'api/pyproject.toml': '[project]\ndependencies = ["bare"]\n',
    'api/uv.lock': '[[package]]\nname = "bare"\nversion = "1.0.0"\n',
    'harness-gc.json': json({ thresholds: { libyears: 15 } }),
  });
  await checkAsync(project);
  expect(registry.requests).toEqual([]);

  const report = await checkAsync(project, ...ONLY);
  expect(lines(report)).toEqual([
    'api/pyproject.toml:2 bare 1.0.0 is 2 major versions behind 3.0.0',
    'package.json:1 the dependencies are 16.0 libyears behind, and the budget is 15',
    'package.json:3 locked 1.0.0 is 2 major versions behind 3.0.0',
    'package.json:4 @acme/ranged 1.5.0 is 2 major versions behind 3.0.0',
    'requirements.txt:2 old-lib 1.5.0 is 2 major versions behind 3.0.0',
  ]);
  expect(report.result.dependencies.at(-1)).toEqual({
    ecosystem: 'PyPI',
    name: 'open',
    file: 'requirements.txt',
    current: '3.0.0',
    latest: '3.0.0',
    majorsBehind: 0,
    libyears: 0,
  });
});

test('what is current passes, after a busy answer too', async () => {
  let tries = 0;
  const { project } = await setUp(needing({ a: '^2.0.0' }), (request, response) =>
    tries++ === 0 ? response.writeHead(429).end() : healthy(request, response),
  );
  expect((await checkAsync(project, ...ONLY)).checks[0].status).toBe('passed');
});

test('a registry that pages is read to its last page', async () => {
  const entries = Object.entries(YEARS);
  const { project } = await setUp(needing({ a: '^1.0.0' }), ({ url }, response) =>
    url.includes('page=2')
      ? response.end(packument(entries.slice(0, 2)))
      : response.writeHead(200, { link: '</a?page=2>; rel="next"' }).end(packument(entries.slice(2))),
  );
  expect(lines(await checkAsync(project, ...ONLY))).toEqual([
    'package.json:3 a 1.5.0 is 2 major versions behind 3.0.0',
  ]);
});

test.each([
  ['never answers', () => undefined, 'did not answer in 0.5 seconds'],
  ['stalls halfway', (_, response) => response.write('{'), 'did not answer in 0.5 seconds'],
  ['refuses', (_, response) => response.writeHead(403).end(), 'refused with HTTP 403'],
  ['is overloaded', (_, response) => response.writeHead(503).end(), 'answered HTTP 503'],
  ['sends a web page', (_, response) => response.end('<html>'), 'other than JSON'],
  ['sends other JSON', (_, response) => response.end('{}'), 'did not list the releases'],
  ['pages for ever', (_, response) => response.writeHead(200, { link: '</a>; rel=next' }).end('{}'), 'more pages'],
  ['lacks the package', (_, response) => response.writeHead(404).end(), 'does not have it'],
])('a registry that %s fails the check', async (_, listener, cause) => {
  const networkSeconds = cause.includes('0.5 seconds') ? 0.5 : 30;
  const { project } = await setUp(
    { ...needing({ a: '^1.0.0' }), 'harness-gc.json': json({ limits: { networkSeconds } }) },
    listener,
  );
  expect(await checkAsync(project, ...ONLY)).toMatchObject({
    exit: 2,
    checks: [{ status: 'failed', reason: expect.stringContaining(cause) }],
  });
});

test('a registry that is down fails the check', async () => {
  const { project, registry } = await setUp(needing({ a: '^1.0.0' }));
  registry.close();
  expect((await checkAsync(project, ...ONLY)).checks[0]).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('ECONNREFUSED'),
  });
});

test("a token goes to its own registry only, and a project's .npmrc reads variables only with trust", async () => {
  const scoped = await serve(healthy);
  const { project, registry } = await setUp(needing({ a: '^3.0.0', '@acme/b': '^3.0.0' }));
  const keyOf = ({ url }) => `${url.slice('http:'.length)}/:_authToken`;
  project.env.SECRET = 'from-env';
  project.write({
    '../home/.npmrc': `${keyOf(registry)}=mine\n`,
    '.npmrc': `@acme:registry=${scoped.url}\r\n${keyOf(scoped)}=\${SECRET}\r\n`,
  });
  await checkAsync(project, ...ONLY);
  await checkAsync(project, ...ONLY, '--trust');
  expect(registry.requests.map(({ authorization }) => authorization)).toEqual(['Bearer mine', 'Bearer mine']);
  expect(scoped.requests).toEqual([{ url: '/@acme%2Fb' }, { url: '/@acme%2Fb', authorization: 'Bearer from-env' }]);
});

test('a range that no release fits is not passed', async () => {
  const { project } = await setUp(needing({ a: '^2.5.0' }));
  expect((await checkAsync(project, ...ONLY)).checks).toMatchObject([
    { status: 'skipped', reason: 'no final release fits a ^2.5.0' },
  ]);
});

test.each([[['check']], [['fleet', 'check', '.']]])('%j names each host once, on stderr', async (command) => {
  const { project, registry } = await setUp(needing({ a: '^3.0.0', b: '^3.0.0' }));
  const { stderr } = await start(project, [...command, ...ONLY]);
  expect(stderr.match(/^Sending.*/gm)).toEqual([`Sending ${new URL(registry.url).host} the names of dependencies.`]);
});
