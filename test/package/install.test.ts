// One release is made, and then installed in every way that the manual names.

import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { list } from 'tar';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { AFTER, BEFORE, movedFile } from '../doors/cli/moved.ts';
import { programNamed } from '../support/programs.ts';
import { CHECKOUT, json, Project, repository } from '../support/project.ts';
import { CODE, GUIDE, LEDGER, saved, WITNESSES } from '../support/review.ts';
import { FIXING, FRESHNESS, install, rule, withMovedFile } from '../support/rules.ts';
import { onRunner } from '../support/runner.ts';
import { makeScratchFolder } from '../support/scratch.ts';
import { IS_WINDOWS } from '../support/systems.ts';
import { STORAGE } from '../support/trim.ts';
import { commitSource, git, npm, TAG, tryNpm, VERSION } from './release.ts';

const SLOW = 600_000;
const scratch = makeScratchFolder();
const source = join(scratch, 'source');
/** A clone of the tag. */
const built = join(scratch, 'built');
const tarball = join(scratch, `harness-gc-${VERSION}.tgz`);
const address = `git+${pathToFileURL(source)}`;
/** With these, an install fails if it needs any other package. */
const offline = ['--offline', '--cache', join(scratch, 'empty-cache')];
const stateOfSource = () =>
  ['status --porcelain --ignored', 'branch -vv'].map((line) => git(source, ...line.split(' ')));
let before: string[];
let commit: string;

beforeAll(() => {
  commitSource(source);
  before = stateOfSource();
  npm(source, 'run', 'release', '--', '--out', scratch);
  commit = git(source, 'rev-parse', `${TAG}^{commit}`);
  git(scratch, 'clone', '-q', '--branch', TAG, source, built);
}, SLOW);

afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }), SLOW);

/** Runs the command that npm put there, in a project. */
function commandIn(bin: string, { root, env }: Project) {
  return (...args: string[]) => {
    const program = join(bin, IS_WINDOWS ? 'harness-gc.cmd' : 'harness-gc');
    const { status, stdout, stderr } = spawnSync(program, [...args, '--json'], { cwd: root, env, shell: IS_WINDOWS });
    return { status, stderr: String(stderr), ...JSON.parse(String(stdout)) };
  };
}

function installGlobally(name: string, ...args: string[]) {
  const prefix = join(scratch, name);
  npm(scratch, 'install', '--global', '--allow-git=root', '--prefix', prefix, ...args);
  return IS_WINDOWS ? prefix : join(prefix, 'bin');
}

function expectToWork(bin: string) {
  const page = `${GUIDE}\n## Storage\n\n${STORAGE}\n`;
  const { project } = movedFile({ ...CODE, 'CLAUDE.md': page, 'AGENTS.md': BEFORE });
  project.write({ 'harness-gc.json': '{ "ignore": ["vendor/"], } // loads the bundled parsers' });
  const run = commandIn(bin, project);
  const done = { status: 0, stderr: '', executed: true };

  const stale = { file: 'AGENTS.md', suggestion: 'src/new/a.ts' };
  expect(run('check', '--only', 'stale-path')).toMatchObject({ status: 1, findings: [stale] });
  expect([run('fix', '--only', 'stale-path', '--execute'), project.read('AGENTS.md')]).toMatchObject([done, AFTER]);

  const { id } = run('review', 'CLAUDE.md').result.passages[0];
  const answer = saved(project, { passages: [{ id, findings: [], witnesses: [WITNESSES[0]] }] });
  expect(run('review', '--answer', answer, '--execute')).toMatchObject(done);
  expect(project.read(LEDGER)).toContain('MAX_RETRIES = 3');

  expect(run('trim', 'CLAUDE.md', '--execute')).toMatchObject(done);
  expect(project.read('CLAUDE.md')).not.toContain('shard_7');

  expect([run('undo'), run('undo'), run('undo')]).toMatchObject([done, done, done]);
  expect(project.git('status', '--porcelain')).toBe('?? harness-gc.json');
}

/** What the workflows of `init` use, or why there are none. */
function actionOf(bin: string, ...flags: string[]) {
  const project = repository({});
  const { error } = commandIn(bin, project)('init', '--workflow', ...flags);
  return error?.hint ?? /uses: (?!actions\/)(.*)/.exec(project.read('.github/workflows/harness-gc-gate.yml'))?.[1];
}

test('a release adds a tag on top of the source, and changes no file and no branch', () => {
  expect([stateOfSource(), git(source, 'rev-parse', `${TAG}^`)]).toEqual([before, git(source, 'rev-parse', 'main')]);
});

test('a release is refused with all its reasons', () => {
  const other = join(scratch, 'other');
  git(scratch, 'clone', '-q', source, other);
  fs.writeFileSync(join(other, 'CHANGELOG.md'), `## Unreleased\n\n## ${VERSION}\n`);
  fs.writeFileSync(join(other, '.claude-plugin/plugin.json'), json({ version: '0.0.1' }));
  const { status, stderr } = tryNpm(other, 'run', '--silent', 'release');
  expect([status, ...stderr.trim().split('\n')]).toEqual([
    1,
    expect.stringContaining('Commit or remove them'),
    ' M .claude-plugin/plugin.json',
    ' M CHANGELOG.md',
    expect.stringContaining(`The tag ${TAG} exists`),
    expect.stringContaining('plugin.json has the version 0.0.1'),
    expect.stringContaining(`the heading "## ${VERSION}"`),
    expect.stringContaining('Run: npm ci'),
    'No release was made.',
  ]);
});

test('the tarball is small, and holds the build, the plugin, the schema and the licences, and no source', () => {
  const paths: string[] = [];
  list({ file: tarball, sync: true, onReadEntry: ({ path }) => paths.push(path.replace('package/', '')) });
  expect(paths.filter((path) => !/^dist\/(?:command\/|library\/|types\/)/.test(path)).sort()).toEqual([
    '.claude-plugin/marketplace.json',
    'LICENSE',
    'README.md',
    'bin/action.cjs',
    'bin/harness-gc.cjs',
    'dist/.claude-plugin/plugin.json',
    'dist/THIRD-PARTY-LICENSES.txt',
    'dist/action.cjs',
    'dist/index.js',
    'dist/launch.cjs',
    'dist/plugin/launch.cjs',
    'dist/plugin/skills/gc/SKILL.md',
    'dist/release.json',
    'package.json',
    'plugin/lsp/.claude-plugin/plugin.json',
    'schema/harness-gc.schema.json',
  ]);
  expect(fs.statSync(tarball).size).toBeLessThan(3_000_000);
  expect(git(built, 'show', 'HEAD:dist/THIRD-PARTY-LICENSES.txt')).toMatch(/^commander [\d.]+ \(MIT\)$/m);
});

test("the tag has nothing to install, and names its repository without the remote's password", () => {
  const manifest = JSON.parse(git(built, 'show', 'HEAD:package.json'));
  expect(Object.keys(manifest).filter((key) => /scripts|dependencies$/i.test(key))).toEqual(['peerDependencies']);
  expect(manifest.repository.url).toBe('git+https://github.com/acme/harness-gc.git');
  expect(git(built, 'ls-files', '*lock*.json', 'src', 'scripts')).toBe('');
  expect(git(built, 'archive', 'HEAD', 'dist/release.json')).toContain(`"commit": "${commit}"`);
});

test('from the tarball, it checks, fixes, reviews, trims and undoes, and knows its own commit', () => {
  const bin = installGlobally('from-tarball', ...offline, tarball);
  expectToWork(bin);
  expect([actionOf(bin), actionOf(bin, '--action', 'mill/copy')]).toEqual([
    `acme/harness-gc@${commit} # ${TAG}`,
    `mill/copy@${commit} # ${TAG}`,
  ]);
  const queued = commandIn(bin, new Project())('fleet', 'check', '.', '--queue', 'redis://127.0.0.1:1');
  expect(queued.error.hint).toContain('npm install --global bullmq@6 ioredis@6');

  // On another server, the same name may be anybody's.
  const elsewhere = repository({});
  elsewhere.git('remote', 'add', 'origin', 'git@code.example.com:mill/shop.git');
  expect(commandIn(bin, elsewhere)('init', '--workflow').error.hint).toBe('Add --action OWNER/NAME.');
});

test('from the tag, it does the same, and knows its tag', () => {
  const bin = installGlobally('from-tag', ...offline, `${address}#${TAG}`);
  expectToWork(bin);
  expect(actionOf(bin)).toBe(`acme/harness-gc@${TAG}`);
});

test('from a git URL of the source, it builds itself and does the same, and asks for its address', {
  timeout: SLOW,
}, () => {
  const bin = installGlobally('from-source', '--prefer-offline', address);
  expectToWork(bin);
  expect(actionOf(bin)).toMatch(/^Add --action OWNER\/NAME@REF/);
});

test('from a clone, by the line of the README, it does the same', { timeout: SLOW }, () => {
  // The install builds in the clone, and the other tests need `source` as it is.
  const [clone, prefix] = [join(scratch, 'clone'), join(scratch, 'from-clone')];
  git(scratch, 'clone', '-q', source, clone);
  fs.symlinkSync(join(CHECKOUT, 'node_modules'), join(clone, 'node_modules'), 'junction');
  npm(clone, 'install', '--global', '.', '--prefix', prefix, ...offline);
  expectToWork(IS_WINDOWS ? prefix : join(prefix, 'bin'));
});

test('the Action runs from the tag, and starts no npm', async () => {
  const project = withMovedFile([rule(FRESHNESS, FIXING)]);
  install(project, 'npm', '#!/bin/sh\nexit 1\n');
  const { server, job } = await onRunner(project, built);
  expect(await job({ command: 'check' })).toMatchObject({ status: 1, outputs: { findings: '1' } });
  expect(await job()).toMatchObject({ status: 0, outputs: { 'pull-request': `${server.url}/acme/shop/pull/1` } });
  expect(git(built, 'status', '--porcelain', '--ignored')).toBe('');
});

test.skipIf(IS_WINDOWS)(
  "the tag's plugin works from a copy of its own folder, which has no `bin` and no lock file",
  () => {
    const { project } = movedFile();
    const { plugins } = JSON.parse(git(built, 'show', 'HEAD:.claude-plugin/marketplace.json'));
    const copy = join(project.sandbox, 'plugin cache');
    fs.cpSync(join(built, plugins[0].source), copy, { recursive: true });
    expect(fs.readdirSync(copy).filter((name) => /^(?:bin|package.*)$/.test(name))).toEqual([]);
    const { hooks, skills } = JSON.parse(fs.readFileSync(join(copy, '.claude-plugin/plugin.json'), 'utf8'));
    expect(fs.readdirSync(join(copy, skills))).toEqual(['gc']);
    const options = { cwd: project.root, env: { ...project.env, CLAUDE_PLUGIN_ROOT: copy }, input: '{}' };
    expect(String(execFileSync('sh', ['-c', hooks.SessionStart[0].hooks[0].command], options))).toContain('was moved');
  },
);

// Before 4.6.1 it packs a hook's repository, and since then it installs that as a git URL. `.ci/run` gives the old one this name.
for (const program of ['pre-commit', 'pre-commit-3.2'])
  test.skipIf(!programNamed(program))(
    `${program} installs the tag, and stops only a commit that breaks the instructions`,
    () => {
      const config = { repos: [{ repo: source, rev: TAG, hooks: [{ id: 'harness-gc' }] }] };
      const { project } = movedFile({ '.pre-commit-config.yaml': json(config) });
      Object.assign(project.env, { npm_config_offline: 'true', npm_config_update_notifier: 'false' });
      execFileSync(program, ['install'], { cwd: project.root, env: project.env });
      const mended = project.commit('Mend', { 'CLAUDE.md': AFTER });
      expect(() => project.move('src/new/a.ts', 'src/newer/a.ts')).toThrow(
        /src\/new\/a.ts was moved to src\/newer\/a.ts/,
      );
      expect(project.git('rev-parse', 'HEAD')).toBe(mended);
    },
  );

const CONSUMER = `
import { check, type Finding, fix, Refusal, undo, UserError } from 'harness-gc';

export async function use(cwd: string) {
  const findings: Finding[] = (await check({ cwd, only: ['stale-path'] })).findings;
  const preview = await fix({ cwd });
  const { executed, runId } = await fix({ cwd, execute: true });
  const left = (await check({ cwd })).findings.length;
  await undo({ cwd, runId });
  // @ts-expect-error: the options are typed
  const failure = await check({ cwd, only: [''], color: true }).catch((error: unknown) => error);
  const isUserError = failure instanceof UserError && !(failure instanceof Refusal);
  return { suggestions: findings.map(({ suggestion }) => suggestion), plan: preview.plan, executed, left, isUserError };
}
`;

test('a TypeScript project compiles against the library, and runs it', () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false };
  const consumer = new Project({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'use.ts': CONSUMER,
    'main.js': "import { use } from './use.js'; console.log(JSON.stringify(await use(process.argv[2])));",
  });
  npm(consumer.root, 'install', ...offline, tarball);
  const node = (...args: string[]) => {
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: consumer.root, env: consumer.env });
    return `${stdout}${stderr}`;
  };
  expect(node(join(CHECKOUT, 'node_modules/typescript/bin/tsc'))).toBe('');

  const { project } = movedFile();
  expect(JSON.parse(node('main.js', project.root))).toEqual({
    suggestions: ['src/new/a.ts'],
    plan: [{ op: 'edit', path: 'CLAUDE.md' }],
    executed: true,
    left: 0,
    isUserError: true,
  });
  expect(project.read('CLAUDE.md')).toBe(BEFORE);
});
