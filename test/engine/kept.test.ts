import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { Cache } from '../../src/core/cache.ts';
import { Recording, recorded, watchedEnvironment, watchedTime } from '../../src/core/recording.ts';
import { StateStore } from '../../src/core/state.ts';
import { watchedFs } from '../../src/core/watched-fs.ts';
import { Git } from '../../src/system/git/git.ts';
import { coldCheck, keptReports, settle, watchedCheck } from '../support/kept.ts';
import { BIN, CHECKOUT, json, Project, repository, source } from '../support/project.ts';
import { hook } from '../support/skills.ts';

const HOUR_MS = 3_600_000;

function moved() {
  const project = repository({
    'CLAUDE.md': 'Read `src/auth.ts`, [the notes](local/notes.md) and [a guide](guide.md).\n',
    '.gitignore': 'local/\nCLAUDE.local.md\n',
    '.claude/settings.json': json({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'weathervane' }] }] } }),
    'guide.md': '# Guide\n',
    'local/notes.md': '# Notes\n',
    'src/auth.ts': source('auth'),
  });
  project.move('src/auth.ts', 'lib/auth.ts');
  fs.mkdirSync(join(project.sandbox, 'bin'));
  project.env.PATH += delimiter + join(project.sandbox, 'bin');
  return project;
}

async function primed(project: Project, args: string[] = []) {
  await settle();
  const first = watchedCheck(project, args);
  expect([first.isKept, watchedCheck(project, args)]).toMatchObject([false, { output: first.output, isKept: true }]);
  return first.output;
}

test('a second check loads no check, in each format and for both gates', async () => {
  const project = moved();
  project.git('mv', 'guide.md', 'manual.md');
  const formats = ['text', 'short', 'json', 'sarif', 'github', 'markdown', 'html'].map((format) => [
    '--format',
    format,
  ]);
  for (const args of [...formats, ['--staged'], ['--since', 'HEAD~1']]) {
    expect(await primed(project, args)).toMatchObject({ status: 1, stdout: expect.stringContaining('guide.md') });
  }
  expect(watchedCheck(project, ['--fail-on', 'never']).output.status).toBe(0);
});

test.skipIf(process.platform === 'win32')(
  'neither git nor the parser is loaded again, even after a harmless change',
  async () => {
    const project = moved().write({ 'CLAUDE.md': 'Call `logInUser()` of `src/auth.ts`.\n' });
    project.commit('Note', { 'lib/other.ts': 'const a = 1;\n' });
    const output = await primed(project);
    const twice = async () => {
      await settle();
      return [watchedCheck(project), watchedCheck(project)];
    };
    const [spared, asked] = [false, true].map((hasLoadedMore) => ({ output, isKept: true, hasLoadedMore }));
    expect(await twice()).toEqual([spared, spared]);
    project.write({ 'lib/other.ts': 'const a = 2;\n' }).git('commit', '-qam', 'Count');
    expect(await twice()).toEqual([asked, spared]);
    project.write({ '.swap': '' }).write({ '.swap': null });
    expect(await twice()).toEqual([asked, spared]);
  },
);

test.skipIf(process.platform === 'win32')('a tree of many folders is stamped by its second check', async () => {
  const project = moved();
  for (let at = 0; at < 700; at++) fs.mkdirSync(project.path(`plots/${at}`), { recursive: true });
  await settle();
  const runs = () => watchedCheck(project, ['--all']);
  expect([runs(), runs(), runs()]).toMatchObject([
    { isKept: false },
    { isKept: true, hasLoadedMore: true },
    { hasLoadedMore: false },
  ]);
  project.write({ 'plots/699/AGENTS.md': 'See `src/auth.ts`.\n' });
  expect(runs().output.stdout).toContain('plots/699/AGENTS.md');
});

const program = (project: Project) => join(project.sandbox, 'bin/weathervane');
const CHANGES: [string, (project: Project) => unknown, string[]?][] = [
  [
    'an edit that keeps the size and the time',
    (project) => {
      const { atime, mtime } = fs.statSync(project.path('CLAUDE.md'));
      project.write({ 'CLAUDE.md': project.read('CLAUDE.md').replace('src/', 'lib/') });
      fs.utimesSync(project.path('CLAUDE.md'), atime, mtime);
    },
  ],
  ['an ignored instruction file', (project) => project.write({ 'CLAUDE.local.md': 'See `src/auth.ts`.\n' })],
  ["the user's own ignore rules", (project) => project.write({ '../home/.config/git/ignore': 'drafts/\n' })],
  ['an ignored file that a link names', (project) => project.write({ 'local/notes.md': null, 'local/other.md': '' })],
  ['a policy', (project) => project.write({ 'harness-gc.json': json({ version: 1, ignore: ['CLAUDE.md'] }) })],
  ['a baseline', (project) => project.run('baseline')],
  ['a mode that bars a fix', (project) => fs.chmodSync(project.path('CLAUDE.md'), 0o444)],
  ['a reworded commit', (project) => project.git('commit', '-q', '--amend', '-m', 'Tidy up')],
  ['a program on PATH', (project) => fs.writeFileSync(program(project), '', { mode: 0o755 })],
  ['colour', (project) => Object.assign(project.env, { FORCE_COLOR: '1' })],
  ['the index', (project) => project.git('rm', '-q', '--cached', 'guide.md'), ['--staged']],
  ['a ref that moved', (project) => project.git('tag', '-f', 'start', 'HEAD'), ['--since', 'start']],
];

test.skipIf(process.platform === 'win32').each(CHANGES)('it sees %s', async (_, change, flags = []) => {
  const project = moved();
  project.git('tag', 'start', 'HEAD~1');
  project.write({ 'drafts/AGENTS.md': 'See `src/auth.ts`.\n' });
  const args = ['--all', ...flags];
  const before = await primed(project, args);
  change(project);
  const { output, isKept } = watchedCheck(project, args);
  expect([isKept, output]).toEqual([false, coldCheck(project, args)]);
  expect(output).not.toEqual(before);
});

test('a file that came and went, or that nothing reads, costs no new run', async () => {
  const project = moved().write({ 'logo.png': 'old' });
  await primed(project);
  project.write({ '.CLAUDE.md.swp': '', 'logo.png': 'new' }).write({ '.CLAUDE.md.swp': null });
  expect(watchedCheck(project).isKept).toBe(true);
});

test('it sees a shallow clone deepen, and a plain folder change', async () => {
  const clone = new Project();
  clone.git('clone', '-q', '--depth', '1', `file://${moved().root}`, '.');
  expect((await primed(clone)).stdout).toContain('shallow');
  clone.git('fetch', '-q', '--unshallow');
  expect(watchedCheck(clone).output.stdout).toContain('lib/auth.ts');

  const plain = new Project({ 'CLAUDE.md': '[a guide](docs/guide.md)\n', 'docs/guide.md': '', 'docs/other.md': '' });
  await primed(plain);
  expect(watchedCheck(plain.write({ 'docs/guide.md': null })).output.stdout).toContain('docs/guide.md');
});

test('a report ends when an age in it changes, and at midnight', async () => {
  const project = moved();
  project.env.TZ = 'UTC';
  // The commits are made at noon.
  const at = (hour: number) => new Date().setUTCHours(24 + hour, 0, 0, 0) - Date.now();
  await settle();
  const runs = [10, 11, 13, 23, 25].map((hour) => watchedCheck(project, [], at(hour)));
  expect(runs.map(({ isKept }) => isKept)).toEqual([false, true, false, true, false]);
  const [first, ...later] = runs.map(({ output }) => Number(/(\d+) days ago/.exec(output.stdout)?.[1]));
  expect(later.map((days) => days - first)).toEqual([0, 1, 1, 1]);
  expect(watchedCheck(project, [], at(25) - 2 * HOUR_MS).isKept).toBe(false);
});

test('no secret is stored, of a known shape or not', async () => {
  const [known, unknown] = [`ghp_${'k3Jd9XqP2mZ7'.repeat(3)}`, 'q8Zr2Lw9Xc4Vb7Nm1Ks5Jh3Gf6Dp0TyUe'];
  const project = repository({ 'CLAUDE.md': `Log in with ${known} and see [it](docs/${known}.md).\n` });
  project.env.SOME_TOKEN = unknown;
  await primed(project);
  await primed(project, ['--json']);
  project.write({ 'CLAUDE.md': `See [it](docs/${unknown}.md).\n` });
  await settle();
  expect(watchedCheck(project, ['--all']).output.stdout).toContain(unknown);
  const stored = keptReports(project).map((file) => fs.readFileSync(file, 'latin1'));
  expect(stored.map((text) => text.includes(known) || text.includes(unknown))).toEqual([false, false]);
});

test("a session's briefing holds no secret of a skill's description or of a stale line", async () => {
  const token = `ghp_${'k3Jd9XqP2mZ7'.repeat(3)}`;
  const project = repository({
    'CLAUDE.md': `See [it](docs/${token}.md).\n`,
    [`docs/${token}.md`]: '',
    'docs/other.md': '',
    '.claude/skills/login/SKILL.md': `---\nname: login\ndescription: Log in with ${token}\n---\nDo it.\n`,
  });
  project.commit('Tidy', { [`docs/${token}.md`]: null });
  await settle();
  expect(hook(project, 'session-start', { source: 'startup' }).stdout).toContain('no longer exists');
  expect(keptReports(project).map((file) => fs.readFileSync(file, 'latin1').includes(token))).toEqual([false]);
});

test('a secret is not stored as a program that was looked for', async () => {
  const command = `shpat_${'7c1e9a04d3b85f62'.repeat(2)}`;
  const hooks = { Stop: [{ hooks: [{ type: 'command', command }] }] };
  const project = moved().write({ '.claude/settings.json': json({ hooks }) });
  await settle();
  project.run('check');
  expect(keptReports(project)).toEqual([]);
});

test.each(['root', 'HOME', 'PATH', 'repository'])(
  'a temporary folder in the %s is taken for no secret',
  async (place) => {
    const project = moved();
    const folder = join(project.sandbox, 'x7', 'q8Zr2Lw9Xc4Vb7Nm1Ks5Jh3Gf6Dp0TyUe', 'T');
    fs.mkdirSync(folder, { recursive: true });
    if (place === 'HOME') project.env.HOME = folder;
    else if (place === 'PATH') project.env.PATH += delimiter + folder;
    else project.git('clone', '-q', '.', folder);
    const tree = join(project.sandbox, 'tree');
    if (place === 'repository') project.git('-C', folder, 'worktree', 'add', '-q', tree);
    await primed(project, [{ root: folder, repository: tree }[place] ?? '.']);
  },
);

test('erase removes the reports, which may quote a line that is gone', async () => {
  const project = moved();
  await primed(project);
  project.write({ 'CLAUDE.md': 'Be brief.\n' }).run('erase');
  expect(keptReports(project)).toHaveLength(1);
  project.run('erase', '--execute');
  expect(keptReports(project)).toEqual([]);
});

test('kept reports do not crowd out the proof that a file of --output is ours', async () => {
  const project = moved();
  const file = join(project.sandbox, 'report.txt');
  await settle();
  project.run('check', '--output', file);
  const [entry] = keptReports(project);
  for (let copy = 0; copy < 200; copy++) fs.copyFileSync(entry, `${entry}${copy}`);
  project.run('check', '--all');
  expect(keptReports(project)).toHaveLength(200);
  expect(project.run('check', '--output', file)).toMatchObject({ status: 1, stderr: '' });
});

test('a damaged entry is dropped, and processes may race', async () => {
  const project = moved();
  const output = await primed(project);
  const [file] = keptReports(project);
  fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replaceAll('moved', 'mowed').replace('src', 'sry'), 'latin1');
  const options = { cwd: project.root, env: project.env };
  const racing = [1, 2, 3].map(() =>
    promisify(execFile)(process.execPath, [BIN, 'check'], options).catch((end) => end),
  );
  expect((await Promise.all(racing)).map(({ stdout }) => stdout)).toEqual(Array(3).fill(output.stdout));
  expect([watchedCheck(project), keptReports(project)]).toMatchObject([{ output, isKept: true }, [file]]);
});

test.skipIf(process.platform === 'win32')(
  'a kept report that is larger than a pipe reaches a slow reader, and ends quietly for head',
  async () => {
    const links = Array.from({ length: 400 }, (_, at) => `See [page ${at}](docs/gone-${at}.md).\n`);
    const project = moved().write({ 'CLAUDE.md': links.join('\n') });
    const { stdout } = await primed(project, ['--json', '--all']);
    const piped = (reader: string) =>
      promisify(execFile)('sh', ['-c', `"$0" "$1" check --json --all | ${reader}`, process.execPath, BIN], {
        cwd: project.root,
        env: project.env,
      });
    expect(stdout.length).toBeGreaterThan(100_000);
    expect(await piped('(sleep 0.2; cat)')).toEqual({ stdout, stderr: '' });
    expect(await piped('head -c 1')).toEqual({ stdout: '{', stderr: '' });
  },
);

test('the oldest entries of a kind give way', () => {
  const project = new Project();
  const cache = new Cache(StateStore.open(project.env));
  const names = ['log-a', 'report-a', 'report-b', 'report-c', 'report-d'];
  for (const [at, name] of names.entries()) {
    cache.write(name, Buffer.alloc(1000));
    fs.utimesSync(join(project.state, 'cache-v1', name), new Date(), new Date(Date.now() - 1000 * (9 - at)));
  }
  cache.limit('report-', { entries: 3, bytes: 1e6 });
  expect(names.filter((name) => cache.read(name))).toEqual(['log-a', 'report-b', 'report-c', 'report-d']);
  cache.limit('report-', { entries: 3, bytes: 2500 });
  expect(names.filter((name) => cache.read(name))).toEqual(['log-a', 'report-c', 'report-d']);
});

const WORK: [string, boolean, (project: Project, recording: Recording) => unknown][] = [
  ['reads a file', true, ({ root }) => watchedFs.readFileSync(join(root, 'a.md'))],
  ['asks for the day', true, () => watchedTime(new Date()).getDate()],
  ['asks git for its refs', true, ({ root }) => new Git(root).run(['for-each-ref'])],
  ['asks for the time', false, () => new Date(watchedTime(new Date()))],
  ['writes', false, ({ root }) => watchedFs.writeFileSync(join(root, 'b.md'), '')],
  ['lists a whole tree', false, ({ root }) => watchedFs.readdirSync(root, { recursive: true })],
  ['reads by a promise', false, ({ root }) => watchedFs.promises.readFile(join(root, 'a.md'))],
  [
    'sees a variable change',
    false,
    ({ env }, recording) => {
      const watched = watchedEnvironment(env, recording);
      env.PATH = `${watched.PATH}${delimiter}/opt`;
      return watched.PATH;
    },
  ],
  ['copies the environment', false, ({ env }, recording) => ({ ...watchedEnvironment(env, recording) })],
  ['gives git another command', false, ({ root }) => new Git(root).run(['var', 'GIT_EDITOR'])],
  [
    'reads a file that has only just changed',
    false,
    ({ root }) => {
      // A time just ahead is as unsafe as one just past, and leaves a slow machine longer.
      fs.utimesSync(join(root, 'a.md'), new Date(), Math.ceil(Date.now() / 1000));
      watchedFs.readFileSync(join(root, 'a.md'));
    },
  ],
  [
    'sees a file come',
    false,
    async (project) => {
      watchedFs.existsSync(project.path('b.md'));
      project.write({ 'b.md': '' });
      await settle();
      watchedFs.existsSync(project.path('b.md'));
    },
  ],
];

test.each(WORK)('whether work can be kept that %s: %s', async (_, isComplete, work) => {
  const [project, recording] = [new Project({ 'a.md': '' }), new Recording()];
  await settle();
  await recorded(recording, async () => work(project, recording));
  expect(recording.isComplete).toBe(isComplete);
});

test('no check has a way round the recording', () => {
  const folders =
    /^(?:claims|documents|formats|report|features\/(?:loading|memory|mentions|review|\w+\/checks))\/.*\.ts$/;
  const files = fs.readdirSync(join(CHECKOUT, 'src'), { recursive: true, encoding: 'utf8' });
  const way = /(?<![`'\w])process\.env\b|Date\.now\(|= new Date\(\)|'node:(?:fs\/promises|child_process)'/;
  const found = files
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => folders.test(file) && way.test(fs.readFileSync(join(CHECKOUT, 'src', file), 'utf8')));
  // It opens the log for the commands that write to it.
  expect(found).toEqual(['features/memory/reflections/open-log.ts']);
});

test('checks that overlap in one process do not depend on the projects of each other', async () => {
  const { check } = await import(pathToFileURL(join(CHECKOUT, 'dist/index.js')).href);
  const [first, second] = [moved(), moved()];
  const checked = ({ root, env }: Project) => check({ cwd: root, env });
  await settle();
  const answers = await Promise.all([first, second].map(checked));
  expect([first, second].flatMap(keptReports)).toEqual([]);
  await checked(first);
  expect(await Promise.all([first, second].map(checked))).toEqual(answers);
  // Testing the first one's entry is no part of the second one's run.
  expect(keptReports(second).map((file) => fs.readFileSync(file, 'latin1').includes(first.root))).toEqual([false]);
});

test('the library keeps its answer too', async () => {
  const { check } = await import(pathToFileURL(join(CHECKOUT, 'dist/index.js')).href);
  const project = moved();
  const options = { cwd: project.root, env: project.env };
  await settle();
  const first = await check(options);
  const { ino } = fs.statSync(keptReports(project)[0]);
  expect([await check(options), fs.statSync(keptReports(project)[0]).ino]).toEqual([first, ino]);
  project.write({ 'CLAUDE.md': 'Be brief.\n' });
  expect((await check(options)).findings.length).toBe(first.findings.length - 1);
});
