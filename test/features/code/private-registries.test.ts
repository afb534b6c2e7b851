import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { json, Project } from '../../support/project.ts';
import { checkAsync, serve } from '../../support/registry.ts';
import { skipOnWindows } from '../../support/systems.ts';

const RELEASES = json({
  'dist-tags': { latest: '1.0.0' },
  versions: { '1.0.0': {} },
  info: { version: '1.0.0' },
  releases: { '1.0.0': [] },
});
const answering = (_, response) => response.end(RELEASES);
const NPM = { 'package.json': json({ dependencies: { '@acme/inner': '*' } }) };
const PIP = { 'requirements.txt': 'inner\n' };
const UV = '[project]\ndependencies = ["inner"]\n';
const POETRY = '[[tool.poetry.source]]\nname = "own"\nurl = "OWN/simple"\n';

/** `OWN` stands for the private registry. Another server stands in for the public ones. A key with `$` is a variable. */
async function check(settings: Record<string, string>, listener = answering, ...flags: string[]) {
  skipOnWindows('the places of settings on Linux and macOS');
  const [own, open] = [await serve(listener), await serve(answering)];
  const project = new Project({ '../npm/bin/npm': '', '../npm/npmrc': 'prefix=~/global\n' });
  fs.chmodSync(project.path('../npm/bin/npm'), 0o755);
  Object.assign(project.env, {
    PATH: join(project.sandbox, 'npm/bin') + delimiter + project.env.PATH,
    npm_config_registry: open.url,
    PIP_INDEX_URL: `${open.url}/simple`,
  });
  for (const [key, template] of Object.entries(settings)) {
    const text = template.replaceAll('OWN', own.url).replaceAll('HOST', new URL(own.url).host);
    if (key.startsWith('$')) project.env[key.slice(1)] = text;
    else project.write({ [key]: text });
  }
  const [{ status, reason }] = (await checkAsync(project, '--only', 'lagging-dependency', ...flags)).checks;
  return { status, reason, own: own.requests, open: open.requests };
}

test.each<[string, Record<string, string>]>([
  ["npm's global file", { ...NPM, '../home/global/etc/npmrc': '@acme:registry=OWN\n' }],
  ['Yarn', { ...NPM, '.yarnrc.yml': 'npmScopes:\n  acme:\n    npmRegistryServer: OWN\n' }],
  ['Yarn 1', { ...NPM, '.yarnrc': '"@acme:registry" "OWN"\r\n' }],
  ['pnpm', { ...NPM, 'pnpm-workspace.yaml': 'registries:\n  "@acme": OWN\n' }],
  ['Bun', { ...NPM, 'bunfig.toml': '[install.scopes]\nacme = { url = "OWN" }\n' }],
  ['UV_INDEX', { ...PIP, $UV_INDEX: 'own=OWN/simple' }],
  ["the user's uv.toml", { ...PIP, '../home/.config/uv/uv.toml': '\ufeff[[index]]\nurl = "OWN/simple"\n' }],
  ['pip.conf', { ...PIP, '../home/.pip/pip.conf': '[global]\r\nextra-index-url =\r\n  OWN/simple\r\n' }],
  ['a list that includes it', { 'requirements.txt': '-i OWN/simple\n-r base.in\n', 'base.in': 'inner\n' }],
  [
    'the root of a uv workspace',
    { 'api/pyproject.toml': UV, 'pyproject.toml': '[[tool.uv.index]]\nurl = "OWN/simple"\ndefault = true\n' },
  ],
  ['Poetry', { 'pyproject.toml': UV + POETRY }],
  [
    'an explicit source of Poetry',
    {
      'pyproject.toml': `${POETRY}priority = "explicit"\n[tool.poetry.dependencies]\ninner = { version = "*", source = "own" }`,
    },
  ],
  ['PDM', { 'pyproject.toml': UV + POETRY.replace('poetry', 'pdm') }],
])('a private registry in %s is asked, and the public one is not', async (_, settings) => {
  const { status, own, open } = await check(settings);
  expect([status, own.length, open]).toEqual(['passed', 1, []]);
});

test.each([
  ['lacks the package', 404, 404, 'passed', 1],
  ['has it, and no JSON API', 404, 200, 'skipped', 0],
  ['wants a login', 401, 401, 'skipped', 0],
])('an extra index that %s', async (_, ofJson, ofPage, status, asked) => {
  const listener = ({ url }, response) => response.writeHead(url.endsWith('/json') ? ofJson : ofPage).end('<html>');
  const result = await check({ 'requirements.txt': '--extra-index-url OWN/simple\ninner\n' }, listener);
  expect([result.status, result.open.length]).toEqual([status, asked]);
});

test.each([
  ['no index', { 'requirements.txt': '--no-index\ninner\n' }, 'skipped'],
  ['settings that cannot be read', { ...PIP, 'uv.toml': '[[index' }, 'failed'],
])('with %s, no name leaves', async (_, settings, status) => {
  expect(await check(settings)).toMatchObject({ status, own: [], open: [] });
});

test.each([
  [{ 'requirements.txt': `-i http://me:\${WORD}@HOST/simple\ninner\n`, $WORD: 'word' }],
  [
    {
      'pyproject.toml': `${UV}[[tool.uv.index]]\nname = "our-own"\nurl = "OWN/simple"\n`,
      $UV_INDEX_OUR_OWN_USERNAME: 'me',
      $UV_INDEX_OUR_OWN_PASSWORD: 'word',
    },
  ],
])("a project's index gets a login from the environment only with trust", async (settings) => {
  const untrusted = await check(settings);
  expect([untrusted.own.filter(({ authorization }) => authorization), untrusted.open]).toEqual([[], []]);
  expect((await check(settings, answering, '--trust')).own).toMatchObject([
    { authorization: `Basic ${btoa('me:word')}` },
  ]);
});

test.each([
  ['100%sure', '100%sure'],
  ['a%40b%', 'a@b%'],
])('the password %s in the address of an index is sent as %s', async (written, sent) => {
  const { own } = await check({ 'requirements.txt': `-i http://me:${written}@HOST/simple\ninner\n` });
  expect(own).toMatchObject([{ authorization: `Basic ${btoa(`me:${sent}`)}` }]);
});
