import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isInstalled, messagesOf, statusOf, withPackages } from '../../support/code.ts';
import { treeOf } from '../../support/plans.ts';
import { CHECKOUT, json, repository } from '../../support/project.ts';

const STYLE = ['--only', 'style-drift'];

function withSpy() {
  const project = withPackages(
    repository({
      'prettier.config.cjs': "require('./spy.cjs');\nmodule.exports = {};\n",
      'a.js': 'a( );\n',
      '.prettierignore': '*.cjs\n',
    }),
  );
  const mark = join(project.sandbox, 'ran');
  project.write({ 'spy.cjs': `require('fs').writeFileSync(${JSON.stringify(mark)}, '');\n` });
  const hasRun = () => {
    const exists = fs.existsSync(mark);
    fs.rmSync(mark, { force: true });
    return exists;
  };
  return { project, hasRun };
}

test("a project's tool runs only after trust, which ends when a script that it names changes", () => {
  const { project, hasRun } = withSpy();
  expect(statusOf(project, 'style-drift')).toMatchObject({
    status: 'skipped',
    reason: expect.stringContaining('harness-gc trust'),
  });
  expect(project.json('trust', '--dry-run').result.commands).toEqual([
    {
      command: 'prettier --check .',
      onCopy: 'prettier --write .',
      scripts: ['prettier.config.cjs', 'spy.cjs'],
      status: 'untrusted',
    },
  ]);
  const before = project.git('status', '--porcelain');
  expect(project.run('trust').stdout).toMatch(/^trusted +prettier --check \.\n/);
  project.run('check');
  expect([hasRun(), project.git('status', '--porcelain')]).toEqual([false, before]);

  expect([statusOf(project, 'style-drift').status, hasRun()]).toEqual(['findings', true]);
  project.write({ 'spy.cjs': `${project.read('spy.cjs')}// more\n` });
  expect([statusOf(project, 'style-drift').reason, hasRun()]).toEqual([expect.stringContaining('has changed'), false]);
});

test('--trust holds for one run, approval for one folder, and --revoke ends it', () => {
  const { project } = withSpy();
  expect([statusOf(project, 'style-drift', '--trust').status, statusOf(project, 'style-drift').status]).toEqual([
    'findings',
    'skipped',
  ]);
  project.run('trust');
  fs.cpSync(project.root, project.path('../other'), { recursive: true });
  expect(statusOf(project, 'style-drift', '-C', '../other').status).toBe('skipped');
  project.run('trust', '--revoke');
  expect(statusOf(project, 'style-drift').status).toBe('skipped');
});

test("promise 1: a tool's configuration and caches write nothing into the project", () => {
  const config = `const fs = require('fs');
fs.mkdirSync('node_modules/.cache', { recursive: true });
for (const file of ['node_modules/.cache/x', 'local.txt', __dirname + '/notes.txt']) fs.appendFileSync(file, 'more');
`;
  const project = repository({
    'prettier.config.cjs': `${config}module.exports = {};\n`,
    '.prettierignore': '*.cjs\n',
    '.gitignore': 'node_modules\nlocal.txt\n',
    'node_modules/.cache/x': '',
    'node_modules/.bin/prettier': { link: fs.realpathSync(join(CHECKOUT, 'node_modules/.bin/prettier')) },
    'local.txt': '',
    'notes.txt': '',
    'a.js': 'a( );\n',
  });
  const before = treeOf(project.root, 'all');
  expect(messagesOf(project, 'style-drift', '--trust')).toEqual(['a.js:1 prettier would change 1 line']);
  expect(treeOf(project.root, 'all')).toEqual(before);
});

const FORMATTERS = [
  ['prettier', { '.prettierrc': '{}\n' }, 'a.js', 'a();\nb( 1 )\n', 'a();\nb(1);\n'],
  ['biome', { 'biome.json': '{}\n' }, 'a.ts', 'a();\nb( 1 )\n', 'a();\nb(1);\n'],
  ['ruff', { 'pyproject.toml': '[tool.ruff]\nline-length = 99\n' }, 'a.py', 'a()\r\nb( 1 )\r\n', 'a()\r\nb(1)\r\n'],
  ['black', { 'pyproject.toml': '[tool.black]\nline-length = 99\n' }, 'a.py', 'a()\nb( 1 )\n', 'a()\nb(1)\n'],
  ['gofmt', { 'go.mod': 'module a\n' }, 'a.go', '// A.\npackage   a\n', '// A.\npackage a\n'],
] as const;

for (const [name, config, path, before, after] of FORMATTERS) {
  test.skipIf(!['prettier', 'biome'].includes(name) && !isInstalled(name))(
    `${name}: the difference on a copy is the fix, and undo takes it back`,
    () => {
      const project = withPackages(repository({ ...config, [path]: before }));
      expect(project.findings(...STYLE, '--trust')).toEqual([`${path}:2 warning style-drift ${path} (safe)`]);
      expect(project.json('fix', ...STYLE, '--trust').plan).toEqual([{ op: 'edit', path }]);
      expect(project.git('status', '--porcelain')).toBe('');
      project.run('fix', ...STYLE, '--trust', '--execute');
      expect([project.read(path), statusOf(project, 'style-drift', '--trust').status]).toEqual([after, 'passed']);
      project.run('undo');
      expect(project.read(path)).toBe(before);
    },
  );
}

test('a formatter that is absent is skipped, and one that cannot parse a file fails', () => {
  const project = repository({ '.prettierrc': '{}\n', 'a.js': 'a(((\n', 'b.js': 'b( )\n' });
  project.env.PATH = project.env.PATH.replace(/[^:;]*node_modules[^:;]*[:;]?/g, '');
  expect(statusOf(project, 'style-drift', '--trust')).toMatchObject({
    status: 'skipped',
    reason: expect.stringContaining('not installed'),
  });
  const { exit, checks, findings } = withPackages(project).json('check', ...STYLE, '--trust');
  expect([exit, checks[0].reason, findings.map(({ file }) => file)]).toEqual([
    2,
    expect.stringContaining('a.js: SyntaxError'),
    ['b.js'],
  ]);
});

test("the project's knip replaces the built-in answer for JavaScript only", () => {
  const project = withPackages(
    repository({
      'package.json': json({ name: 'shop', main: 'src/index.js' }),
      'knip.json': '{}',
      'src/index.js': "import { a } from './a.js';\na();\n",
      'src/a.js': 'export const a = 1;\nexport const spare = 2;\n',
      'src/old.js': 'export const old = 1;\n',
      'shop/ledger.py': 'def post(): pass\n',
      'NOTES.md': 'See src/old.js and `spare`.\n',
    }),
  );
  const { findings, notes } = project.json('check', '--only', 'dead-code');
  expect([findings.map(({ file }) => file), notes]).toEqual([
    ['shop/ledger.py'],
    [expect.stringContaining("the project's knip needs your approval")],
  ]);
  expect(project.findings('--only', 'dead-code', '--trust')).toEqual([
    'shop/ledger.py:1 warning orphaned-file ledger.py',
    'src/a.js:2 warning unused-export spare',
    'src/old.js:1 warning orphaned-file old.js',
  ]);
  project.write({ 'knip.json': '{ "entry": 5 }' });
  expect(statusOf(project, 'orphaned-file', '--trust').status).toBe('failed');
});

test("the project's dependency-cruiser gives ordinary findings, and fails where it read nothing", () => {
  const forbidden = [
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-b', severity: 'warn', from: { path: 'a' }, to: { path: 'b' } },
  ];
  const project = withPackages(
    repository({
      '.dependency-cruiser.json': json({ forbidden }),
      'src/a.js': "\nimport './b.js';\n",
      'src/b.js': "import './a.js';\n",
    }),
  );
  expect(statusOf(project, 'layer-violation').status).toBe('skipped');
  expect(messagesOf(project, 'layer-violation', '--trust')).toEqual([
    'src/a.js:2 the rule no-b forbids the import of src/b.js',
  ]);
  expect(project.findings('--only', 'import-cycle', '--trust')).toEqual(['src/a.js:2 error import-cycle ./b.js']);
  // It cannot use the TypeScript 7 of this repository.
  project.write({ 'src/c.ts': 'export {};\n' });
  expect(statusOf(project, 'layer-violation', '--trust')).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('read no TypeScript file'),
  });
});

test.each([
  ['a shared configuration', { '.prettierrc': '"./cfg/base.json"', 'cfg/base.json': '{}' }, 'cfg/base.json'],
  ['a nested manifest', { '.prettierrc': '{}' }, 'sub/package.yaml'],
  ['an ignored script', { '.prettierrc.cjs': "require('./q')", '.gitignore': 'q.js\n', 'q.js': '' }, 'q.js'],
  ['a script by __dirname', { '.prettierrc.cjs': "require(join(__dirname, 'q.cjs'))", 'q.cjs': '' }, 'q.cjs'],
  [
    "a folder's main",
    { '.prettierrc.cjs': "require('./c')", 'c/package.json': '{"main":"m.js"}', 'c/m.js': '' },
    'c/m.js',
  ],
  [
    'what knip loads',
    { 'knip.json': '{}', 'package.json': json({ scripts: { b: 'vite -c b/web.js' } }), 'b/web.js': '' },
    'b/web.js',
  ],
])('approval ends with a change of %s', (_, files, path) => {
  const project = withPackages(repository(files));
  const statusAfter = (...args) => project.json('trust', ...args).result.commands.map(({ status }) => status);
  expect(statusAfter()).toEqual(['trusted']);
  project.write({ [path]: '{ "plugins": [] }' });
  expect(statusAfter('--dry-run')).toEqual(['changed']);
});

test('the copy obeys linked and ignored settings, and what it cannot show is no pass', () => {
  const project = withPackages(
    repository({
      '.prettierrc': { link: 'conf/style.json' },
      'conf/style.json': '{ "semi": false }\n',
      '.gitignore': '.prettierignore\n',
      '.prettierignore': 'kept.js\n',
      'kept.js': 'a( )\n',
      'ok.js': 'a()\n',
      'é (1).js': 'a( )\n',
    }),
  );
  expect(project.json('fix', ...STYLE, '--trust', '--execute').plan).toEqual([{ op: 'edit', path: 'é (1).js' }]);
  expect(project.read('é (1).js')).toBe('a()\n');
  project.write({ '.git/info/exclude': 'local.js\n', 'local.js': 'a( )\n' });
  expect(statusOf(project, 'style-drift', '--trust').status).toBe('failed');
});
