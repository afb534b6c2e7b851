import fs from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ownIndexes } from '../../src/features/code/registries/python-addresses.ts';
import { runProgram } from '../../src/system/programs/run.ts';
import { batchLine } from '../../src/system/programs/windows.ts';
import { CHECKOUT, Project, repository } from '../support/project.ts';
import { IS_WINDOWS } from '../support/systems.ts';
import { FILES, moved, PROVEN } from '../system/git/clones.ts';

function withHabit(project: Project, HABIT: string) {
  const NODE_OPTIONS = `--require ${JSON.stringify(join(CHECKOUT, 'test/support/foreign.cjs'))}`;
  Object.assign(project.env, { HABIT, NODE_OPTIONS });
  return project;
}

test.each([
  ['other-case', 'docs'],
  ['decomposed', 'café'],
  ['onedrive', 'docs'],
])('a folder is read under the name that git has for it: %s', (habit, folder) => {
  const project = repository({ ...FILES, 'CLAUDE.md': '', [`${folder}/CLAUDE.md`]: FILES['CLAUDE.md'] });
  project.move('src/auth.ts', 'lib/auth.ts');
  expect(withHabit(project, habit).findings()).toEqual(PROVEN.map((finding) => `${folder}/${finding}`));
});

test('on Windows, a file that a scanner holds open is replaced once it is free', () => {
  const project = withHabit(moved(), 'scanner');
  expect(project.json('fix', '--execute')).toMatchObject({ exit: 0, executed: true });
  expect(project.read('CLAUDE.md')).toBe('See `lib/auth.ts`.\n');
});

test('on Windows, what the holder of a file writes meanwhile is not replaced', () => {
  const project = withHabit(moved(), 'writer');
  expect(project.json('fix', '--execute').exit).toBe(2);
  expect(project.read('CLAUDE.md')).toBe('See `src/auth.ts`.\nMine.\n');
});

test("on Windows, the hosts' files are in the profile, wherever HOME points", () => {
  const project = withHabit(repository({}), 'windows').write({ '../profile/.claude/CLAUDE.md': '@gone.md\n' });
  project.env.USERPROFILE = join(project.sandbox, 'profile');
  expect(project.findings('--user')).toEqual([expect.stringContaining('~/.claude/CLAUDE.md:1')]);
});

test.each([
  ['win32', 'pip/pip.ini'],
  ['darwin', 'Library/Application Support/pip/pip.conf'],
])("pip's settings are found on %s", async (platform, file) => {
  const { root } = new Project({ [file]: '[global]\nindex-url = http://127.0.0.1/simple\n' });
  vi.stubGlobal('process', { ...process, platform });
  const indexes = ownIndexes({ HOME: root, APPDATA: root });
  vi.unstubAllGlobals();
  expect((await indexes).main[0]?.url).toBe('http://127.0.0.1/simple');
});

test('a path of another commit may be named through a linked folder, as /tmp is on macOS', () => {
  const project = moved();
  project.commit('Drop', { 'CLAUDE.md': null });
  const linked = join(project.sandbox, 'linked');
  fs.symlinkSync(project.root, linked, 'junction');
  expect(project.findings('--at', 'HEAD~1', join(linked, 'CLAUDE.md'))).toEqual(PROVEN);
});

test('no word for a batch file can end its quotes, or name a variable', () => {
  expect(batchLine('C:\\a b\\x.cmd', ['{"a":"b & c"}', '%PATH%', 'end\\', 'a\\"b'])).toBe(
    '"C:\\a b\\x.cmd" "{""a"":""b & c""}" "%%cd:~,%PATH%%cd:~,%" "end\\\\" "a\\\\""b"',
  );
  expect(batchLine('x.cmd', ['two\nlines'])).toBeUndefined();
});

test.runIf(IS_WINDOWS)('a batch file of npm hands JSON on to its program', async () => {
  const shim = `@"${process.execPath}" "%~dp0echo.cjs" %*\r\n`;
  const project = new Project({
    'a b/x.cmd': shim,
    'a b/echo.cjs': 'console.log(JSON.stringify(process.argv.slice(2)))',
  });
  const args = ['{"a":"b & c"}', 'two words', `end${sep}`];
  const { stdout } = await runProgram(project.path('a b/x.cmd'), args, { cwd: project.root, env: project.env });
  expect(JSON.parse(stdout)).toEqual(args);
});

test('on Windows, a hook names its program in the quotes that every shell there knows', () => {
  const renaming = "process.nextTick(() => (process.argv[1] = 'C:\\\\My Tools\\\\cli.js'));";
  const project = withHabit(repository({ 'as.cjs': renaming }), 'windows');
  project.env.NODE_OPTIONS += ' --require ./as.cjs';
  expect(project.json('init', '--hooks', 'codex').exit).toBe(0);
  const [{ hooks }] = JSON.parse(project.read('.codex/hooks.json')).hooks.SessionStart;
  expect(hooks[0].command).toBe('node "C:\\My Tools\\cli.js" hook session-start');
});
