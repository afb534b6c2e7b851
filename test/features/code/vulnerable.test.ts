import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { isInstalled, statusOf } from '../../support/code.ts';
import { json, repository } from '../../support/project.ts';
import { checkAsync, serve } from '../../support/registry.ts';
import { skipOnWindows } from '../../support/systems.ts';

const ID = 'vulnerable-dependency';
const locking = (version: string) => ({
  'web/package.json': json({ name: 'web', dependencies: { padder: '^1.0.0' } }),
  'web/package-lock.json': json({
    name: 'web',
    lockfileVersion: 3,
    packages: { '': { name: 'web', dependencies: { padder: '^1.0.0' } }, 'node_modules/padder': { version } },
  }),
});
const FINDING = {
  file: 'web/package-lock.json',
  line: 11,
  severity: 'error',
  subject: 'padder',
  message: 'padder 1.0.0 has 1 known vulnerability',
};

describe.skipIf(!isInstalled('osv-scanner'))('with osv-scanner, offline', () => {
  function withDatabase(files, ecosystem = 'npm', change = (advisory: object) => advisory) {
    const advisory = {
      id: 'TEST-0001',
      modified: '2026-01-01T00:00:00Z',
      summary: 'Pads too much',
      database_specific: { severity: 'HIGH' },
      affected: [
        {
          package: { ecosystem, name: ecosystem === 'Maven' ? 'org.mill:padder' : 'padder' },
          ranges: [
            { type: ecosystem === 'npm' ? 'SEMVER' : 'ECOSYSTEM', events: [{ introduced: '0' }, { fixed: '1.0.1' }] },
          ],
        },
      ],
    };
    const database = repository({ 'TEST-0001.json': json(change(advisory)) });
    fs.mkdirSync(database.path(`osv-scanner/${ecosystem}`), { recursive: true });
    database.git('archive', `--output=osv-scanner/${ecosystem}/all.zip`, 'HEAD');
    const project = repository(files);
    project.env.OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY = database.root;
    return project;
  }

  test('an advisory is a finding at its line in the lock file, until the upgrade', () => {
    const project = withDatabase(locking('1.0.0'));
    const evidence = [{ text: 'TEST-0001 (high): "Pads too much"; fixed in 1.0.1' }];
    expect(project.json('check', '--only', ID)).toMatchObject({ exit: 1, findings: [{ ...FINDING, evidence }] });
    project.write(locking('1.0.1'));
    expect([statusOf(project, ID).status, statusOf(project, ID, '--at', 'HEAD').status]).toEqual([
      'passed',
      'findings',
    ]);
  });

  const marked = ({ affected }) => [{ ...affected[0], database_specific: { informational: 'unmaintained' } }];
  test.each([
    ['has the id of malware', () => ({ id: 'MAL-2026-1' }), 'error', 'is malicious'],
    ['has such an alias', () => ({ aliases: ['MAL-2026-1'] }), 'error', 'is malicious'],
    ['is informational', (one) => ({ affected: marked(one) }), 'info', 'has 1 notice, and no known vulnerability'],
    ['is only unrated', () => ({}), 'warning', 'has 1 known vulnerability'],
  ])('an advisory that %s', (_, more, severity, verdict) => {
    const project = withDatabase(locking('1.0.0'), 'npm', (one) => ({ ...one, database_specific: {}, ...more(one) }));
    expect(project.json('check', '--only', ID, '--all')).toMatchObject({
      stderr: '',
      findings: [{ severity, message: `padder 1.0.0 ${verdict}` }],
    });
  });

  const pom = (version: string, more = '') =>
    `<project>${more}<dependencies><dependency>\n<groupId>org.mill</groupId>\n<artifactId>padder</artifactId>\n<version>${version}</version>\n</dependency></dependencies></project>\n`;
  const pylock = (version: string, host = 'files.pythonhosted.org') =>
    `lock-version = "1.0"\n[[packages]]\nname = "padder"\nversion = "${version}"\nwheels = [{ url = "https://${host}/p.whl" }]\n`;
  const gems = (version: string, remote = 'https://rubygems.org/') =>
    `GEM\n  remote: ${remote}\n  specs:\n    padder (${version})\n`;
  const conan = (version: string) => json({ version: '0.5', requires: [`padder/${version}#ab%1`] });
  test.each([
    ['PyPI', 'pylock.toml:3', pylock],
    ['PyPI', 'pylock.dev.toml:3', pylock],
    ['Maven', 'pom.xml:3', pom],
    ['Maven', 'buildscript-gradle.lockfile:1', (version) => `org.mill:padder:${version}=classpath\n`],
    ['ConanCenter', 'conan.lock:4', conan],
    ['RubyGems', 'gems.locked:4', gems],
    ['NuGet', 'packages.config:1', (version) => `<packages><package id="padder" version="${version}"/></packages>`],
    [
      'CRAN',
      'renv.lock:4',
      (Version) => json({ Packages: { padder: { Package: 'padder', Version, Repository: 'CRAN' } } }),
    ],
  ])('an advisory of %s is found in %s, and not beside it in one that is upgraded', (ecosystem, place, lock) => {
    const [name] = place.split(':');
    const project = withDatabase({ [`old/${name}`]: lock('1.0.0'), [`new/${name}`]: lock('1.0.1') }, ecosystem);
    const { exit, findings } = project.json('check', '--only', ID);
    expect([exit, findings.map(({ file, line }) => `${file}:${line}`)]).toEqual([1, [`old/${place}`]]);
  });

  test('a version that a pom.xml leaves open is no finding, and is said to be unchecked', () => {
    const files = {
      'range/pom.xml': pom('[0.5,2.0)'),
      'newest/pom.xml': pom('LATEST'),
      // biome-ignore lint/suspicious/noTemplateCurlyInString: Maven's own syntax
      'property/pom.xml': pom('${pad}', '<properties><pad>[0.5,)</pad></properties>'),
    };
    expect(withDatabase(files, 'Maven').json('check', '--only', ID)).toMatchObject({
      exit: 0,
      findings: [],
      notes: [expect.stringContaining('exact version')],
    });
  });

  const INDEX = 'http://127.0.0.1:1/simple';
  const under = (url: string) => ({
    'pom.xml': `<project><repositories><repository><url>${url}</url></repository></repositories></project>`,
    'till/pom.xml': pom('1.0.0'),
  });
  const uvLock = (registry: string) => ({
    'uv.lock': `version = 1\n[[package]]\nname = "padder"\nversion = "1.0.0"\nsource = { registry = "${registry}" }\n`,
  });
  test.each([
    ['PyPI', uvLock('https://pypi.org/simple'), 'findings'],
    ['PyPI', uvLock(INDEX), 'skipped'],
    ['PyPI', { 'pylock.toml': pylock('1.0.0') }, 'findings'],
    ['PyPI', { 'pylock.toml': pylock('1.0.0', '127.0.0.1:1') }, 'skipped'],
    ['Maven', under('https://repo.maven.apache.org/maven2'), 'findings'],
    ['Maven', under(INDEX), 'skipped'],
    ['RubyGems', { 'gems.locked': gems('1.0.0', INDEX) }, 'skipped'],
    ['ConanCenter', { 'conan.lock': conan('1.0.0@mill/stable') }, 'skipped'],
    ['PyPI', { 'requirements.txt': `--extra-index-url ${INDEX}\npadder==1.0.0\n` }, 'skipped'],
    ['npm', { 'yarn.lock': `padder@1:\n  version "1.0.0"\n  resolved "${INDEX}/padder/-/p.tgz"\n` }, 'skipped'],
  ])('a scanner that is taken to be online gets no private package: %s %j', (ecosystem, files, status) => {
    skipOnWindows('programs that start with #!');
    const project = withDatabase(files, ecosystem);
    expect(statusOf(project, ID).status).toBe('findings');
    const { OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: database, PATH } = project.env;
    const script = `#!/bin/sh\nPATH='${PATH}' OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY='${database}' exec osv-scanner "$@" --offline\n`;
    fs.writeFileSync(join(project.home, 'osv-scanner'), script, { mode: 0o755 });
    Object.assign(project.env, { PATH: project.home + delimiter + PATH, OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: '' });
    expect(statusOf(project, ID).status).toBe(status);
  });

  test("pip's lists are read under any name, and what is not pinned is named", () => {
    const files = {
      'requirements.txt': '-r deps/base.in\nloose\n',
      'deps/base.in': 'padder==1.0.0\n',
      'dev-requirements.txt': '# tools\npadder==0.9\n',
      'product-requirements.txt': 'It must pad well.\npadder==0.8\n',
    };
    const { findings, notes } = withDatabase(files, 'PyPI').json('check', '--only', ID);
    expect([findings.map(({ file, line }) => `${file}:${line}`), notes]).toEqual([
      ['deps/base.in:1', 'dev-requirements.txt:2'],
      [expect.stringContaining('requirements.txt pins no version of loose')],
    ]);
  });

  test.each([
    ['a database is missing', { 'requirements.txt': 'flask==1.0\n' }, 'could not load db'],
    ['a lock file is damaged', { 'web/package-lock.json': '{ oops' }, 'could not extract'],
    ['a pylock.toml is damaged', { 'pylock.toml': '[[packages' }, 'pylock.toml'],
  ])('it fails when %s', (_, files, cause) => {
    expect(statusOf(withDatabase({ ...locking('1.0.1'), ...files }), ID)).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining(cause),
    });
  });
});

describe('with npm audit', () => {
  async function audit(files, listener, networkSeconds = 30, ...flags: string[]) {
    skipOnWindows('programs that start with #!');
    const registry = await serve(listener);
    const project = repository({ ...files, 'harness-gc.json': json({ limits: { networkSeconds } }) });
    const bin = join(project.sandbox, 'bin');
    fs.mkdirSync(bin);
    for (const name of ['node', 'npm', 'git', 'bash', 'sh', 'dirname'])
      fs.symlinkSync(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(), join(bin, name));
    // The repository's own scanner must not count as installed.
    project.write({ 'tools/osv-scanner': '#!/bin/sh\nexit 9\n' });
    fs.chmodSync(project.path('tools/osv-scanner'), 0o755);
    Object.assign(project.env, {
      PATH: [project.path('tools'), bin].join(delimiter),
      npm_config_registry: registry.url,
      npm_config_offline: 'true',
    });
    Object.assign(project.env, { NODE_ENV: 'production', npm_config_omit: 'optional', WORD: 'from-env' });
    project.write({ 'web/.npmrc': `${registry.url.slice('http:'.length)}/:_authToken=\${WORD}\n` });
    return { ...(await checkAsync(project, '--only', ID, ...flags)), requests: registry.requests };
  }
  const answering = (advisories) => (request, response) => {
    const packument = {
      name: 'padder',
      'dist-tags': { latest: '1.0.1' },
      versions: { '1.0.0': { name: 'padder', version: '1.0.0' }, '1.0.1': { name: 'padder', version: '1.0.1' } },
    };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(json(request.method === 'POST' ? advisories : packument));
  };

  test('an advisory is a finding, and none is a pass', async () => {
    const advisory = {
      id: 1,
      url: 'http://127.0.0.1/TEST-0002',
      title: 'Pads too much',
      severity: 'critical',
      vulnerable_versions: '<1.0.1',
    };
    const evidence = [{ text: 'TEST-0002 (critical): "Pads too much"; fixed in 1.0.1' }];
    expect((await audit(locking('1.0.0'), answering({ padder: [advisory] }))).findings).toMatchObject([
      { ...FINDING, evidence },
    ]);
    expect((await audit(locking('1.0.1'), answering({}))).checks[0].status).toBe('passed');
  });

  test.each([
    ['dev', 'package-lock.json'],
    ['optional', 'npm-shrinkwrap.json'],
  ])('malware among the %s dependencies of %s is found, whatever npm is set to omit', async (kind, name) => {
    const manifest = { name: 'web', [`${kind}Dependencies`]: { padder: '^1.0.0' } };
    const packages = { '': manifest, 'node_modules/padder': { version: '1.0.0', [kind]: true } };
    const files = { 'web/package.json': json(manifest), [`web/${name}`]: json({ lockfileVersion: 3, packages }) };
    const advisory = { id: 1, title: 'Malware', severity: 'critical', vulnerable_versions: '*', cwe: ['CWE-506'] };
    expect((await audit(files, answering({ padder: [advisory] }))).findings).toMatchObject([
      { file: `web/${name}`, severity: 'error', message: 'padder 1.0.0 is malicious' },
    ]);
  });

  test('a package of another registry goes unnamed, and what it needs is still audited', async () => {
    const manifest = { name: 'web', dependencies: { '@mill/gears': '1.0.0', cogs: '1.0.0' } };
    const packages = {
      '': manifest,
      'node_modules/@mill/gears': { version: '1.0.0', dependencies: { padder: '1.0.0' } },
      'node_modules/@mill/gears/node_modules/padder': { version: '1.0.0' },
      'node_modules/cogs': { version: '1.0.0', resolved: 'http://127.0.0.1:1/cogs/-/cogs-1.0.0.tgz' },
    };
    const files = {
      '.npmrc': '@mill:registry=http://127.0.0.1:1/\n',
      'web/package.json': json(manifest),
      'web/package-lock.json': json({ lockfileVersion: 3, packages }),
    };
    let sent = '';
    const advisory = { id: 1, title: 'Pads too much', severity: 'high', vulnerable_versions: '<1.0.1' };
    const { findings, notes } = await audit(files, async (request, response) => {
      const body = await buffer(request);
      sent += request.url + (request.headers['content-encoding'] ? gunzipSync(body) : body);
      if (request.url.includes('@')) response.writeHead(404).end('{}');
      else answering({ padder: [advisory] })(request, response);
    });
    expect([findings.map(({ message }) => message), sent.match(/gears|cogs/), sent.includes('padder')]).toEqual([
      [FINDING.message],
      null,
      true,
    ]);
    expect(notes).toEqual([expect.stringContaining('@mill/gears and cogs went unchecked')]);
  });

  test("it gets the project's token, from a variable only with trust", async () => {
    const loginWith = async (...flags: string[]) =>
      (await audit(locking('1.0.1'), answering({}), 30, ...flags)).requests.map(({ authorization }) => authorization);
    expect([await loginWith(), await loginWith('--trust')]).toEqual([[undefined], ['Bearer from-env']]);
  });

  test.each([
    ['refuses', (_, response) => response.writeHead(403).end('{}'), '403'],
    ['stalls', () => undefined, 'timeout'],
  ])('a registry that %s fails the check', async (_, listener, cause) => {
    expect((await audit(locking('1.0.0'), listener, cause === 'timeout' ? 1 : 30)).checks[0]).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining(cause),
    });
  });

  test('a lock file that npm cannot read is not passed', async () => {
    const { checks } = await audit({ ...locking('1.0.1'), 'uv.lock': '' }, answering({}));
    expect(checks[0]).toMatchObject({
      status: 'skipped',
      reason: 'uv.lock can only be checked by osv-scanner, which is not installed',
    });
  });
});
