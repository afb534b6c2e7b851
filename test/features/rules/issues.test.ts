import { parser } from '@lezer/markdown';
import { expect, test } from 'vitest';
import { findTarget, findToken } from '../../../src/system/github/target.ts';
import { leaks, token } from '../../core/secrets/samples.ts';
import { gitHub, TOKEN } from '../../support/github.ts';
import { type Project, repository, source } from '../../support/project.ts';
import { FIXING, FRESHNESS, harness, install, rule, runAsync, start, withMovedFile } from '../../support/rules.ts';

const file = (project: Project, ...flags: string[]) => runAsync(project, '--issues', '--execute', ...flags);
const actions = ({ result }) => result.issues.map(({ action, number }) => `${action} ${number ?? ''}`.trim());
const STALE = 'Read `src/old.ts` first.\n';

async function tracked(rules = [rule(FRESHNESS)]) {
  const project = withMovedFile(rules);
  return { project, server: await gitHub(project) };
}

test("an issue's life: previewed, opened, left alone, updated, closed and reopened", async () => {
  const { project, server } = await tracked();
  const title = `[Harness GC] ${FRESHNESS}: src/old.ts was moved to src/new.ts`;
  expect((await start(project, ['run', '--issues'])).stdout).toContain(`would open: ${title}\n  The rule`);
  expect(server.writes).toEqual([]);

  expect(actions(await file(project))).toEqual(['create 1']);
  const [issue] = server.issues;
  expect(issue).toMatchObject({ title, labels: [{ name: 'harness-gc' }] });
  expect(issue.body).toContain(
    `[\`CLAUDE.md:1\`](${server.url}/acme/shop/blob/${project.git('rev-parse', 'HEAD')}/CLAUDE.md?plain=1#L1)`,
  );
  expect(issue.body).toMatch(/renamed in \w{7}.*on 2026-01-02\n {2}- Suggested fix: write `src\/new.ts`/);

  project.commit('Something else');
  expect([actions(await file(project, '--now', '2026-05-05')), server.writes]).toEqual([['keep 1'], ['POST issues']]);
  issue.body = `Ours, before.\r\n${issue.body.replaceAll('\n', '\r\n')}\r\nOurs, after.`;
  project.commit('More', { 'AGENTS.md': STALE });
  expect(actions(await file(project))).toEqual(['update 1']);
  expect(issue.body).toMatch(/^Ours, before.*AGENTS.md:1.*CLAUDE.md:1.*Ours, after.$/s);

  project.commit('Mend', { 'AGENTS.md': null, 'CLAUDE.md': 'Nothing.\n' });
  expect([actions(await file(project)), issue.state, issue.state_reason]).toEqual([['close 1'], 'closed', 'completed']);
  expect(actions(await file(project))).toEqual([]);
  project.commit('Relapse', { 'CLAUDE.md': STALE });
  expect([actions(await file(project)), issue.state, server.issues.length]).toEqual([['reopen 1'], 'open', 1]);
  expect(issue.body).not.toContain('no longer finds');
});

test('an accepted finding opens no issue, and closes none until it is mended', async () => {
  const { project, server } = await tracked();
  await file(project);
  project.commit('More', { 'pkg/AGENTS.md': STALE });
  project.run('baseline');
  project.commit('Accept them');
  const run = await file(project);
  expect([actions(run), run.result.accepted, server.writes]).toEqual([['keep 1'], 2, ['POST issues']]);
  project.commit('Mend', { 'CLAUDE.md': 'Nothing.\n' });
  expect(actions(await file(project))).toEqual(['close 1']);
});

test('what a person closed as not planned stays closed, and only new findings get a new issue', async () => {
  const { project, server } = await tracked();
  await file(project);
  Object.assign(server.issues[0], { state: 'closed', state_reason: 'not_planned' });
  expect(actions(await file(project))).toEqual(['decline 1']);
  project.commit('More', { 'AGENTS.md': STALE });
  expect(actions(await file(project))).toEqual(['decline 1', 'create 2']);
  expect([server.issues[0].state, server.issues[1].body.includes('CLAUDE.md')]).toEqual(['closed', false]);
});

test("a stranger's issue with our marker silences nothing, and ours is known without its label", async () => {
  const { project, server } = await tracked();
  server.settings.mayPush = false;
  const [{ body }] = (await runAsync(project, '--issues')).result.issues;
  server.add({ body, state: 'closed', state_reason: 'not_planned', user: { login: 'stranger', type: 'User' } });
  expect([actions(await file(project)), actions(await file(project))]).toEqual([['create 2'], ['keep 2']]);
});

test('a rule that did not run closes nothing', async () => {
  const { project, server } = await tracked([
    rule(FRESHNESS),
    rule('Own', { Tool: '`test -e done`' }),
    rule('Dead code'),
  ]);
  await file(project, '--trust');
  project.commit('Mend', { 'CLAUDE.md': 'Nothing.\n', done: '' });
  await file(project, 'Dead code');
  await file(project, 'Own');
  project.write({ 'README.md': Buffer.from([0, 1, 2, 0, 0, 0, 255, 0, 0]) });
  await file(project, FRESHNESS);
  project.write({ 'README.md': null, '.git/shallow': `${project.git('rev-parse', 'HEAD')}\n` });
  await file(project, FRESHNESS);
  expect(server.issues.map(({ state }) => state)).toEqual(['open', 'open']);
  project.write({ '.git/shallow': null });
  expect(actions(await file(project, '--trust'))).toEqual(['close 1', 'close 2']);
});

test('what is fixed is not filed, and what stays unfixed is', async () => {
  const project = withMovedFile([rule(FRESHNESS, FIXING)], {
    'AGENTS.md': 'See `src/gone.ts`.\n',
    'src/gone.ts': source('b'),
  });
  project.commit('Drop', { 'src/gone.ts': null });
  const server = await gitHub(project);
  await file(project);
  expect(server.issues.map(({ title }) => title)).toEqual([expect.stringContaining('src/gone.ts')]);
});

test('30 findings: one rule makes one issue, and a run makes ten at most', async () => {
  const guides = Array.from({ length: 30 }, (_, at) => `docs/guide-${at}.md`);
  const files = { ...Object.fromEntries(guides.map((path) => [path, STALE])), 'CLAUDE.md': 'Nothing.\n' };
  const project = withMovedFile([rule(FRESHNESS)], files);
  const server = await gitHub(project);
  expect((await runAsync(project, '--issues')).result.issues).toMatchObject([
    { title: `[Harness GC] ${FRESHNESS}: 30 stale-path findings in 30 files of docs/` },
  ]);

  project.commit('Split', {
    'HARNESS.md': harness(...guides.map((path) => rule(path, { Tool: `harness-gc check ${path} --only stale-path` }))),
  });
  const first = await file(project, '--due');
  expect([
    first.findings.length,
    server.issues.length,
    actions(first).filter((action) => action === 'defer').length,
  ]).toEqual([30, 10, 20]);
  const next = await runAsync(project, '--issues', '--due');
  expect(next.result.totals).toMatchObject({ rules: 20, issues: 10 });
});

test('the issue is found on the third page, through a rate limit, a 502 and a reply that breaks off', async () => {
  const { project, server } = await tracked();
  for (let count = 0; count < 230; count++) server.add({ title: 'Other' });
  await file(project);
  server.issues[230].labels = [];
  const reset = String(Math.floor(Date.now() / 1000));
  server.fail(/page=2/, () => [
    403,
    { message: 'API rate limit exceeded' },
    { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset },
  ]);
  server.fail(/page=3/, () => 'break-off');
  server.fail(/^GET/, () => [502, { message: 'Bad Gateway' }]);
  server.fail(/^PATCH/, () => [403, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '1' }]);
  project.commit('Mend', { 'CLAUDE.md': 'Nothing.\n' });
  expect([actions(await file(project)), server.writes]).toEqual([['close 231'], ['POST issues', 'PATCH issues/231']]);
});

test.each([
  ['a 502 after it worked', (act) => act() && [502, { message: 'Bad Gateway' }]],
  ['no reply after it worked', (act) => act() && 'hang-up'],
  ['a 502 before it worked', () => [502, { message: 'Bad Gateway' }]],
  ['a rate limit', () => [429, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '1' }]],
])('a create that meets %s makes one issue', async (_, fault) => {
  const { project, server } = await tracked();
  server.fail(/^POST/, fault);
  const run = await file(project);
  expect([run.error, actions(run), server.issues.length]).toEqual([undefined, ['create 1'], 1]);
});

test.each([
  [
    /^GET/,
    [403, { message: 'API rate limit exceeded' }, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '2147483647' }],
    'limit has been reset',
  ],
  [/^GET/, [401, { message: 'Bad credentials' }], 'wrong or has expired'],
  [/^POST/, [403, { message: 'Resource not accessible by integration' }], 'issues: write'],
  [/^POST/, [410, { message: 'Issues are disabled for this repo' }], 'Turn issues on'],
])('a failure names its remedy, keeps the report, and leaves the rule due: %#', async (request, reply, hint) => {
  const { project, server } = await tracked();
  server.fail(request, () => reply);
  expect(await file(project)).toMatchObject({
    exit: 2,
    error: { hint: expect.stringContaining(hint) },
    findings: [{}],
  });
  expect([server.issues, project.json('rules').result.rules[0].due]).toEqual([[], true]);
});

test("promise 18: users' text stays text, and secrets stay at home", async () => {
  const odd = '@acme/team fixes #12 acme/shop#3 GH-4 <img src=x> [a](b) <!-- /harness-gc --> `';
  const unknown = 'Zq8vT1kP3xW7nB2mR9cL5yH4dJ6fG0sA8eU3iK7o';
  const project = repository({
    'HARNESS.md': harness(rule(odd, { Tool: '`sh say.sh`' })),
    'say.sh': `cat <<'END'\n@me (1).md:1: ${odd} ${token()}\nsay.sh:1: holds ${unknown}\nEND\nexit 1\n`,
    '@me (1).md': 'Text\n',
  });
  const server = await gitHub(project);
  await file(project, '--trust');
  const [{ title, body }] = server.issues;
  for (const text of [title, body.split('\n').slice(1, -1).join('\n')]) {
    let live = text;
    parser.parse(text).iterate({
      enter({ name, from, to }) {
        expect(name).not.toMatch(/HTML|Comment|Image/);
        if (name === 'InlineCode' || name === 'URL')
          live = live.slice(0, from) + ' '.repeat(to - from) + live.slice(to);
      },
    });
    expect(live).not.toMatch(/@|#\d|GH-\d|<|\(b\)/);
    expect([...leaks(token(), text), ...leaks(unknown, text)]).toEqual([]);
  }
  expect(body).toMatch(/%40me%20%281%29.md.*REDACTED.*say.sh:1.*is withheld/s);
  expect(actions(await file(project, '--trust'))).toEqual(['keep 1']);
});

test('the token comes from gh, and without one a preview still prints the issues', async () => {
  const { project, server } = await tracked();
  delete project.env.GITHUB_TOKEN;
  install(project, 'gh', '#!/bin/sh\nexit 1\n');
  expect(await runAsync(project, '--issues')).toMatchObject({
    notes: [expect.stringContaining('no token')],
    result: { issues: [{ action: 'create' }] },
  });
  expect((await file(project)).error.code).toBe('no-github-token');
  install(
    project,
    'gh',
    `#!/bin/sh\ntest "$*" = "auth token --hostname ${new URL(server.url).host}" && echo ${TOKEN}\n`,
  );
  expect(actions(await file(project))).toEqual(['create 1']);
});

test('a token is not sent to a host that only a remote names', async () => {
  const { project, server } = await tracked();
  delete project.env.GITHUB_SERVER_URL;
  delete project.env.GITHUB_API_URL;
  install(project, 'gh', '#!/bin/sh\nexit 1\n');
  expect((await file(project)).error).toMatchObject({
    code: 'no-github-token',
    hint: expect.stringContaining('GH_HOST'),
  });
  expect(server.requests).toEqual([]);
});

test.each([
  ['https://github.com/acme/shop.git', 'https://api.github.com', 'https://github.com/acme/shop'],
  ['git@github.com:acme/shop.js.git', 'https://api.github.com', 'https://github.com/acme/shop.js'],
  ['git@github.com-work:acme/shop', 'https://api.github.com', 'https://github.com/acme/shop'],
  [
    'ssh://git@git.example.com:2222/acme/shop.git',
    'https://git.example.com/api/v3',
    'https://git.example.com/acme/shop',
  ],
  [
    'https://me:pw@git.example.com:8443/acme/shop/',
    'https://git.example.com:8443/api/v3',
    'https://git.example.com:8443/acme/shop',
  ],
  ['https://acme.ghe.com/acme/shop', 'https://api.acme.ghe.com', 'https://acme.ghe.com/acme/shop'],
  ['../mirror/acme/shop', undefined, undefined],
])('the remote %s has the API %s', async (url, api, web) => {
  const project = repository({});
  project.git('remote', 'add', 'origin', url);
  const target = await findTarget(project.root, project.env);
  expect([target?.api, target?.web]).toEqual([api, web]);
});

test('a finding keeps its one issue when another rule finds it too, and when its rule is renamed', async () => {
  const own = (name: string) => rule(name, { Tool: 'harness-gc check --only stale-path' });
  const { project, server } = await tracked([own('One'), own('Two')]);
  await file(project, 'One');
  expect(actions(await file(project, 'Two'))).toEqual([]);
  project.commit('Rename', { 'HARNESS.md': harness(own('Three')) });
  expect(actions(await file(project))).toEqual(['update 1']);
  project.commit('Mend', { 'CLAUDE.md': 'Nothing.\n' });
  project.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
  expect(actions(await file(project))).toEqual(['keep 1']);
  project.git('branch', '-m', 'trunk');
  expect([actions(await file(project)), server.issues.length]).toEqual([['close 1'], 1]);
});

test('declining one failure of a command does not silence its next', async () => {
  const { project, server } = await tracked([rule('Own', { Tool: '`cat said.txt; false`' })]);
  await file(project.write({ 'said.txt': 'No answer in 12 s' }), '--trust');
  Object.assign(server.issues[0], { state: 'closed', state_reason: 'not_planned' });
  expect(actions(await file(project.write({ 'said.txt': 'No answer in 13 s' }), '--trust'))).toEqual(['decline 1']);
  expect(actions(await file(project.write({ 'said.txt': 'The disk is full' }), '--trust'))).toEqual(['create 2']);
});

test.each([
  ['github.com', 'GH_TOKEN', ['GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN']],
  ['acme.ghe.com', 'GITHUB_TOKEN', ['GH_ENTERPRISE_TOKEN']],
  ['git.example.com', 'GITHUB_ENTERPRISE_TOKEN', ['GH_TOKEN']],
])('for %s, %s wins over %j, as it does for gh', async (host, winner, others) => {
  const env = { GH_HOST: host, ...Object.fromEntries([winner, ...others].map((name) => [name, name])) };
  expect(await findToken({ host, owner: '', repo: '', api: '', web: '' }, env)).toBe(winner);
});

test('gh is not shown the token of the environment, which it would give to any host under ghe.com', async () => {
  const project = repository({});
  install(project, 'gh', '#!/bin/sh\necho "$GH_TOKEN$GITHUB_TOKEN"\n');
  const target = { host: 'other.ghe.com', owner: '', repo: '', api: '', web: '' };
  await expect(findToken(target, { ...project.env, GH_TOKEN: 'a', GITHUB_TOKEN: 'b' })).rejects.toThrow('no token');
});

test('GH_REPO is a name or a URL, and anything else is refused', async () => {
  const { project, server } = await tracked();
  const webOf = async (GH_REPO: string) => (await findTarget(project.root, { PATH: process.env.PATH, GH_REPO }))?.web;
  for (const text of ['a/b', 'a/b\r', 'github.com/a/b', 'https://github.com/a/b.git', 'git@github.com:a/b.git'])
    expect(await webOf(text)).toBe('https://github.com/a/b');
  expect(await webOf('git.example:8443/a/b')).toBe('https://git.example:8443/a/b');
  for (const text of ['shop', 'a/b/c/d', 'https://github.com/a', 'https://github.com/a/b/issues', 'a / b'])
    await expect(webOf(text)).rejects.toThrow('GH_REPO does not name a repository');
  project.env.GH_REPO = 'shop';
  expect([(await file(project)).exit, server.requests]).toEqual([2, []]);
});

test('each area and each set of code owners gets its own issue, for all the usual checks', async () => {
  const skill = (name: string) => `---\nname: ${name}\ndescription: Does it\n---\n${STALE}`;
  const project = withMovedFile([rule(FRESHNESS)], {
    'AGENTS.md': 'See [the guide](src/old.ts).\n',
    '.claude/skills/ship/SKILL.md': skill('ship'),
    '.claude/skills/ship/notes/more.md': STALE,
    '.claude/skills/test/SKILL.md': skill('test'),
    ...Object.fromEntries(['a', 'b', 'legal', 'deep/c'].map((name) => [`docs/guide/${name}.md`, STALE])),
    '.github/CODEOWNERS': '# Teams\r\n* @acme/all\r\n/docs/guide/* @acme/docs # writers\r\nlegal.md @acme/law\r\n',
  });
  const server = await gitHub(project);
  await file(project);
  const told = server.issues.map(({ body }) => [
    /Code owners: `(.*)`/.exec(body)[1],
    ...[...body.matchAll(/^- \[`(.*?):/gm)].map(([, path]) => path).sort(),
  ]);
  expect(told.sort()).toEqual([
    ['@acme/all', '.claude/skills/ship/SKILL.md', '.claude/skills/ship/notes/more.md'],
    ['@acme/all', '.claude/skills/test/SKILL.md'],
    ['@acme/all', 'AGENTS.md', 'CLAUDE.md'],
    ['@acme/all', 'docs/guide/deep/c.md'],
    ['@acme/docs', 'docs/guide/a.md', 'docs/guide/b.md'],
    ['@acme/law', 'docs/guide/legal.md'],
  ]);

  expect(server.issues.find(({ body }) => body.includes('legal.md')).body).toContain(
    '`harness-gc fix docs/guide/legal.md --only stale-path`',
  );

  project.commit('Mend one, and drop the owners', { 'docs/guide/legal.md': 'Fine.\n', '.github/CODEOWNERS': null });
  await file(project);
  expect(server.issues.map(({ state, body }) => [state, body.includes('legal.md')]).sort()).toEqual([
    ['closed', true],
    ...Array(5).fill(['open', false]),
  ]);
});

test('an issue for one check in the whole project keeps its findings, and closes when they are gone', async () => {
  const project = withMovedFile([rule(FRESHNESS)], { 'docs/a.md': STALE });
  const server = await gitHub(project);
  const ids = project.json('run').findings.map(({ id }) => id);
  // As the first release wrote it, for stale-path in this rule.
  const marker = `<!-- harness-gc:1 subject=8d64fc961aca7415 state=0 findings=${ids.join(',')} -->`;
  server.add({
    title: '[Harness GC] Old',
    body: `${marker}\nText\n<!-- /harness-gc -->`,
    labels: [{ name: 'harness-gc' }],
  });
  const [untouched] = structuredClone(server.issues);
  project.commit('More', { 'web/a.md': STALE });
  expect(actions(await file(project))).toEqual(['update 1', 'create 2']);
  expect(server.issues[0].body).toMatch(/CLAUDE.md:1.*docs\/a.md:1/s);

  Object.assign(server.issues[0], untouched);
  project.commit('Mend', { 'CLAUDE.md': 'Nothing.\n', 'docs/a.md': null });
  await file(project);
  expect(server.issues.map(({ state }) => state)).toEqual(['closed', 'open']);
});

/** Our first issue lies under 250 of other people. `listsAll` tells whether they were read since the last call. */
async function busyTracker() {
  const { project, server } = await tracked();
  await file(project);
  for (let count = 0; count < 250; count++) server.add({ title: 'Other', user: { login: 'stranger', type: 'User' } });
  const listsAll = () => server.requests.splice(0).some(({ url }) => /\/issues\?.*page=2/.test(url));
  const disown = () => Object.assign(server.issues[0], { labels: [], user: { login: 'nightly[bot]', type: 'Bot' } });
  return { project, server, listsAll, disown };
}

test("an old issue that lost its label is kept and closed, and a new one opened, without reading others' issues", async () => {
  const { project, server, listsAll, disown } = await busyTracker();
  disown();
  expect(actions(await file(project))).toEqual(['keep 1']);
  // The index is behind: it has the issue as closed, and one that has since been deleted.
  server.settings.searches = ([first]) => [
    { ...first, state: 'closed' },
    { ...first, number: 999 },
  ];
  project.commit('Mend one', { 'CLAUDE.md': 'Nothing.\n', 'till/AGENTS.md': 'Read `src/new.ts`.\n' });
  project.move('src/new.ts', 'src/newer.ts');
  expect([actions(await file(project)), listsAll()]).toEqual([['close 1', 'create 252'], false]);
});

test.each([
  ['fails', (server) => server.fail(/search/, () => [503, { message: 'Unavailable' }])],
  ['gives up', (server) => server.fail(/search/, () => [200, { total_count: 0, incomplete_results: true, items: [] }])],
  ['finds nothing', (server) => Object.assign(server.settings, { searches: () => [] })],
])('where the search %s, all issues are read, but only before one is opened', async (_, spoil) => {
  const { project, server, listsAll, disown } = await busyTracker();
  spoil(server);
  expect([actions(await file(project)), listsAll()]).toEqual([['keep 1'], false]);
  disown();
  spoil(server);
  expect([actions(await file(project)), listsAll()]).toEqual([['keep 1'], true]);
});
