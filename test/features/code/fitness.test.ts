import { expect, test } from 'vitest';
import { messagesOf, statusOf } from '../../support/code.ts';
import { json, repository } from '../../support/project.ts';

const range = (count: number) => Array.from({ length: count }, (_, at) => at);
const imports = (...names: string[]) => names.map((name) => `import '${name}';\n`).join('');

test('a cycle at load time is a warning, and one through types or functions is not', () => {
  const project = repository({
    'a.ts': "import { b } from './b';\nb();\nexport interface A {}\n",
    'b.ts': "import { A } from './a';\nexport const b = () => import('./a');\n",
    'p/__init__.py': '',
    'p/x.py': 'from p.y import y\n',
    'p/y.py': 'if TYPE_CHECKING:\n    from p.x import X\n',
  });
  expect(statusOf(project, 'import-cycle').status).toBe('passed');
  expect(messagesOf(project, 'import-cycle', '--all')).toHaveLength(2);
  project.write({ 'b.ts': imports('./c'), 'c.ts': imports('./a'), 'p/y.py': 'from .x import X\n' });
  expect(messagesOf(project, 'import-cycle')).toEqual([
    'a.ts:1 this import leads back here: a.ts → b.ts → c.ts → a.ts',
    'p/x.py:1 this import leads back here: p/x.py → p/y.py → p/x.py',
  ]);
  expect(messagesOf(project, 'import-cycle', '--at', 'HEAD')).toEqual([]);
});

test('imports point down the layers, and the gate sees only a new one', () => {
  const project = repository({
    'ui/a.ts': imports('../core/b'),
    'io/c.ts': '\n',
    'core/b.ts': '\n',
    'core/b.test.ts': imports('../ui/a'),
  });
  expect(statusOf(project, 'layer-violation')).toMatchObject({
    status: 'skipped',
    reason: 'no "layers" in harness-gc.json',
  });
  project.commit('Layers', {
    'harness-gc.json': json({ layers: [{ name: 'ui', paths: ['ui'], mayImport: ['core'] }, 'io', 'core'] }),
  });
  expect(statusOf(project, 'layer-violation').status).toBe('passed');
  project.commit('Up', { 'core/b.ts': imports('../io/c') });
  project.write({ 'ui/a.ts': imports('../io/c') });
  expect(project.findings('--only', 'layer-violation')).toEqual([
    'core/b.ts:1 error layer-violation ../io/c',
    'ui/a.ts:1 error layer-violation ../io/c',
  ]);
  expect(messagesOf(project, 'layer-violation', '--since', 'HEAD')).toEqual([
    'ui/a.ts:1 the layer ui may not import io: io/c.ts',
  ]);
});

test('classes that serve only as types close no cycle at load time, unless the compiler keeps their import', () => {
  const project = repository({
    'a.ts': "import { B } from './b';\nexport class A { b = new B(); }\n",
    'b.ts': "import { A } from './a';\nexport class B { owner?: A; all = new Set<A>(); }\n",
  });
  expect(statusOf(project, 'import-cycle').status).toBe('passed');
  project.write({ 'tsconfig.json': json({ compilerOptions: { verbatimModuleSyntax: true } }) });
  expect(statusOf(project, 'import-cycle').status).toBe('findings');
});

test('a layer holds for all its folders, but not for a Go file outside the build', () => {
  const project = repository({
    'harness-gc.json': json({ layers: ['ui', 'core'] }),
    'go.mod': 'module shop\n',
    'ui/a.go': 'package ui\nimport "shop/core"\n',
    'core/a.go': 'package core\n',
    'core/make.go': '//go:build ignore\n\npackage main\nimport "shop/ui"\n',
    'ui/view.ts': '\n',
    'core/templates/mail.ts': imports('../../ui/view'),
  });
  expect(project.findings('--only', 'layer-violation,import-cycle')).toEqual([
    'core/templates/mail.ts:1 error layer-violation ../../ui/view',
  ]);
});

test('layers in a language whose imports are not read do not pass', () => {
  const project = repository({
    'harness-gc.json': json({ layers: ['ui', 'core'] }),
    'ui/a.rs': '\n',
    'core/b.rs': 'use crate::ui::a;\n',
    'tools/x.py': '\n',
  });
  expect(statusOf(project, 'layer-violation').status).toBe('skipped');
  expect(project.json('check', '--only', 'import-cycle').notes).toEqual([expect.stringContaining('Most of the code')]);
});

test('a mistyped layer is named', () => {
  const project = repository({ 'core/a.ts': '\n', 'harness-gc.json': json({ layers: ['iu', 'core'] }) });
  expect(messagesOf(project, 'layer-violation')).toEqual(['harness-gc.json:1 the layer iu matches no file']);
  project.write({ 'harness-gc.json': json({ layers: [{ name: 'core', paths: ['core'], mayImport: ['util'] }] }) });
  expect(project.json('check').error).toMatchObject({
    message: expect.stringContaining('harness-gc.json:9'),
    hint: 'It must be one of core.',
  });
});

test('fan-out counts modules, and not what a file only hands on', () => {
  const parts = range(11).map((at) => `./m${at}`);
  const project = repository({
    ...Object.fromEntries(parts.map((name) => [`${name}.ts`, '\n'])),
    'index.ts': parts.map((name) => `export * from '${name}';\n`).join(''),
    'hub.ts': imports(...parts.slice(1)),
  });
  expect(statusOf(project, 'fan-out').status).toBe('passed');
  project.write({ 'hub.ts': imports(...parts) });
  expect(messagesOf(project, 'fan-out')).toEqual([
    'hub.ts:1 this file imports 11 modules of the project, and the limit is 10',
  ]);
});

test('many dependents matter once a file changes often', () => {
  const project = repository({
    'base.ts': '\n',
    ...Object.fromEntries(range(11).map((at) => [`m${at}.ts`, imports('./base')])),
  });
  expect(statusOf(project, 'fan-out').status).toBe('passed');
  for (const at of range(3)) project.commit('Change', { 'base.ts': `// ${at}\n` });
  expect(messagesOf(project, 'fan-out')).toEqual([
    'base.ts:1 11 modules import this file, and 4 commits changed it in 30 days',
  ]);
});

test('a large file, in any language, unless a tool wrote it', () => {
  const lines = (count: number) => 'x\r\n'.repeat(count);
  const project = repository({
    'a.rb': lines(500),
    'b.go': `// Code generated by a tool. DO NOT EDIT.\n${lines(900)}`,
    'vendor/c.c': lines(900),
  });
  expect(statusOf(project, 'large-file').status).toBe('passed');
  project.write({ 'a.rb': lines(501) });
  expect(messagesOf(project, 'large-file')).toEqual(['a.rb:1 this file has 501 lines, and the limit is 500']);
  expect(
    messagesOf(project.write({ 'harness-gc.json': json({ thresholds: { fileLines: 600 } }) }), 'large-file'),
  ).toEqual([]);
});

test('a hotspot is complex and changes often', () => {
  const branches = (count: number) => `${'if (a) { b(); }\n'.repeat(count)}// if if if\n`;
  const project = repository({ 'Calm.java': branches(40), 'Busy.java': branches(1), 'Hot.java': branches(12) });
  for (const at of range(3)) project.commit('Touch', { 'Busy.java': branches(2 + at) });
  expect(statusOf(project, 'hotspot').status).toBe('passed');
  for (const at of range(4)) project.commit('Grow', { 'Hot.java': branches(13 + at) });
  const { findings, result } = project.json('check', '--only', 'hotspot');
  expect(findings.map(({ file, message }) => `${file} ${message}`)).toEqual([
    'Hot.java hotspot 1 of 1: 5 commits in 30 days, at a complexity of 17',
  ]);
  expect(result.hotspots[0]).toEqual({ file: 'Hot.java', commits: 5, complexity: 17, score: 85 });
});

test.each([
  ['days', 0],
  ['months', 30],
])('the first run shows a trend over %s, and names the commit behind the jump', (_, pause) => {
  const project = repository({
    'src/core/a.ts': '\n',
    'src/core/b.ts': '\n',
    'src/ui/a.ts': imports('../core/a'),
    'src/ui/b.ts': imports('../core/b'),
    'src/io/a.ts': '\n',
    'src/io/b.ts': '\n',
  });
  const later = (message: string, files = {}) => project.wait(pause).commit(message, files);
  for (const at of range(3)) later(`Note ${at}`);
  expect(statusOf(project, 'coupling-trend').status).toBe('passed');
  const jump = later('Read files in core', { 'src/core/a.ts': imports('../io/a', '../io/b') });
  later('Note');

  const { findings, result } = project.json('check', '--only', 'coupling-trend');
  expect(findings).toMatchObject([
    { file: 'src/core/a.ts', subject: 'src/core', message: 'the instability of src/core rose from 0.00 to 0.50' },
  ]);
  expect(findings[0].evidence.at(-1)).toMatchObject({ commit: jump, subject: 'Read files in core' });
  expect(result.coupling.snapshots).toHaveLength(6);
  expect(result.coupling.modules[0]).toEqual({
    module: 'src/core',
    instability: [0, 0, 0, 0, 0.5, 0.5],
    outgoing: [0, 0, 0, 0, 2, 2],
    incoming: [2, 2, 2, 2, 2, 2],
  });
});

test('one commit makes no trend', () => {
  expect(statusOf(repository({ 'a.ts': '\n' }), 'coupling-trend')).toMatchObject({
    status: 'skipped',
    reason: 'there is no earlier commit to compare with',
  });
});
