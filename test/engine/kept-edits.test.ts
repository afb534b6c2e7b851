import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { isHarmless, type Leeway } from '../../src/engine/kept/harmless.ts';
import { keptReports, runsBehindReports, settle } from '../support/kept.ts';
import { CHECKOUT, json, type Project, repository } from '../support/project.ts';
import { randomFrom } from '../support/random.ts';
import { hook } from '../support/skills.ts';

// The cache is part of the build only.
const { check } = await import(pathToFileURL(join(CHECKOUT, 'dist/index.js')).href);

const GUIDE = [
  'Call `plantTree()` first, and `pruneTree()` later.',
  'Water with `waterTree(litres, hose)`.',
  'Run `orchard harvest` in autumn.',
  'The entry is `src/grow.ts`.',
].join('\n\n');
const GROW = 'export function plantTree() {}\nconst depth = 1;\n';
const WATER = 'export function waterTree(\n  litres,\n  hose,\n) {}\n';
const CLI = "program.command('harvest');\nconst width = 1;\n";

function orchard() {
  const project = repository({
    'CLAUDE.md': `${GUIDE}\n`,
    'package.json': json({ bin: { orchard: 'src/cli.ts' } }),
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

/** The answer with the cache, whether it came from there, and the answer without it. */
async function warmAndCold(project: Project, scope: object) {
  const answer = (state: string) =>
    check({ cwd: project.root, env: { ...project.env, HARNESS_GC_STATE: state }, all: true, ...scope });
  await settle();
  const before = runsBehindReports(project);
  const warm = await answer(project.state);
  const isKept = before.length > 0 && runsBehindReports(project).join() === before.join();
  return { warm, isKept, cold: isKept ? await answer(fs.mkdtempSync(join(project.sandbox, 'cold-'))) : warm };
}

const EDITS: [string, boolean, Record<string, string>][] = [
  ['a line that no instruction speaks of', true, { 'src/soil.ts': 'const loam = 9;\n' }],
  ['another line in the file of a named function', true, { 'src/grow.ts': GROW.replace('1', '2') }],
  ['other line ends', true, { 'src/grow.ts': GROW.replaceAll('\n', '\r\n') }],
  ['another line in the file of a subcommand', true, { 'src/cli.ts': CLI.replace('1', '2') }],
  ['a named function that goes', false, { 'src/grow.ts': 'const depth = 1;\n' }],
  ['a named function that is commented out', false, { 'src/grow.ts': `// ${GROW}` }],
  ['a parameter on a line of its own', false, { 'src/water.ts': WATER.replace('hose', 'can') }],
  ['a subcommand', false, { 'src/cli.ts': CLI.replace('harvest', 'pick') }],
  ['an instruction', false, { 'CLAUDE.md': `${GUIDE}\n\nSee \`src/gone.ts\`.\n` }],
];

test.each(EDITS)('after %s, saved, staged and committed, a report is kept: %s', async (_, isKept, files) => {
  const project = orchard();
  const expectAfter = async (scope: object) => {
    const { warm, cold, ...rest } = await warmAndCold(project, scope);
    expect({ ...rest, warm }).toEqual({ isKept, warm: cold });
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
  [8, true],
  [9, false],
])('the versions of a file of %i MB are read and found harmless: %s', async (megabytes, expected) => {
  const project = repository({ 'weights.bin': '' });
  fs.truncateSync(project.path('weights.bin'), megabytes * 1024 * 1024);
  const targets = { words: [], texts: [], functions: [], patterns: [], subcommands: false };
  const leeway: Leeway = {
    root: project.root,
    tip: '',
    searched: [],
    imprints: [],
    targets,
    named: [],
    needsEveryCommit: false,
  };
  const read = vi.fn(async () => Buffer.from('1'));
  const verdict = await isHarmless(leeway, [{ path: 'weights.bin', before: read, after: read }]);
  expect([read.mock.calls.length > 0, verdict]).toEqual([expected, expected]);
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

test('the words that were looked for are not stored', async () => {
  const project = orchard().write({ 'CLAUDE.md': 'The password of `plantTree()` is `appleCore99`.\n' });
  await warmAndCold(project, { all: false });
  expect(keptReports(project).map((file) => fs.readFileSync(file, 'latin1').includes('appleCore99'))).toEqual([false]);
});

test('the hooks start no worker for a harmless edit, and still see the next harmful one', async () => {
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
  expect([await fire('session-start'), fs.existsSync(mark)]).toEqual([greeting, false]);
  expect(await fire('stop', { 'src/grow.ts': 'const depth = 2;\n' })).toContain('plantTree');
});

const CODE = ['src/grow.ts', 'src/soil.ts', 'src/prune.ts', 'src/cli.ts', 'src/water.ts', 'src/bark.py'];
const LINES = [
  ...['sand', 'peat', 'marl', 'chalk', 'loess', 'grit'].map((word) => `const ${word} = 1;`),
  'function pruneTree() {}',
  '// plantTree',
  'waterTree(1, 2);',
];
const STEPS = 14;

test.each([1, 2, 3])('seed %i: through small edits and commits, a kept report equals a new one', async (seed) => {
  const pick = randomFrom(seed);
  const project = orchard();
  const edit = (change: (lines: string[]) => string[]) => {
    const file = pick(CODE);
    project.write({ [file]: change(project.read(file).split('\n')).join('\n') });
  };
  const moves: Record<string, () => unknown> = {
    add: () => edit((lines) => [pick(LINES), ...lines]),
    append: () => edit((lines) => [...lines, pick(LINES)]),
    drop: () => edit((lines) => lines.slice(1)),
    stage: () => project.git('add', pick(CODE)),
    commit: () => project.commit('Work'),
    amend: () => project.git('commit', '-qa', '--amend', '--allow-empty', '-m', 'Again'),
    rewind: () => project.git('reset', '-q', pick(['--soft', '--hard']), pick(['HEAD', 'start'])),
  };
  project.git('tag', 'start');
  const scopes = [{}, [{ staged: true }, { since: 'start' }, { at: 'HEAD' }][seed % 3]];
  const done: string[] = [];
  let kept = 0;
  for (let step = 0; step < STEPS; step++) {
    done.push(pick(Object.keys(moves)));
    moves[done[step]]();
    for (const scope of scopes) {
      const { warm, cold, isKept } = await warmAndCold(project, scope);
      expect(warm, done.join(' ')).toEqual(cold);
      if (isKept) kept++;
    }
  }
  expect(kept).toBeGreaterThan(STEPS / 3);
});
