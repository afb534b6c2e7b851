import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Project, repository, source } from '../../support/project.ts';
import { FIXING, FRESHNESS, install, rule, withMovedFile } from '../../support/rules.ts';
import { hasGit, IS_WINDOWS } from '../../support/systems.ts';
import { cloneOf, FILES, moved, PROVEN } from './clones.ts';

const READING = [
  ['check'],
  ['check', '--at', 'HEAD'],
  ['check', '--staged'],
  ['check', '--since', 'HEAD~1'],
  ['fix', '--dry-run'],
];
const ATTRIBUTES = '* diff=x filter=x merge=x\n';
const EVENTS =
  'pre-commit prepare-commit-msg commit-msg post-commit post-checkout post-index-change reference-transaction';

/** A program that notes why it was started. */
function canary({ sandbox }: Project) {
  const [program, log] = ['canary', 'started'].map((name) => join(sandbox, name).replaceAll('\\', '/'));
  fs.writeFileSync(program, `#!/bin/sh\necho "$0 $*" >> '${log}'\nexit 1\n`, { mode: 0o755 });
  return { program, starts: () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '') };
}

function configure(project: Project, settings: Record<string, string>, file = '.git/config') {
  for (const [key, value] of Object.entries(settings)) project.git('config', '--file', file, key, value);
}

function withHooks(project: Project, program: string) {
  fs.mkdirSync(project.path('.git/hooks'), { recursive: true });
  for (const event of EVENTS.split(' ')) {
    fs.copyFileSync(program, project.path(`.git/hooks/${event}`));
    configure(project, { [`hook.On=${event}.event`]: event, [`hook.On=${event}.command`]: program });
  }
}

/** The settings of `git help --config` that name a program, and those that switch one on. */
function programSettings(program: string) {
  const keys = `core.fsmonitor core.pager core.editor core.askPass core.sshCommand core.gitProxy
    core.alternateRefsCommand pager.log pager.diff-tree pager.config diff.external diff.x.command diff.x.textconv
    filter.x.clean filter.x.smudge filter.x.process merge.x.driver gpg.program gpg.ssh.program gpg.x509.program
    gpg.ssh.defaultKeyCommand gc.recentObjectsHook uploadpack.packObjectsHook trailer.x.cmd interactive.diffFilter`;
  const shell = 'credential.helper alias.log alias.ls-files alias.ls-tree alias.cat-file alias.rev-parse';
  return {
    ...Object.fromEntries(keys.split(/\s+/).map((key) => [key, program])),
    ...Object.fromEntries(shell.split(' ').map((key) => [key, `!${program}`])),
    'filter.x.required': 'true',
    'log.showSignature': 'true',
    'format.pretty': '%G?',
    ...(hasGit(2, 36) && { 'log.diffMerges': 'remerge' }),
  };
}

/** A signed tip, a move, and a merge of two edits that drops the edited file. */
function eventful() {
  const project = repository({ ...FILES, 'CLAUDE.md': '`src/auth.ts`\n`src/app.ts`\n', '.gitattributes': ATTRIBUTES });
  project.git('switch', '-qc', 'side');
  project.commit('Edit', { 'src/app.ts': `${source('app')}side\n` });
  project.git('switch', '-q', 'main');
  project.commit('Edit too', { 'src/app.ts': `main\n${source('app')}` });
  project.git('merge', '-q', '--no-commit', 'side');
  const merge = project.commit('Merge', { 'src/app.ts': null });
  project.commit('Move café', { 'src/auth.ts': null, 'lib/auth.ts': `${source('auth')}more\n`, 'src/x.ts': 'x' });
  const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n';
  const signed = join(project.sandbox, 'signed');
  fs.writeFileSync(signed, `${project.git('cat-file', 'commit', 'HEAD').replace('\n\n', signature)}\n`);
  project.git('update-ref', 'HEAD', project.git('hash-object', '-t', 'commit', '-w', '--no-filters', signed));
  return { project, merge };
}

const answers = (project: Project) => READING.map((args) => project.json(...args));

test.each(['.git/config', '.git/included'])('no program that %s names is started by reading', (file) => {
  const { project, merge } = eventful();
  project.write({ 'src/x.ts': 'staged' }).git('add', '-A');
  project.write({ 'src/x.ts': 'edited' });
  const expected = answers(project);
  expect(expected[0].findings).toMatchObject([{ fix: 'safe' }, { evidence: [{ commit: merge }] }]);
  fs.rmSync(project.state, { recursive: true });

  const { program, starts } = canary(project);
  project.write({ '.git/objects/info/alternates': `${repository({}).path('.git/objects')}\n` });
  withHooks(project, program);
  configure(project, { 'include.path': 'included' });
  configure(project, programSettings(program), file);
  const index = project.bytes('.git/index');
  const actual = answers(project);
  expect(starts()).toBe('');
  expect(actual).toEqual(expected);
  expect(project.bytes('.git/index')).toEqual(index);

  // Plain git does start it, so this test can fail.
  expect(() => project.git('diff')).toThrow();
  expect(starts()).not.toBe('');
});

test.skipIf(IS_WINDOWS)('an old git does not take "off" for the name of a file system monitor', () => {
  const project = moved();
  const { program, starts } = canary(project);
  install(project, 'false', fs.readFileSync(program, 'utf8'));
  expect(project.findings()).toEqual(PROVEN);
  expect(starts()).toBe('');
});

test.each([
  ['an upload-pack', (program: string) => ({ 'remote.origin.uploadpack': program })],
  ['ssh', (program: string) => ({ 'remote.origin.url': 'ssh://127.0.0.1/x', 'core.sshCommand': program })],
  ['ext', (program: string) => ({ 'remote.origin.url': `ext::${program}`, 'protocol.ext.allow': 'always' })],
  ['a helper', (program: string) => ({ 'remote.origin.vcs': 'x', 'alias.remote-x': `!${program}` })],
  ['a nameless helper', (program: string) => ({ 'remote.origin.url': '::x', 'alias.remote-': `!${program}` })],
])('a partial clone does not reach its promisor through %s', (_, settings) => {
  const { project, merge } = eventful();
  const clone = cloneOf(project, '--filter=blob:none');
  const { program, starts } = canary(clone);
  clone.write({ '.git/objects/info/alternates': `${repository({}).path('.git/objects')}\n` });
  configure(clone, { ...settings(program), 'core.alternateRefsCommand': program, 'protocol.allow': 'always' });
  expect(answers(clone)[0].findings).toMatchObject([{ subject: 'src/auth.ts' }, { evidence: [{ commit: merge }] }]);
  expect(starts()).toBe('');
});

test.each(['true', 'false'])(
  'a repository that is committed inside another runs nothing, with core.bare=%s',
  (bare) => {
    const project = moved();
    const { program, starts } = canary(project);
    project.git('clone', '-q', '--bare', eventful().project.root, 'inner');
    const place = { 'core.bare': bare, ...(bare === 'false' && { 'core.worktree': '.' }) };
    configure(project, { ...programSettings(program), ...place }, 'inner/config');
    project.commit('Embed', { 'inner/CLAUDE.md': '`src/auth.ts`\n', 'inner/info/attributes': ATTRIBUTES });
    for (const args of READING) for (const folder of ['.', 'inner']) project.json(...args, '-C', folder);
    expect(starts()).toBe('');
    expect(project.findings('-C', 'inner', '--at', 'HEAD')).toHaveLength(2);
  },
);

let usualAnswers: unknown;

test.each([
  { 'core.quotePath': 'true', 'core.abbrev': '5', 'color.ui': 'always', 'core.autocrlf': 'true' },
  { 'i18n.logOutputEncoding': 'UTF-16' },
  { 'i18n.commitEncoding': 'UTF-16' },
  { 'diff.orderFile': 'missing' },
  { 'diff.renames': 'copies', 'diff.renameLimit': '1', 'diff.relative': 'true', 'diff.noPrefix': 'true' },
  { 'log.diffMerges': 'combined' },
  { 'log.decorate': 'full', 'log.abbrevCommit': 'true', 'log.follow': 'true', 'log.showRoot': 'false' },
])('%o changes no answer', (settings) => {
  usualAnswers ??= answers(eventful().project);
  const { project } = eventful();
  configure(project, settings);
  expect(answers(project)).toEqual(usualAnswers);
});

test("a hook's environment does not steer git", () => {
  const project = moved();
  Object.assign(project.env, { GIT_DIR: repository({}).path('.git'), GIT_INDEX_FILE: join(project.sandbox, 'none') });
  expect(project.findings()).toEqual(PROVEN);
});

test('a commit runs no hook, whether a file or a setting names it', () => {
  const project = withMovedFile([rule(FRESHNESS, FIXING)]);
  const { program, starts } = canary(project);
  withHooks(project, program);
  // The user's own settings in the environment still hold.
  const identity = { KEY_0: 'user.name', VALUE_0: 'Me', KEY_1: 'user.email', VALUE_1: 'me@example.com', COUNT: '2' };
  for (const [name, value] of Object.entries(identity)) project.env[`GIT_CONFIG_${name}`] = value;
  expect(project.json('run', '--execute')).toMatchObject({ exit: 0, executed: true });
  expect(starts()).toBe('');
  expect(project.git('log', '-1', '--format=%an: %s')).toMatch(/^Me: GC: fix 1 finding/);
});

test('a commit message is labelled with the encoding that it has', () => {
  const project = withMovedFile([rule(FRESHNESS, FIXING)], { 'CLAUDE.md': '`src/café.ts`\n', 'src/café.ts': 'é' });
  project.move('src/café.ts', 'lib/café.ts');
  configure(project, { 'i18n.commitEncoding': 'ISO-8859-1', 'diff.orderFile': 'missing' });
  expect(project.json('run', '--execute').exit).toBe(0);
  expect(project.git('log', '-1', '--encoding=UTF-8', '--format=%b')).toContain('lib/café.ts');
});
