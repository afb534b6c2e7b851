import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { AbsentWords } from '../../src/core/by-content/absent-words.ts';
import { Rows } from '../../src/core/by-content/rows.ts';
import { SealedParts } from '../../src/core/by-content/sealed-parts.ts';
import { Recording, recorded } from '../../src/core/recording.ts';
import { versionsIn } from '../../src/core/snapshot/version.ts';
import { unlistedTree } from '../../src/core/snapshot/working-tree.ts';
import { contentIn } from '../../src/system/git/uncommitted.ts';
import { coldCheck, keptReports, settle } from '../support/kept.ts';
import { programNamed } from '../support/programs.ts';
import { CHECKOUT, json, type Project, repository, source } from '../support/project.ts';
import { randomFrom } from '../support/random.ts';

const code = (file: string, ...names: string[]) =>
  `${names.map((name) => `export function ${name}() {}\n`).join('')}${source(file)}`;
const INSTRUCTIONS =
  'Call `plantTree()`, `pruneTree()` and `neverWritten()`.\n\nSee `src/old.ts`. Run `npm run water`.\n';

async function checkedOrchard(check = (project: Project): unknown => project.run('check')) {
  const project = repository({
    'CLAUDE.md': INSTRUCTIONS,
    'package.json': json({ scripts: { water: 'true' } }),
    'src/oak.ts': code('oak', 'plantTree', 'pruneTree'),
    'src/elm.ts': code('elm'),
    'src/old.ts': code('old'),
  });
  project.move('src/old.ts', 'src/new.ts');
  project.commit('Stop pruning', { 'src/oak.ts': code('oak', 'plantTree'), 'package.json': json({ scripts: {} }) });
  await settle();
  check(project);
  return project;
}

function entriesOf({ state }: Project) {
  const names = fs.readdirSync(join(state, 'cache-v1')).filter((name) => name.startsWith('content-'));
  return names.map((name) => join(state, 'cache-v1', name));
}

/** Checks after an edit of the instructions. Tells which source files were opened, and which git commands ran. */
async function checkAfterEdit(project: Project, text = `${INSTRUCTIONS}\nBe brief.\n`) {
  const [spy, log] = [join(project.sandbox, 'reads.cjs'), join(project.sandbox, 'reads.txt')];
  fs.writeFileSync(
    spy,
    `const [fs, children, seen] = [require('fs'), require('child_process'), []];
     for (const [owner, name] of [[fs, 'openSync'], [children, 'spawn']]) {
       const call = owner[name];
       owner[name] = (...args) => (seen.push(args[0], args[1]), call(...args));
     }
     process.on('exit', () => fs.writeFileSync(${JSON.stringify(log)}, seen.flat().join('\\n')));`,
  );
  project.write({ 'CLAUDE.md': text });
  await settle();
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(spy)}`;
  const output = project.run('check', '--json', '--all');
  delete project.env.NODE_OPTIONS;
  const seen = fs.readFileSync(log, 'utf8');
  expect(output).toEqual(coldCheck(project, ['--json', '--all']));
  return {
    subjects: JSON.parse(output.stdout).findings.flatMap(({ severity, subject }) =>
      severity === 'error' ? subject : [],
    ),
    opened: [...new Set(seen.match(/(?<=src[\\/])(?:oak|elm)\.ts/g))].sort(),
    pairsRenames: seen.includes('diff-tree'),
  };
}

const FOUND = ['pruneTree', 'src/old.ts', 'water'];

test('after an edit of the instructions, files that lack the names are not read, and renames are not paired again', async () => {
  const project = await checkedOrchard();
  expect(await checkAfterEdit(project)).toEqual({ subjects: FOUND, opened: ['oak.ts'], pairsRenames: false });
});

test('a name that is new to the instructions is looked for everywhere', async () => {
  const project = await checkedOrchard();
  const { opened } = await checkAfterEdit(project, `${INSTRUCTIONS}\nCall \`feedTree()\`.\n`);
  expect(opened).toEqual(['elm.ts', 'oak.ts']);
});

test('a name that comes back in a file that lacked it is found, even if its size and time stay', async () => {
  const project = await checkedOrchard();
  const { size, mtime } = fs.statSync(project.path('src/elm.ts'));
  project.write({ 'src/elm.ts': 'export function pruneTree() {}'.padEnd(size) });
  fs.utimesSync(project.path('src/elm.ts'), mtime, mtime);
  expect((await checkAfterEdit(project)).subjects).toEqual(['src/old.ts', 'water']);
});

test('the entries hold no name and no path, and damaged ones are dropped', async () => {
  const project = await checkedOrchard();
  const entries = entriesOf(project);
  const isTelling = (file: string) => /plantTree|neverWritten|old\.ts/.test(fs.readFileSync(file, 'latin1'));
  expect(entries.map(isTelling)).toEqual([false, false, false]);
  for (const file of entries) fs.truncateSync(file, fs.statSync(file).size >> 1);
  expect(await checkAfterEdit(project)).toEqual({ subjects: FOUND, opened: ['elm.ts', 'oak.ts'], pairsRenames: true });
});

test.skipIf(process.platform === 'win32')('nothing is kept from a run in which git broke off', async () => {
  const project = await checkedOrchard((one) => {
    const [bin, { PATH }] = [join(one.sandbox, 'bin'), one.env];
    fs.mkdirSync(bin);
    const script = `#!/bin/sh\ncase "$*" in *cat-file*) exit 1;; esac\nexec "${programNamed('git')}" "$@"\n`;
    fs.writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
    one.env.PATH = bin + delimiter + PATH;
    one.run('check');
    one.env.PATH = PATH;
  });
  expect(entriesOf(project)).toEqual([]);
  expect((await checkAfterEdit(project)).subjects).toEqual(FOUND);
});

test('a partial clone that has since fetched old files proves what it could not', async () => {
  const project = await checkedOrchard(() => {});
  const origin = join(project.sandbox, 'origin');
  project.git('config', 'uploadpack.allowFilter', 'true');
  project.git('clone', '-q', '--filter=blob:none', pathToFileURL(project.root).href, `${origin}-clone`);
  fs.renameSync(project.root, origin);
  fs.renameSync(`${origin}-clone`, project.root);
  project.git('remote', 'set-url', 'origin', pathToFileURL(origin).href);
  await settle();
  expect(project.json('check').findings.map(({ subject }) => subject)).not.toContain('pruneTree');
  project.git('log', '-p');
  expect((await checkAfterEdit(project)).subjects).toEqual(FOUND);
});

test('another version of Node has entries of its own', async () => {
  const project = await checkedOrchard();
  const { length } = entriesOf(project);
  const preload = join(project.sandbox, 'version.cjs');
  fs.writeFileSync(preload, "Object.defineProperty(process, 'version', { value: 'v99.0.0' });");
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  project.run('check');
  expect(entriesOf(project)).toHaveLength(2 * length);
});

test('two branches that have the same commits in another order each blame the right one', async () => {
  const project = repository({
    'CLAUDE.md': 'See `guide.md` § Planting.\n',
    'guide.md': '## Planting\n\n## Harvest\n',
  });
  for (const [branch, files] of Object.entries({
    drop: { 'guide.md': '## Harvest\n' },
    edit: { 'CLAUDE.md': 'See `guide.md` § Planting.\n\nBe brief.\n' },
  })) {
    project.git('switch', '-qc', branch, 'main');
    project.write(files).git('commit', '-qam', `The ${branch}`);
  }
  for (const [first, second] of [
    ['edit', 'drop'],
    ['drop', 'edit'],
  ]) {
    project.git('switch', '-q', '--detach', first);
    project.git('merge', '-q', '--no-edit', second);
    await settle();
    expect(project.run('check', '--all').stdout).toMatch(/its heading was removed in \w+ "The drop"/);
  }
});

test('a check that begins after an edit does not take the version of a file from one that is still running', async () => {
  const project = repository({ 'a.ts': 'one' });
  await settle();
  await recorded(new Recording(), async () => {
    const first = versionsIn(project.root)('a.ts');
    project.write({ 'a.ts': 'two' });
    await settle();
    expect(new Set([undefined, first, versionsIn(project.root)('a.ts')]).size).toBe(3);
  });
});

test('bytes that were read before an edit do not get the version of the edited file', async () => {
  const project = repository({ 'a.ts': 'one' });
  await settle();
  const snapshot = unlistedTree(project.root);
  const version = versionsIn(project.root)('a.ts');
  await contentIn(snapshot)('a.ts');
  project.write({ 'a.ts': 'two' });
  await settle();
  expect(snapshot.versionOf?.('a.ts')).toBe(version);
});

test('over its limit, a table forgets the rows that have gone unused for longest', () => {
  const rows = new Rows([...'abcd'].map((key) => [key, key]));
  rows.get('a');
  rows.set('e', 'e');
  const keysWithin = (limit: number) => rows.toStore(limit).map(([key]) => key);
  expect([keysWithin(3), keysWithin(1)]).toEqual([[...'dae'], [...'ae']]);
});

test('a table that is full of words gives out no more bits, and starts anew in the next run', () => {
  const table = new AbsentWords(undefined);
  let count = 0;
  while (table.bitOf(`word${count}`) !== undefined) count++;
  table.add('file', 1n, 10);
  const next = new AbsentWords(table.toStore(10));
  expect([count, next.of('file'), next.bitOf('other')]).toEqual([8192, undefined, 1n]);
});

test('the parts of a file come back whole for that content, and cannot be read without it', () => {
  const block = { text: 'a secret of the orchard' };
  const first = new SealedParts(undefined);
  first.attach('content', new Map<string, unknown>(Object.entries({ blocks: [block], claim: { block } })));
  const stored = first.toStore();
  const [next, same, other] = [new SealedParts(stored), new Map(), new Map()];
  next.attach('content', same);
  next.attach('other content', other);

  expect([same.get('blocks'), other.size]).toEqual([[block], 0]);
  expect(same.get('claim').block).toBe(same.get('blocks')[0]);
  expect(stored?.map(([, sealed]) => Buffer.from(sealed, 'base64').includes('orchard'))).toEqual([false]);
  expect(next.toStore()).toBeUndefined();
});

const FILES = ['src/oak.ts', 'src/elm.ts', 'lib/oak.ts', 'src/cli.ts'];
const NAMES = ['plantTree', 'plantBush', 'pruneTree'];
const TITLES = ['Planting', 'Pruning', 'Harvest'];
const PACKAGES = ['left-hoe', 'right-hoe'];
const LINES = [
  ...FILES.map((file) => `The work is done in \`${file}\`.`),
  ...NAMES.flatMap((name) => [
    `Call \`${name}()\`.`,
    `Run \`npm run ${name}\`.`,
    `\`farm.json\` has \`tree.${name}\`.`,
  ]),
  ...TITLES.flatMap((title) => [`Read [this](guide.md#${title.toLowerCase()}).`, `See \`guide.md\` § ${title}.`]),
  ...PACKAGES.map((name) => `We dig with \`${name}\`.`),
];

type Pick = ReturnType<typeof randomFrom>;

const twoOf = (pick: Pick, items: string[]) => [pick(items), pick(items)];
const keysOf = (pick: Pick, items: string[]) => Object.fromEntries(twoOf(pick, items).map((key) => [key, '1.0.0']));
const EDITS: ((pick: Pick) => Record<string, string>)[] = [
  (pick) => ({ 'CLAUDE.md': `${LINES.filter(() => pick([true, true, false])).join('\n\n')}\n` }),
  (pick) => ({ 'guide.md': twoOf(pick, TITLES).reduce((text, title) => `${text}## ${title}\n\nWith care.\n\n`, '') }),
  (pick) => ({ 'package.json': json({ scripts: keysOf(pick, NAMES), dependencies: keysOf(pick, PACKAGES) }) }),
  (pick) => ({ 'farm.json': json({ tree: keysOf(pick, NAMES) }) }),
  ...FILES.slice(0, 3).map((file) => (pick: Pick) => ({ [file]: code(pick(FILES), pick(NAMES)) })),
];
const CHANGES: ((project: Project, pick: Pick) => unknown)[] = [
  ...EDITS.map((edit) => (project: Project, pick: Pick) => project.write(edit(pick))),
  (project, pick) => {
    const [from, to] = twoOf(pick, FILES).map((file) => project.path(file));
    if (fs.existsSync(from) && fs.existsSync(join(to, '..'))) fs.renameSync(from, to);
  },
];
const ENDINGS: ((project: Project, pick: Pick) => unknown)[] = [
  (project) => project.git('add', '-A'),
  (project) => project.commit('Work'),
  (project) => project.commit('More work'),
  (project) => project.git('commit', '-qa', '--amend', '--allow-empty', '--no-edit'),
  (project, pick) => project.git('checkout', '-qf', pick(['main', 'side'])),
  () => {},
];

test.each([1, 2])('seed %i: with what earlier runs found out, a check gives what a cold one does', async (seed) => {
  // The cache is part of the build only.
  const { check } = await import(pathToFileURL(join(CHECKOUT, 'dist/index.js')).href);
  const pick = randomFrom(seed);
  const everything = () => Object.assign({}, ...EDITS.map((edit) => edit(pick)));
  const project = repository(everything());
  project.commit('Second', everything());
  project.commit('Third', everything());
  project.git('switch', '-qc', 'side');
  const checks = new Set<string>();

  for (let step = 0; step < 14; step++) {
    pick(CHANGES)(project, pick);
    pick(CHANGES)(project, pick);
    pick(ENDINGS)(project, pick);
    await settle();
    const scope = pick([{}, {}, { staged: true }, { since: 'main~1' }]);
    const answer = (state: string) =>
      check({ cwd: project.root, env: { ...project.env, HARNESS_GC_STATE: state }, all: true, ...scope });
    for (const report of keptReports(project)) fs.rmSync(report);
    const cold = await answer(join(project.sandbox, `cold-${step}`));
    expect(await answer(project.state), `step ${step}`).toEqual(cold);
    for (const finding of cold.findings) checks.add(finding.check);
  }
  expect([...checks]).toEqual(expect.arrayContaining(['stale-command', 'stale-link', 'stale-path', 'stale-symbol']));
});
