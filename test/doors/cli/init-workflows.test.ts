import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ownAddress } from '../../../src/doors/cli/init/own-address.ts';
import { isInstalled } from '../../support/code.ts';
import { CHECKOUT, json, Project, repository } from '../../support/project.ts';
import { HAS_TERMINAL, inTerminal, KEYS } from './terminal.ts';

const GATE = '.github/workflows/harness-gc-gate.yml';
const ID = 'a'.repeat(40);

/** On a server that no copy of harness-gc comes from. */
function onOwnServer() {
  const project = repository({});
  project.git('remote', 'add', 'origin', 'git@code.example.com:acme/shop.git');
  return project;
}

test('the workflows have full history and the least permissions, and one that exists stays', () => {
  const project = onOwnServer();
  const { files } = project.json('init', '--action', 'acme/tools@v1').result;
  const [scheduled, gate] = files.map((path) => parse(project.read(path)));
  expect([scheduled.permissions, scheduled.jobs.rules.permissions, gate.permissions]).toEqual([
    {},
    { contents: 'write', issues: 'write', 'pull-requests': 'write' },
    { contents: 'read' },
  ]);
  expect(gate.on).toEqual(['pull_request', 'merge_group']);
  for (const { steps } of [scheduled.jobs.rules, gate.jobs.check])
    expect(steps).toMatchObject([
      { uses: expect.stringMatching(/@[\da-f]{40}$/), with: { 'fetch-depth': 0, 'persist-credentials': false } },
      { uses: 'acme/tools@v1' },
    ]);
  expect(project.json('init', '--action', 'other/copy@v1')).toMatchObject({
    plan: [],
    notes: [expect.stringContaining('left as it is'), expect.any(String)],
  });
  expect(project.json('init', '--workflow')).toMatchObject({ exit: 0, plan: [] });
});

test('without an address it writes nothing, and names the flag', () => {
  const project = onOwnServer();
  expect(project.run('init', '--workflow')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--action OWNER/NAME'),
  });
  expect(project.git('status', '--porcelain')).toBe('');
});

test.skipIf(!HAS_TERMINAL)('on a terminal it asks, until the answer is an address', async () => {
  const project = onOwnServer();
  const cancelled = inTerminal(project, ['init', '--workflow']);
  await cancelled.answer('Which repository', KEYS.interrupt);
  expect([(await cancelled.finish()).status, project.git('status', '--porcelain')]).toEqual([2, '']);

  const terminal = inTerminal(project, ['init', '--workflow']);
  await terminal.answer('Which repository', `acme${KEYS.enter}`);
  await terminal.answer('no address', `/tools@v1${KEYS.enter}`);
  expect([(await terminal.finish()).status, project.read(GATE)]).toEqual([
    0,
    expect.stringContaining('acme/tools@v1\n'),
  ]);
});

async function addressOf(project: Project, dist: string) {
  const { repository, commit, tag } = await ownAddress(project.env, project.path(dist));
  return [repository && `${repository.host}/${repository.owner}/${repository.repo}`, commit, tag];
}

test('a clone is at its commit once that is pushed, and at the release that was built from it', async () => {
  const clone = repository({ 'package.json': json({ version: '1.2.3' }) });
  clone.git('remote', 'add', 'origin', 'git@github.com:mill/gc.git');
  expect(await addressOf(clone, 'dist')).toEqual(['github.com/mill/gc', undefined, undefined]);
  clone.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(await addressOf(clone, 'dist')).toEqual(['github.com/mill/gc', clone.git('rev-parse', 'HEAD'), undefined]);
  const built = clone.git('commit-tree', '-p', 'HEAD', '-m', 'Build', 'HEAD^{tree}');
  clone.git('tag', '-am', 'Release', 'v1.2.3', built);
  expect(await addressOf(clone, 'dist')).toEqual(['github.com/mill/gc', built, 'v1.2.3']);
  const later = clone.commit('Later');
  clone.git('update-ref', 'refs/remotes/origin/main', later);
  expect(await addressOf(clone, 'dist')).toEqual(['github.com/mill/gc', later, undefined]);
});

test.each([
  [`git+ssh://git@github.com/fork/gc.git#${ID}`, ['github.com/fork/gc', ID, 'v1']],
  [`git+file:///copies/gc#${ID}`, ['github.com/mill/gc', ID, 'v1']],
  ['file:../harness-gc.tgz', ['github.com/mill/gc', undefined, 'v1']],
])('what npm has installed from %s', async (resolved, address) => {
  const record = { version: 1, repository: 'https://github.com/mill/gc', tag: 'v1', commit: '$Format:%H$' };
  const project = new Project({
    'node_modules/.package-lock.json': json({ packages: { 'node_modules/harness-gc': { resolved } } }),
    'node_modules/harness-gc/dist/release.json': json(record),
  });
  expect(await addressOf(project, 'node_modules/harness-gc/dist')).toEqual(address);
});

const OWN_WORKFLOWS = fs.readdirSync(join(CHECKOUT, '.github/workflows')).map((name) => `.github/workflows/${name}`);

test('our own workflows and the Action use other actions only at a commit', () => {
  const used = ['action.yml', ...OWN_WORKFLOWS].flatMap(
    (file) => fs.readFileSync(join(CHECKOUT, file), 'utf8').match(/uses: .*/g) ?? [],
  );
  expect(used.length).toBeGreaterThan(5);
  expect(used.filter((line) => !/@[\da-f]{40} # v/.test(line))).toEqual([]);
});

// As a local Action, its inputs are checked against the workflows too.
test.skipIf(!isInstalled('actionlint')).each([`acme/tools@${ID}`, './action'])(
  'actionlint passes on our own workflows, and on those that use %s',
  (action) => {
    const own = OWN_WORKFLOWS.map((file) => [file, fs.readFileSync(join(CHECKOUT, file))]);
    const project = repository({
      ...Object.fromEntries(own),
      'action/action.yml': fs.readFileSync(join(CHECKOUT, 'action.yml')),
    });
    expect(project.json('init', '--action', action).result.files).toHaveLength(2);
    expect(spawnSync('actionlint', [], { cwd: project.root, env: project.env, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    });
  },
);
