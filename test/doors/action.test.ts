import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIXING, FRESHNESS, rule, withMovedFile } from '../support/rules.ts';
import { onRunner as runnerFor } from '../support/runner.ts';

const BRANCH = 'harness-gc/fixes';
const QUARTERLY = { Frequency: 'quarterly' };
const SNAPSHOT = { 'observability/snapshots/2020-01-01-snapshot.md': '# Then\n' };

function onRunner(rules = [rule(FRESHNESS, { ...FIXING, ...QUARTERLY })], files = {}) {
  return runnerFor(withMovedFile(rules, files));
}

test('a scheduled job proposes fixes, files the rest, and reuses its branch and pull request', async () => {
  const rules = [
    rule(FRESHNESS, { ...FIXING, ...QUARTERLY }),
    rule('Snapshot staleness', QUARTERLY),
    rule('Secret', { Tool: '`env | grep -c token-of-the; test $? = 1`', ...QUARTERLY }),
  ];
  const { project, server, job, caches } = await onRunner(rules, SNAPSHOT);
  const main = server.git('rev-parse', 'main');
  const first = await job({ trust: 'true' });
  expect(first).toMatchObject({
    status: 0,
    stderr: '',
    outputs: { findings: '1', 'pull-request': `${server.url}/acme/shop/pull/1` },
  });
  expect(first.stdout).toMatch(/^::warning file=observability/m);
  expect(first.summary).toMatch(/\| Secret \| passed .*The fixes are in a pull request.*undo ends with the job/s);
  expect(server.git('log', '--format=%an: %s', `main..${BRANCH}`)).toBe(
    `github-actions[bot]: GC: fix 1 finding of ${FRESHNESS}`,
  );
  expect([server.git('rev-parse', 'main'), server.writes]).toEqual([main, ['POST pulls', 'POST issues']]);
  expect(fs.readdirSync(caches.at(-1).folder, { recursive: true })).toHaveLength(4);

  const tip = server.git('rev-parse', BRANCH);
  project.commit('Unrelated', { 'other.txt': '' });
  expect((await job()).stdout).toContain('1 rule: ');
  expect([server.git('rev-parse', BRANCH), server.writes.length]).toEqual([tip, 2]);

  project.commit('More', { 'AGENTS.md': 'Read `src/new.ts` too.\n' });
  project.move('src/new.ts', 'src/newer.ts');
  await job();
  expect([server.git('show', `${BRANCH}:AGENTS.md`), server.issues[0].title]).toEqual([
    'Read `src/newer.ts` too.',
    '[Harness GC] Fix 2 findings',
  ]);

  project.commit('Mend by hand', { 'AGENTS.md': null, 'CLAUDE.md': 'Nothing.\n' });
  await job();
  expect([server.git('branch', '--list', BRANCH), server.issues.map(({ state }) => state)]).toEqual([
    '',
    ['closed', 'open'],
  ]);
});

test('the input "token" wins over the tokens that the workflow has in its environment', async () => {
  const { project, job } = await onRunner();
  Object.assign(project.env, { GH_TOKEN: 'other', GH_ENTERPRISE_TOKEN: 'other' });
  expect((await job()).outputs['pull-request']).toContain('/pull/1');
});

test('where workflows may not open pull requests, it names the setting and gives a link', async () => {
  const { server, job } = await onRunner();
  server.settings.mayOpenPulls = false;
  const { status, stdout, summary } = await job();
  expect([status, server.git('show', `${BRANCH}:CLAUDE.md`)]).toEqual([0, 'Read `src/new.ts` first.']);
  expect(stdout).toMatch(/^::warning .*Allow GitHub Actions to create and approve pull requests/m);
  expect(summary).toContain(`<${server.url}/acme/shop/compare/main...${BRANCH}?expand=1>`);
});

test.each([
  ['commit', []],
  ['merge', ['-p', 'main']],
])("a person's %s on the branch is never overwritten", async (_, parents) => {
  const { project, server, job } = await onRunner();
  await job();
  const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com'];
  const theirs = server.git(...identity, 'commit-tree', '-p', BRANCH, ...parents, '-m', 'Tweak', `${BRANCH}^{tree}`);
  server.git('branch', '-f', BRANCH, theirs);
  project.move('src/new.ts', 'src/newer.ts');
  expect((await job({ due: 'false' })).summary).toContain('commits of other people');
  expect(server.git('rev-parse', BRANCH)).toBe(theirs);
});

test('fixes that were turned down are not proposed again, and a lost reply makes one pull request', async () => {
  const { server, job } = await onRunner();
  server.fail(/^POST .*pulls/, (act) => act() && [502, {}]);
  expect((await job()).status).toBe(0);
  server.issues[0].state = 'closed';
  expect([(await job()).summary.includes('turned down'), server.issues.length]).toEqual([true, 1]);
});

test('a pull request stays when its rule could not run', async () => {
  const { server, job } = await onRunner([rule('Own', { ...FIXING, Tool: '`echo new > made.txt`' })]);
  await job({ trust: 'true' });
  expect([(await job()).summary.includes('was skipped'), server.issues[0].state]).toEqual([true, 'open']);
});

test('a job that cannot push fails, and its rule stays due', async () => {
  const { server, job } = await onRunner();
  fs.writeFileSync(join(server.bare, 'hooks/pre-receive'), '#!/bin/sh\necho Commits must be signed.\nexit 1\n', {
    mode: 0o755,
  });
  expect(await job()).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/Commits must be signed\. \(pre-receive hook declined\).*contents: write/),
  });
  fs.rmSync(join(server.bare, 'hooks/pre-receive'));
  expect((await job()).outputs['pull-request']).toContain('/pull/1');
});

test('without a pull request the fix is filed, and on another branch nothing is written', async () => {
  const { project, server, job } = await onRunner();
  project.env.GITHUB_REF_NAME = 'feature';
  expect([(await job()).summary.includes('not the default branch'), server.requests]).toEqual([true, []]);
  project.env.GITHUB_REF_NAME = 'main';
  await job({ 'pull-request': 'false' });
  expect(server.writes).toEqual(['POST issues']);
  expect(await job({ due: 'maybe' })).toMatchObject({ status: 2, stdout: expect.stringMatching(/^::error .*"due"/) });
});

test('only what is checked out counts as the default branch, whatever the event says', async () => {
  const { project, server, job } = await onRunner();
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.git('checkout', '-q', '-b', 'unmerged');
  project.commit('Unfinished', { 'draft.txt': '' });
  expect((await job()).summary).toContain('not the default branch');
  project.git('checkout', '-q', '--detach');
  expect([(await job()).summary.includes('not the default branch'), server.requests]).toEqual([true, []]);
  project.git('checkout', '-q', '--detach', 'origin/main');
  expect((await job()).outputs['pull-request']).toContain('/pull/1');
});

test('the gate refuses where it would compare the base branch with itself', async () => {
  const { project, job } = await onRunner();
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const sha = project.commit('Propose', { 'other.txt': '' });
  fs.writeFileSync(project.env.GITHUB_EVENT_PATH, JSON.stringify({ pull_request: { head: { sha } } }));
  const under = async (event: string) => {
    Object.assign(project.env, { GITHUB_BASE_REF: 'main', GITHUB_EVENT_NAME: event });
    const { status, stdout } = await job({ command: 'check' });
    return `${status} ${stdout}`;
  };
  expect(await under('pull_request')).toMatch(/^0 /);
  expect(await under('pull_request_target')).toMatch(/^2 ::error .*does not run under pull_request_target/);
  project.git('checkout', '-q', '--detach', 'origin/main');
  expect(await under('pull_request')).toMatch(/^2 ::error .*main is checked out in place of the pull request/);
});

test('the gate fails a pull request only for what it made stale', async () => {
  const { project, server, job } = await onRunner();
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.env.GITHUB_BASE_REF = 'main';
  expect((await job({ command: 'check' })).status).toBe(0);
  project.commit('Guide', { 'CLAUDE.md': `${project.read('CLAUDE.md')}Then read \`src/new.ts\`.\n` });
  project.move('src/new.ts', 'src/newer.ts');
  expect(await job({ command: 'check' })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error file=CLAUDE.md,line=2,/),
    summary: expect.stringContaining('CLAUDE.md'),
    outputs: { findings: '1' },
  });
  expect(server.requests).toEqual([]);
});

test('the gate needs no branch of the base when the pull request is checked out as a merge', async () => {
  const { project, job } = await onRunner();
  project.commit('Guide', { 'CLAUDE.md': 'Read `src/new.ts`.\n' });
  project.git('switch', '-qc', 'topic');
  const sha = project.move('src/new.ts', 'src/newer.ts');
  project.git('switch', '-q', '--detach', 'HEAD^');
  project.git('merge', '-q', '--no-ff', '-m', 'Merge', sha);
  fs.writeFileSync(project.env.GITHUB_EVENT_PATH, JSON.stringify({ pull_request: { head: { sha } } }));
  project.env.GITHUB_BASE_REF = 'unfetched';
  expect(await job({ command: 'check' })).toMatchObject({ status: 1, outputs: { findings: '1' } });
});

test('in a merge queue, the gate compares with the base of the group', async () => {
  const { project, job } = await onRunner();
  const event = { merge_group: { base_sha: project.git('rev-parse', 'HEAD') } };
  fs.writeFileSync(project.env.GITHUB_EVENT_PATH, JSON.stringify(event));
  expect(await job({ command: 'check' })).toMatchObject({ status: 0, outputs: { findings: '0' } });
});

/** Values are left out, since it is up to each check whether it keeps any. */
const kindsIn = (caches) =>
  caches.map(({ ref, key, folder }) => {
    const kinds = key.includes('last-runs') ? ['last-runs'] : fs.readdirSync(folder).map((name) => name.split('-')[0]);
    return `${ref}: ${[...new Set(kinds)].filter((kind) => kind !== 'value')}`;
  });

test("a pull request's gate starts from the cache of the default branch, and keeps its own even when it fails", async () => {
  const { project, job, caches } = await onRunner([rule(FRESHNESS, QUARTERLY)]);
  await job();
  fs.writeFileSync(join(caches[0].folder, 'value-of-main'), '');
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.commit('Guide', { 'CLAUDE.md': 'Read `src/new.ts`.\n' });
  project.move('src/new.ts', 'src/newer.ts');
  Object.assign(project.env, {
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_BASE_REF: 'main',
    GITHUB_REF_NAME: '7/merge',
  });
  expect((await job({ command: 'check' })).status).toBe(1);
  expect(kindsIn(caches)).toEqual(['main: content,log', 'main: last-runs', '7/merge: content,log']);
  expect(fs.readdirSync(caches[2].folder)).toContain('value-of-main');
});

test.each([
  ['its own commit', 'schedule', 'shop', false, ['main: content,log', 'main: last-runs']],
  ['another branch', 'issue_comment', 'shop', true, []],
  ['another repository, on a schedule', 'schedule', 'shop-internal', false, ['main: last-runs']],
  ["a fork's branch of the same name", 'workflow_run', 'fork', false, []],
])('what a job of the default branch saves when it has checked out %s', async (_, event, name, isAside, kinds) => {
  // The command forges whatever a job could leave behind.
  const forge = 'cd "$HARNESS_GC_STATE" && mkdir -p cache-v1 last-runs && touch cache-v1/answer-1 last-runs/forged';
  const rules = [rule(FRESHNESS, QUARTERLY), rule('Own', { Tool: `\`${forge}\`` })];
  const { project, server, job, caches } = await onRunner(rules);
  Object.assign(project.env, { GITHUB_EVENT_NAME: event, GITHUB_SHA: project.git('rev-parse', 'HEAD') });
  project.git('remote', 'set-url', 'origin', `${server.url}/acme/${name}.git`);
  if (isAside) {
    project.git('switch', '-qc', 'unmerged');
    project.commit('Unfinished');
  }
  expect((await job({ trust: 'true', issues: 'false', 'pull-request': 'false' })).summary).toContain('| Own | passed');
  expect(kindsIn(caches)).toEqual(kinds);
});
