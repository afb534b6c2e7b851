import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editorOn } from '../../support/editor.ts';
import { CHECKOUT, json, Project, repository, source } from '../../support/project.ts';

const PAGE = '# Shop\n\nLogins are in `src/auth.ts`.\n\nPrices are in `src/price.ts`.\n';
const SOURCES = { 'src/auth.ts': source('auth'), 'src/price.ts': source('price') };
const STALE = '2:15 error stale-path src/auth.ts';
const TOKEN = `ghp_${'Zq7mK2xW9pLr4Tn8Vb3Yc6Hd1Fs5Gj0AeUoI'}`;

function moved(files = {}) {
  const project = repository({ 'CLAUDE.md': PAGE, ...SOURCES, ...files });
  project.move('src/auth.ts', 'src/identity/auth.ts', 'Split auth');
  return project;
}

async function opened(project: Project, setup?: Parameters<typeof editorOn>[1]) {
  const editor = await editorOn(project, setup);
  editor.open('CLAUDE.md');
  await editor.settled('CLAUDE.md');
  return editor;
}

test('shows a finding with its evidence, fixes it in the buffer, and ends when told to', async () => {
  const project = moved();
  const editor = await opened(project);
  expect(editor.shown('CLAUDE.md')).toEqual([STALE]);
  expect((await editor.hover('CLAUDE.md', 2, 18))?.contents.value).toMatch(/^error `stale-path`: .*\n\n- .*Split auth/);
  expect(await editor.hover('CLAUDE.md', 2, 3)).toBeNull();
  expect(await editor.actions('CLAUDE.md', 4)).toEqual([]);

  const actions = await editor.actions('CLAUDE.md', 2);
  expect(actions.map(({ title, isPreferred }) => [title, isPreferred])).toEqual([
    ['Change src/auth.ts to src/identity/auth.ts', true],
    ['Ignore stale-path for src/auth.ts: the finding is wrong', undefined],
    ['Ignore stale-path for src/auth.ts: it is meant to be so', undefined],
  ]);
  await editor.choose(actions[0]);
  expect(editor.text('CLAUDE.md')).toBe(PAGE.replace('src/auth', 'src/identity/auth'));
  expect(await editor.settled('CLAUDE.md')).toEqual([]);
  expect(project.git('status', '--porcelain')).toBe('');

  // The change is thrown away, so the file on disk counts again.
  editor.close('CLAUDE.md');
  expect(await editor.settled('CLAUDE.md')).toEqual(['2:15 error stale-path']);
  await editor.connection.sendRequest('shutdown');
  editor.notify('exit', {});
  expect(await once(editor.server, 'exit')).toEqual([0, null]);
});

test('the first answer to each edit is what a check of the saved file finds', async () => {
  const project = moved({
    'CLAUDE.md': `${PAGE}\nCall \`computeTotal()\`, then \`npm run bundle\`. See [above](#shop).\n\n@docs/gone.md\n`,
    'src/total.ts': 'export function computeTotal() {}\nexport const other = 1;\n',
    'package.json': json({ scripts: { bundle: 'x', lint: 'y' } }),
  });
  project.commit('Prune', {
    'src/total.ts': 'export const other = 1;\n',
    'package.json': json({ scripts: { lint: 'y' } }),
  });
  const editor = await opened(project);
  expect(editor.shown('CLAUDE.md').map((line) => line.split(' ')[2])).toEqual([
    'stale-path',
    'stale-symbol',
    'stale-command',
    'broken-import',
  ]);
  for (const [old, text] of [
    ['# Shop\n', '# Shop\n\nTwo more\nlines.\n'],
    ['src/price.ts', 'src/auth.ts'],
    ['run bundle', 'run lint'],
    ['Call `computeTotal()`', 'Think'],
  ]) {
    const before = editor.shown('CLAUDE.md');
    const answer = await editor.type('CLAUDE.md', old, text);
    expect(answer, text).not.toEqual(before);
    expect(await editor.settled('CLAUDE.md'), text).toEqual(answer);
  }
  expect((await editor.type('CLAUDE.md', '# Shop', '# Store')).join()).toContain('stale-link #shop');
  await editor.settled('CLAUDE.md');
  project.write({ 'CLAUDE.md': editor.text('CLAUDE.md') ?? '' });
  const saved = project
    .json('check')
    .findings.map(({ line, column, severity, check }) => [`${line - 1}:${column - 1}`, severity, check].join(' '));
  expect(editor.shown('CLAUDE.md').map((line) => line.split(' ', 3).join(' '))).toEqual(saved);
});

test.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n'), (text: string) => Buffer.from(text)],
  ['a byte order mark that the editor drops', String, (text: string) => Buffer.from(`\ufeff${text}`)],
  ['a byte order mark that it keeps', (text: string) => `\ufeff${text}`, (text: string) => Buffer.from(text)],
  ['UTF-16', String, (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('ranges and fixes fit a file with %s, and with wide characters', async (_, inEditor, onDisk) => {
  const text = inEditor('Logins 🔑 für 日本 are in `src/auth.ts`.\n\nTests 🧪 cover `src/auth.ts` well.\n');
  const editor = await editorOn(moved({ 'CLAUDE.md': onDisk(text) }), { args: ['--only', 'stale-path'] });
  const marked = (lines: string[]) => lines.map((line) => line.replace(/:\d+/, ''));
  editor.open('CLAUDE.md', text);
  const both = ['0 error stale-path src/auth.ts', '2 error stale-path src/auth.ts'];
  expect(marked(await editor.settled('CLAUDE.md'))).toEqual(both);
  expect(marked(await editor.type('CLAUDE.md', 'well.', inEditor('well.\n\n😀').replace('\ufeff', '')))).toEqual(both);
  const typed = editor.text('CLAUDE.md');
  const [all, ...others] = await editor.actions('CLAUDE.md', 0, { only: ['source.fixAll'] });
  expect([all.title, others]).toEqual(['Apply 2 safe fixes in this file', []]);
  await editor.choose(all);
  expect(editor.text('CLAUDE.md')).toBe(typed?.replaceAll('src/auth', 'src/identity/auth'));
});

test.each([
  ['watches files for us', { didChangeWatchedFiles: { dynamicRegistration: true } }],
  ['does not', {}],
])('follows a move and its commit in a file that is not open, for an editor that %s', async (_, workspace) => {
  const project = repository({ 'CLAUDE.md': PAGE, ...SOURCES });
  const editor = await editorOn(project, { workspace });
  expect(await editor.settled('CLAUDE.md')).toEqual([]);
  const isWatching = 'didChangeWatchedFiles' in workspace;
  expect(editor.registered).toEqual(isWatching ? ['workspace/didChangeWatchedFiles'] : []);

  fs.renameSync(project.path('src/auth.ts'), project.path('src/login.ts'));
  if (isWatching) editor.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: editor.uri('src'), type: 2 }] });
  await editor.until(() => editor.shown('CLAUDE.md').length > 0);
  editor.open('CLAUDE.md');
  expect(await editor.settled('CLAUDE.md')).toEqual([STALE]);
  expect((await editor.hover('CLAUDE.md', 2, 18))?.contents.value).not.toContain('Rename auth');

  project.commit('Rename auth');
  await editor.settled('CLAUDE.md');
  expect((await editor.hover('CLAUDE.md', 2, 18))?.contents.value).toContain('Rename auth');
  await editor.choose((await editor.actions('CLAUDE.md', 2))[0]);
  expect(editor.text('CLAUDE.md')).toContain('`src/login.ts`');
});

test('below a stray carriage return, where editors count lines differently, a fix goes through the applier', async () => {
  const page = `Loaded 10%\r100%\n\n${PAGE}`;
  const project = moved({ 'CLAUDE.md': page });
  const editor = await opened(project);
  expect(await editor.actions('CLAUDE.md', 5, { only: ['source.fixAll'] })).toEqual([]);
  const [fix] = await editor.actions('CLAUDE.md', 5);
  await editor.choose(fix);
  expect([editor.text('CLAUDE.md'), project.read('CLAUDE.md')]).toEqual([page, page.replace('src/', 'src/identity/')]);
});

test('notices a first file in an empty folder, a change of .gitignore, and a commit in a linked worktree', async () => {
  const project = repository({ 'CLAUDE.md': PAGE, ...SOURCES, '.gitignore': '# Nothing yet\n' });
  const tree = join(project.sandbox, 'second tree');
  project.git('worktree', 'add', '-q', '-b', 'second', tree);
  fs.mkdirSync(join(tree, 'apps/web'), { recursive: true });
  const [page, added] = [join(tree, 'CLAUDE.md'), join(tree, 'apps/web/SECRETS.md')];
  const editor = await editorOn(project, { folders: [tree], args: ['--docs'] });
  // A check that starts just after a change is repeated, and that would hide one that goes unnoticed.
  const quiet = async (file: string) => (await editor.settled(file)) && editor.settled(file);
  await quiet(added);
  fs.writeFileSync(added, 'See [the list](list.md).\n');
  expect(await quiet(added)).toEqual([expect.stringContaining('stale-link')]);
  fs.appendFileSync(join(tree, '.gitignore'), 'SECRETS.md\n');
  expect(await quiet(added)).toEqual([]);

  fs.rmSync(join(tree, 'src/auth.ts'));
  editor.open(page);
  await quiet(page);
  project.git('-C', tree, 'commit', '-qam', 'Drop logins');
  await editor.settled(page);
  expect((await editor.hover(page, 2, 18))?.contents.value).toContain('Drop logins');
});

test('"ignore" writes the policy through the applier, and the command line agrees', async () => {
  const project = moved();
  const editor = await opened(project);
  await editor.type('CLAUDE.md', 'Shop', 'Store');
  await editor.choose((await editor.actions('CLAUDE.md', 2))[2]);
  expect(editor.shown('CLAUDE.md')).toEqual([]);
  expect(JSON.parse(project.read('harness-gc.json')).ignore).toMatchObject([
    { file: 'CLAUDE.md', check: 'stale-path', reason: 'It is meant to be so' },
  ]);
  expect(await editor.type('CLAUDE.md', 'Store', 'Mall')).toEqual([]);
  expect(project.findings()).toEqual([]);

  expect(editor.messages).toEqual([expect.stringMatching(/Silenced 1 finding .* harness-gc undo \S+$/)]);
  expect(project.run('undo').status).toBe(0);
  await editor.until(() => editor.shown('CLAUDE.md').length > 0);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('"ignore" edits a policy that is open, and never writes over its unsaved changes', async () => {
  const project = moved({ 'harness-gc.json': '{\n  "version": 1\n}\n' });
  const typed = '{\n  // Ours\n  "version": 1\n}\n';
  const [editor, plain] = [await opened(project), await opened(project, { workspace: {} })];
  for (const one of [editor, plain]) {
    one.open('harness-gc.json', typed);
    await one.choose((await one.actions('CLAUDE.md', 2))[1]);
  }
  expect(editor.text('harness-gc.json')).toMatch(/\/\/ Ours\n.*"reason": "The finding is wrong"/s);
  expect(await editor.settled('CLAUDE.md')).toEqual([]);
  expect(plain.messages).toEqual([expect.stringContaining('harness-gc.json has unsaved changes')]);
  expect(project.git('status', '--porcelain')).toBe('');
});

test.skipIf(process.platform === 'win32')('a fix that is no edit of text goes through the applier', async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/stop.sh' }] }] };
  const project = repository({ '.claude/settings.json': json({ hooks }), 'stop.sh': '#!/bin/sh\ntouch ran\n' });
  const editor = await editorOn(project);
  editor.open('.claude/settings.json');
  const [finding = ''] = await editor.settled('.claude/settings.json');
  const [fix] = await editor.actions('.claude/settings.json', Number.parseInt(finding, 10));
  await editor.choose(fix);
  expect(editor.shown('.claude/settings.json')).toEqual([]);
  expect(project.git('status', '--porcelain')).toBe('M stop.sh');
  project.run('undo');
  expect(project.git('status', '--porcelain')).toBe('');

  await editor.execute('harness-gc.fix', editor.uri('.claude/settings.json'), 'abc');
  expect(editor.messages.at(-1)).toContain('There is no finding with the id abc');
});

test('honours the baseline and the severities, also while typing', async () => {
  const project = moved({ 'harness-gc.json': json({ severity: { 'stale-path': 'warning' } }) });
  project.run('baseline');
  project.move('src/price.ts', 'src/cost/price.ts');
  const editor = await opened(project);
  expect(editor.shown('CLAUDE.md')).toEqual(['4:15 warning stale-path src/price.ts']);
  expect(await editor.type('CLAUDE.md', '\n', '\n\n')).toEqual(['5:15 warning stale-path src/price.ts']);
  expect((await opened(project, { args: ['--no-baseline', '--stdio'] })).shown('CLAUDE.md')).toHaveLength(2);
});

test('a broken policy is marked and told once, and the findings return when it is mended', async () => {
  const project = moved({ 'harness-gc.json': '{\n  "version": 1\n  "ignore": []\n}\n' });
  const editor = await opened(project);
  expect(editor.shown('harness-gc.json')).toEqual([expect.stringMatching(/^2:2 error a comma is missing/)]);
  expect(await editor.type('CLAUDE.md', 'Shop', 'Store')).toEqual([]);
  expect(await editor.settled('CLAUDE.md')).toEqual([]);
  expect(editor.messages).toEqual([expect.stringContaining('is not checked: harness-gc.json:3:3: a comma is missing')]);

  project.write({ 'harness-gc.json': '{}' });
  await editor.until(() => editor.shown('CLAUDE.md').length > 0);
  expect([editor.shown('CLAUDE.md'), editor.shown('harness-gc.json')]).toEqual([[STALE], []]);
});

test('a pasted secret is marked at the next pause, and is in nothing that the server sends', async () => {
  const editor = await opened(moved());
  await editor.type('CLAUDE.md', 'Prices', `Use ${TOKEN} and [this](docs/${TOKEN}.md). Prices`);
  await editor.until(() => editor.shown('CLAUDE.md').includes(`4:4 error leaked-secret ${TOKEN}`));
  expect((await editor.hover('CLAUDE.md', 4, 70))?.contents.value).toContain('stale-link');
  expect((await editor.actions('CLAUDE.md', 4)).length).toBeGreaterThan(2);
  expect(editor.traffic).not.toContain(TOKEN.slice(4, 16));
});

test("runs none of the project's programs, even trusted ones", async () => {
  const project = moved({ 'package.json': json({ devDependencies: { knip: '6' } }), 'knip.json': '{}', 'a.js': '' });
  const mark = join(project.sandbox, 'ran');
  project.write({ '.gitignore': 'node_modules\n', 'node_modules/.bin/knip': `#!/bin/sh\ntouch ${mark}\necho {}\n` });
  fs.chmodSync(project.path('node_modules/.bin/knip'), 0o755);
  project.run('trust');
  await opened(project, { args: ['--only', 'dead-code'] });
  expect(fs.existsSync(mark)).toBe(false);
  project.run('check', '--only', 'dead-code');
  expect(fs.existsSync(mark)).toBe(true);
});

test('answers under the names that the editor uses, through links and with spaces', async () => {
  const project = moved({
    'AGENTS.md': PAGE,
    'CLAUDE.md': { link: 'AGENTS.md' },
    '.claude/rules/für alle #1.md': PAGE,
  });
  const way = join(project.sandbox, 'my projects');
  fs.symlinkSync(project.root, way, 'junction');
  const editor = await editorOn(project, { folders: [way] });
  const [real, link, rule] = ['AGENTS.md', 'CLAUDE.md', '.claude/rules/für alle #1.md'].map((name) => join(way, name));
  const stale = (file: string) => editor.shown(file).filter((line) => line.includes('stale-path'));
  await editor.settled(real);
  expect([real, rule].map(stale)).toEqual([['2:15 error stale-path'], ['2:15 error stale-path']]);

  editor.open(link);
  await editor.settled(link);
  expect([real, link].map(stale)).toEqual([[], [STALE]]);
  await editor.choose((await editor.actions(link, 2))[0]);
  expect(editor.text(link)).toContain('src/identity/auth.ts');
  expect(editor.published.filter(({ uri }) => !uri.startsWith(editor.uri(way)))).toEqual([]);
});

test('serves several folders, with or without git, as they come and go', async () => {
  const [project, plain] = [moved(), new Project({ 'AGENTS.md': 'See [the guide](docs/guide.md).\n' })];
  const [page, folder] = [plain.path('AGENTS.md'), { name: 'plain', uri: '' }];
  const editor = await editorOn(project);
  folder.uri = editor.uri(plain.root);
  editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [folder], removed: [] } });
  expect(await editor.settled(page)).toEqual([expect.stringMatching(/^0:16 \w+ stale-link$/)]);
  expect(editor.shown('CLAUDE.md')).toHaveLength(1);

  plain.write({ 'docs/guide.md': '# Guide\n' });
  await editor.until(() => editor.shown(page).length === 0);
  const removed = [{ name: '.', uri: editor.uri('.') }];
  editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed } });
  expect(await editor.settled('CLAUDE.md')).toEqual([]);

  // An open document needs no folder, if it is in a repository.
  editor.open('CLAUDE.md');
  expect(await editor.settled('CLAUDE.md')).toEqual([STALE]);
});

test('checks a file that was never saved, but no deleted one, and no page that agents do not read', async () => {
  const project = moved({ 'NOTES.md': PAGE });
  const editor = await opened(project, { args: ['--open-files'] });
  editor.open('.claude/rules/new.md', 'See [the guide](guide.md).\n');
  editor.open('NOTES.md');
  editor.notify('textDocument/didOpen', {
    textDocument: { uri: 'untitled:1', languageId: '', version: 1, text: PAGE },
  });
  project.write({ 'CLAUDE.md': null, 'AGENTS.md': 'See [the guide](guide.md).\n' });
  expect(await editor.settled('.claude/rules/new.md')).toEqual([expect.stringContaining('stale-link guide.md')]);
  expect(['CLAUDE.md', 'NOTES.md', 'AGENTS.md'].flatMap((file) => editor.shown(file))).toEqual([]);
  expect(editor.messages).toEqual([]);
});

test('an open file that is not edited does not hide a newer one on disk', async () => {
  const project = moved({ 'harness-gc.json': '{}\n' });
  const editor = await opened(project);
  editor.open('harness-gc.json');
  await editor.settled('CLAUDE.md');
  project.run('ignore', 'CLAUDE.md:3', '--reason', 'On purpose');
  expect(await editor.settled('CLAUDE.md')).toEqual([]);
  // Once it is edited, saving it would bring the finding back.
  await editor.type('harness-gc.json', '{}', '{ }');
  expect(await editor.settled('CLAUDE.md')).toEqual([STALE]);
});

test("the plugin's server starts, and speaks of open files only", async () => {
  const manifest = JSON.parse(fs.readFileSync(join(CHECKOUT, 'plugin/lsp/.claude-plugin/plugin.json'), 'utf8'));
  const { command, args } = manifest.lspServers['harness-gc'];
  expect([command, args[0]]).toEqual(['harness-gc', 'lsp']);
  const editor = await opened(moved({ '.claude/rules/logins.md': PAGE }), { args: args.slice(1) });
  expect(editor.published.map(({ uri }) => uri)).toEqual([editor.uri('CLAUDE.md')]);
  expect(editor.shown('CLAUDE.md')).toEqual([STALE]);
});

test('refuses a check that does not exist', () => {
  expect(new Project().run('lsp', '--skip', 'stale-paht')).toMatchObject({ status: 2, stdout: '' });
});
