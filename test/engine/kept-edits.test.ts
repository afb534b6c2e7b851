import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keptReports, settle, warmAndCold } from '../support/kept.ts';
import { type Files, json, type Project, repository } from '../support/project.ts';
import { randomFrom } from '../support/random.ts';
import { hook } from '../support/skills.ts';

const GUIDE = [
  'Call `plantTree()` first, and `pruneTree()` later.',
  'Water with `waterTree(litres, hose)`.',
  'Run `orchard harvest` in autumn.',
  'The entry is `src/grow.ts`.',
  'See the [changes](CHANGELOG.md).',
].join('\n\n');
const GROW = 'export function plantTree() {}\nconst depth = 1;\n';
const WATER = 'export function waterTree(\n  litres,\n  hose,\n) {}\n';
const CLI = "program.command('harvest');\nconst width = 1;\n";

function orchard() {
  const project = repository({
    'CLAUDE.md': `${GUIDE}\n`,
    'package.json': json({ bin: { orchard: 'src/cli.ts' } }),
    'CHANGELOG.md': '- Start.\n',
    'src/grow.ts': GROW,
    'src/prune.ts': 'export function pruneTree() {}\n',
    'src/water.ts': WATER,
    'src/cli.ts': CLI,
    'src/soil.ts': 'const clay = 1;\n',
    'src/bark.py': 'def bark():\n    pass\n',
  });
  project.commit('Stop pruning', { 'src/prune.ts': 'const shears = 0;\n' });
  for (const clay of [2, 3, 4]) project.commit('Dig', { 'src/soil.ts': `const clay = ${clay};\n` });
  return project;
}

const EDITS: [string, boolean, Record<string, string>][] = [
  ['a line that no instruction speaks of', true, { 'src/soil.ts': 'const loam = 9;\n' }],
  ['another line in the file of a named function', true, { 'src/grow.ts': GROW.replace('1', '2') }],
  ['other line ends', true, { 'src/grow.ts': GROW.replaceAll('\n', '\r\n') }],
  ['another line in the file of a subcommand', true, { 'src/cli.ts': CLI.replace('1', '2') }],
  ['a comment that has a name', true, { 'src/soil.ts': '// Before plantTree() and pruneTree().\n' }],
  ['one more call of a named function', true, { 'src/grow.ts': `${GROW}plantTree();\n` }],
  ['a page that only links lead to', true, { 'CHANGELOG.md': '- Drop `pruneTree()`.\n' }],
  ['that page, as one that trim made', false, { 'CHANGELOG.md': '<!-- harness-gc: moved from CLAUDE.md -->\n' }],
  ['a named function that goes', false, { 'src/grow.ts': 'const depth = 1;\n' }],
  ['a named function that is commented out', false, { 'src/grow.ts': `// ${GROW}` }],
  ['a parameter on a line of its own', false, { 'src/water.ts': WATER.replace('hose', 'can') }],
  ['a subcommand', false, { 'src/cli.ts': CLI.replace('harvest', 'pick') }],
  ['an instruction', false, { 'CLAUDE.md': `${GUIDE}\n\nSee \`src/gone.ts\`.\n` }],
];

test.each(EDITS)('after %s, saved, staged and committed, a report is kept: %s', async (_, isKept, files) => {
  const project = orchard();
  const expectAfter = async (scope: object) => {
    expect((await warmAndCold(project, scope)).isKept, JSON.stringify(scope)).toBe(isKept);
  };
  for (const scope of [{}, { staged: true }, { since: 'HEAD' }]) await warmAndCold(project, scope);
  project.write(files);
  await expectAfter({});
  await expectAfter({ since: 'HEAD' });
  project.git('add', '-A');
  await expectAfter({ staged: true });
  project.commit('Work');
  await expectAfter({});
});

test('an edit of a file whose history was searched counts only once it is committed', async () => {
  const project = orchard().write({ 'CLAUDE.md': `${GUIDE}\n\nRun \`orchard spray\` in May.\n` });
  await warmAndCold(project, {});
  project.write({ 'src/cli.ts': CLI.replace('1', '2') });
  expect((await warmAndCold(project, {})).isKept).toBe(true);
  project.git('commit', '-qm', 'Widen', 'src/cli.ts');
  expect((await warmAndCold(project, {})).isKept).toBe(false);
});

test('a name that is back, in any file, ends its finding', async () => {
  const project = orchard();
  const subjects = async () => (await warmAndCold(project, { all: false })).warm.findings.map(({ subject }) => subject);
  expect(await subjects()).toEqual(['pruneTree']);
  project.write({ 'src/soil.ts': 'function pruneTree() {}\n' });
  expect(await subjects()).toEqual([]);
  // The first run saw this file with an edit, so its commit says nothing of what that run saw.
  project.git('checkout', '-q', '.');
  expect(await subjects()).toEqual(['pruneTree']);
});

test('a mend that is no longer staged no longer passes the gate', async () => {
  const project = orchard();
  project.git('tag', 'start');
  project.commit('Stop planting', { 'src/grow.ts': 'const depth = 1;\n' });
  const findings = async () => (await warmAndCold(project, { staged: true, since: 'start' })).warm.findings;
  project.git('checkout', 'start', '--', 'src');
  expect(await findings()).toEqual([]);
  project.git('reset', '-q', '--hard');
  expect(await findings()).toMatchObject([{ subject: 'plantTree' }]);
});

test.each<[string, (project: Project) => unknown]>([
  ['a commit is taken back', (project) => project.git('reset', '-q', '--hard', 'HEAD^')],
  ['a file with a like name first changes', (project) => project.commit('Sharpen', { 'src/graft-knife.ts': '2;\n' })],
])('of two files that had a name, a kept report blames the same as a new one when %s', async (_, move) => {
  const graft = 'export function graftScion() {}\n';
  const project = repository({
    'CLAUDE.md': 'Call `graftScion()` in spring.\n',
    ...Object.fromEntries(['graft-pears', 'scion-store'].map((name) => [`src/${name}.ts`, graft])),
    ...Object.fromEntries(['graft-knife', 'soil'].map((name) => [`src/${name}.ts`, '1;\n'])),
  });
  for (const [at, name] of ['graft-pears', 'scion-store', 'soil', 'soil', 'soil'].entries())
    project.commit('Work', { [`src/${name}.ts`]: `const row = ${at};\n` });
  const blame = async () => JSON.stringify((await warmAndCold(project, {})).warm.findings);
  expect(await blame()).toContain('removed from src/graft-pears.ts');
  move(project);
  expect(await blame()).toContain('removed from src/scion-store.ts');
});

test.each([
  ['src/soil.ts', 8, true],
  ['src/soil.ts', 9, false],
  ['weights.bin', 9, true],
])('after a commit that makes %s %i MB large, a report is kept: %s', async (file, megabytes, isKept) => {
  const project = orchard();
  project.commit('Weigh', { 'weights.bin': '' });
  await warmAndCold(project, {});
  project.commit('Grow', { [file]: '\n'.repeat(megabytes * 1024 * 1024) });
  expect((await warmAndCold(project, {})).isKept).toBe(isKept);
});

test('a report outlives commits for as long as the one that removed a name is among the three newest', async () => {
  const project = orchard();
  project.commit('Stop planting', { 'src/grow.ts': 'const depth = 1;\n' });
  const kept: boolean[] = [];
  for (let commits = 0; commits < 4; commits++) {
    kept.push((await warmAndCold(project, {})).isKept);
    project.git('commit', '-q', '--allow-empty', '-m', 'Rest');
  }
  expect(kept).toEqual([false, true, true, false]);
});

test('a report that counted the commits which name a host ends only with one more of those', async () => {
  const project = repository({
    'AGENTS.md': `${'Keep each row short. '.repeat(5)}\n`.repeat(400),
    'CLAUDE.md': '@AGENTS.md\n',
  });
  const after = async (subject: string) => {
    project.git('commit', '-q', '--allow-empty', '-m', subject);
    const { isKept, warm } = await warmAndCold(project, { all: false, only: ['context-budget'] });
    return [isKept, warm.findings.length];
  };
  expect([await after('[codex] Sow'), await after('Water'), await after('[Codex] Weed'), await after('Rest')]).toEqual([
    [false, 0],
    [true, 0],
    [false, 1],
    [true, 1],
  ]);
});

test('a gate keeps its verdict when a line with a name comes, and not when that line goes again', async () => {
  const project = orchard();
  const gate = async (text: string) => {
    project.write({ 'src/grow.ts': text }).git('add', '-A');
    const { isKept } = await warmAndCold(project, { staged: true });
    project.commit('Work');
    return isKept;
  };
  const called = `${GROW}plantTree();\n`;
  expect([await gate(`${GROW}\n`), await gate(called), await gate(GROW)]).toEqual([false, true, false]);
});

test('a report on a dropped package outlives other edits, and not one that uses the package', async () => {
  const project = repository({
    'CLAUDE.md': '- Dates are handled with `moon-phase`.\n',
    'package.json': json({ dependencies: { 'moon-phase': '1.0.0' } }),
    'src/soil.ts': 'const clay = 1;\n',
  });
  project.commit('Drop it', { 'package.json': json({ dependencies: {} }) });
  const after = async (text: string) => {
    const { warm, isKept } = await warmAndCold(project.write({ 'src/soil.ts': text }), { only: ['stale-dependency'] });
    return [isKept, warm.findings.length];
  };
  expect([await after('const a = 1;\n'), await after('const b = 2;\n'), await after('load(MOON_PHASE);\n')]).toEqual([
    [false, 1],
    [true, 1],
    [false, 0],
  ]);
});

const USE = "load('moon-phase');\n";

test.each<[string, Files, Files]>([
  ['is saved in UTF-16', { 'sky.js': USE }, { 'sky.js': Buffer.from(`\ufeff${USE}`, 'utf16le') }],
  [
    'outgrows the limit of the policy',
    { 'sky.js': USE, 'harness-gc.json': json({ version: 1, limits: { maxFileBytes: 2000 } }) },
    { 'sky.js': USE + '\n'.repeat(2000) },
  ],
  ['is the first code of the project', {}, { 'sky.js': USE }],
])('a dropped package is not reported, warm or cold, once a file that uses it %s', async (_, before, after) => {
  const project = repository({
    'CLAUDE.md': '- Dates are handled with `moon-phase`.\n',
    'package.json': json({ dependencies: { 'moon-phase': '1.0.0' } }),
    ...before,
  });
  project.commit('Drop it', { 'package.json': null });
  const findings = async () => (await warmAndCold(project, { only: ['stale-dependency'] })).warm.findings;
  expect(await findings()).toHaveLength('sky.js' in before ? 0 : 1);
  project.write(after);
  expect(await findings()).toEqual([]);
});

test.each([
  ['README.md', true],
  ['.editorconfig', false],
])('where an ignored file decides what loads, a gate outlives an edit of %s: %s', async (file, isKept) => {
  const project = repository({
    'CLAUDE.md': '@local.md\n',
    '.gitignore': 'local.md\n',
    'local.md': '@rows.md\n',
    'rows.md': 'Keep each row short.\n',
    [file]: '# One\n',
  });
  await warmAndCold(project, { since: 'HEAD' });
  expect((await warmAndCold(project.write({ [file]: '# Two\n' }), { since: 'HEAD' })).isKept).toBe(isKept);
});

test('the words that were looked for are not stored', async () => {
  const project = orchard().write({ 'CLAUDE.md': 'The password of `plantTree()` is `appleCore99`.\n' });
  await warmAndCold(project, { all: false });
  expect(keptReports(project).map((file) => fs.readFileSync(file, 'latin1').includes('appleCore99'))).toEqual([false]);
});

test('the hooks start no worker for harmless edits and new files, and still see the next harmful edit', async () => {
  const project = orchard();
  const fire = async (event: string, files = {}) => {
    project.write(files);
    await settle();
    return hook(project, event, { session_id: 'one', source: 'startup' }).stdout;
  };
  const greeting = await fire('session-start');
  expect([greeting, await fire('stop', { 'src/soil.ts': 'const silt = 1;\n' })]).toEqual([
    expect.stringContaining('pruneTree'),
    '',
  ]);

  const [spy, mark] = [join(project.sandbox, 'spy.cjs'), join(project.sandbox, 'worker')];
  fs.writeFileSync(spy, `if (process.argv.includes('--as-worker')) require('fs').writeFileSync(${json(mark)}, '');`);
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(spy)}`;
  project.commit('Dig');
  expect(await fire('stop', { 'src/grow.ts': GROW.replace('1', '2') })).toBe('');
  expect(await fire('stop', { 'src/acorn.ts': 'const cap = 1;\n', 'test/grow.test.ts': 'plantTree();\n' })).toBe('');
  expect(await fire('stop', { 'src/acorn.ts': 'const cap = 2;\n' })).toBe('');
  project.commit('Sow');
  expect(await fire('stop', { 'src/yew.ts': 'const bark = 1;\n' })).toBe('');
  expect([await fire('session-start'), fs.existsSync(mark)]).toEqual([greeting, false]);
  expect(await fire('stop', { 'src/grow.ts': 'const depth = 2;\n' })).toContain('plantTree');
});

const CODE = ['src/grow.ts', 'src/soil.ts', 'src/prune.ts', 'src/cli.ts', 'src/water.ts', 'src/bark.py'];
const NEW_FILES = [
  ...['src/acorn.ts', 'src/yew.ts', 'src/deep/root.ts', 'test/grow.test.ts', 'docs/soil.md', 'assets/leaf.svg'],
  ...['src/seed.ts', 'lib/grow.ts', 'src/AGENTS.md', 'tmp/ignored.ts'],
];
const LINES = [
  ...['sand', 'peat', 'marl', 'chalk', 'loess', 'grit'].map((word) => `const ${word} = 1;`),
  'function pruneTree() {}',
  '// plantTree',
  'plantTree();',
  'waterTree(1, 2);',
];
const STEPS = 14;

test.each([1, 2, 3, 4])(
  'seed %i: through small edits, new files and commits, a kept report equals a new one',
  async (seed) => {
    const pick = randomFrom(seed);
    const project = orchard();
    project.commit('Plan', { 'CLAUDE.md': `${GUIDE}\n\nSow with \`src/seed.ts\`.\n`, '.gitignore': 'tmp/\n' });
    const file = () => pick([...CODE, ...NEW_FILES].filter((path) => fs.existsSync(project.path(path))));
    const edit = (change: (lines: string[]) => string[], path = file()) =>
      project.write({ [path]: change(project.read(path).split('\n')).join('\n') });
    const create = () => project.write({ [pick(NEW_FILES)]: `${pick(LINES)}\n` });
    const commit = () => project.commit('Work');
    const moves: Record<string, () => unknown> = {
      prepend: () => edit((lines) => [pick(LINES), ...lines]),
      append: () => edit((lines) => [...lines, pick(LINES)]),
      drop: () => edit((lines) => lines.slice(1)),
      create,
      createAndStage: () => create().git('add', '-A'),
      createAndCommit: () => create() && commit(),
      stage: () => project.git('add', '-f', file()),
      commit,
      rare: () =>
        pick([
          () => project.git('commit', '-qa', '--amend', '--allow-empty', '-m', 'Again'),
          () => project.git('reset', '-q', pick(['--soft', '--mixed', '--hard']), pick(['HEAD', 'start'])),
          () => project.git('rm', '-qf', '--cached', '--ignore-unmatch', file()),
          () => project.git('clean', '-qfd'),
        ])(),
    };
    project.git('tag', 'start');
    const scopes = [
      {},
      [{ staged: true }, { since: 'start' }, { since: 'HEAD~1' }, { staged: true, since: 'start' }][seed % 4],
    ];
    const done: string[] = [];
    let kept = 0;
    for (let step = 0; step < STEPS; step++) {
      done.push(pick(Object.keys(moves)));
      moves[done[step]]();
      for (const scope of scopes) if ((await warmAndCold(project, scope, done.join(' '))).isKept) kept++;
    }
    expect(kept).toBeGreaterThan(STEPS / 2);
  },
);
