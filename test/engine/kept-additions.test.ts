import fs from 'node:fs';
import { expect, test } from 'vitest';
import { keptReports, warmAndCold } from '../support/kept.ts';
import { type Files, json, type Project, repository, skill, source } from '../support/project.ts';

const BEDS = ['beans', 'leeks', 'onions', 'peas', 'radishes'];
const GUIDE = [
  'Call `sowSeeds()` first, and `rakeLeaves()` last. The tools are in `src/shed/tools.ts`.',
  'Compost is made in `src/compost.ts`, and [paths](docs/garden-paths.md) are laid later.',
  'Run `npm run mulch` in `web`.',
  'The beds in `src/beds/`:',
  BEDS.map((name) => `- \`${name}.ts\``).join('\n'),
].join('\n\n');
const PLAIN = 'export const width = 1;\n';

function garden() {
  const project = repository({
    'CLAUDE.md': `${GUIDE}\n`,
    '.gitignore': 'CLAUDE.local.md\n*.log\n',
    '.claude/rules/code.md': '---\npaths: ["src/**/*.ts"]\n---\nKeep it short.\n',
    'harness-gc.json': json({ version: 1, ignore: ['notes/spr*.md'] }),
    'package.json': json({ scripts: { mulch: 'true' } }),
    ...Object.fromEntries(BEDS.map((name) => [`src/beds/${name}.ts`, source(name)])),
    'src/sow/seeds.ts': 'export function sowSeeds() {}\n',
    'src/sow/rake.ts': 'export function rakeLeaves() {}\n',
    'src/shed/tools.ts': source('tools'),
    'src/compost.ts': source('compost'),
    'notes/spring.md': 'Warm.\n',
  });
  project.commit('Tidy', { 'src/compost.ts': null, 'src/sow/rake.ts': PLAIN });
  project.commit('Drop it', { 'package.json': json({ scripts: {} }) });
  for (const day of [1, 2, 3]) project.commit('Note', { 'notes/spring.md': `Day ${day}.\n` });
  return project;
}

test.each<[string, Files]>([
  ['a source file', { 'src/sow/drill.ts': PLAIN }],
  ['one that calls a named function', { 'src/sow/water.ts': 'sowSeeds();\n' }],
  ['a test in a new folder', { 'test/sow/seeds-spring.test.ts': 'sowSeeds();\n' }],
  ['a page that has every name', { 'notes/plan.md': `${GUIDE}\n`, 'notes/größe.png': new Uint8Array([137, 0, 255]) }],
])('a report and the gates outlive %s, whether untracked, staged or committed', async (_, files) => {
  const project = garden();
  const [plain, since, staged] = [{}, { since: 'HEAD' }, { staged: true }];
  const areKept = async (...scopes: object[]) => {
    for (const scope of scopes) expect((await warmAndCold(project, scope)).isKept, JSON.stringify(scope)).toBe(true);
  };
  for (const scope of [plain, since, staged]) await warmAndCold(project, scope);
  project.write(files);
  await areKept(plain, since);
  project.git('add', '-A');
  await areKept(staged);
  project.commit('Work');
  await areKept(plain, staged);
});

test.each<[string, Files]>([
  ['the missing page', { 'docs/garden-paths.md': 'Gravel.\n' }],
  ['a file that was deleted', { 'src/compost.ts': PLAIN }],
  ['the missing page in another folder', { 'notes/garden-paths.md': 'Gravel.\n' }],
  ['the missing page in another spelling', { 'docs/garden_paths.md': 'Gravel.\n' }],
  ['the missing page with a typo', { 'docs/garden-pats.md': 'Gravel.\n' }],
  ['the missing page in other letter case', { 'Docs/Garden-Paths.md': 'Gravel.\n' }],
  ['a member that a list lacks', { 'src/beds/turnips.ts': PLAIN }],
  ['a definition of the missing name', { 'src/sow/autumn.ts': 'export function rakeLeaves() {}\n' }],
  ['that definition in a test', { 'test/autumn.test.ts': 'function rakeLeaves() {}\n' }],
  ['a file that is called like that name', { 'src/sow/rakeLeaves.ts': PLAIN }],
  ['a manifest with the missing script', { 'web/package.json': json({ scripts: { mulch: 'true' } }) }],
  ['a skill', { 'kits/weed/SKILL.md': skill('weed') }],
  ['instructions', { 'src/sow/AGENTS.md': 'See [the plan](plan.md).\n' }],
  ['instructions that git ignores', { 'src/sow/drill.ts': PLAIN, 'CLAUDE.local.md': 'See [the plan](plan.md).\n' }],
  ['a link that leads nowhere', { '.cursor/rules': { link: '../rules' } }],
  ['settings that no host reads', { '.claudeignore': 'notes\n' }],
])('the report changes with %s', async (_, files) => {
  const project = garden();
  const before = await warmAndCold(project, {});
  const after = await warmAndCold(project.write(files), {});
  expect(after.isKept).toBe(false);
  expect(after.warm).not.toEqual(before.warm);
});

test.each<[string, (project: Project) => unknown, (project: Project) => unknown]>([
  [
    'a new file gains the missing name',
    (project) => project.write({ 'src/sow/drill.ts': PLAIN }),
    (project) => project.write({ 'src/sow/drill.ts': 'function rakeLeaves() {}\n' }),
  ],
  [
    'a deleted file turns up under another name',
    (project) => project.write({ 'src/shed/tools.ts': null }),
    (project) => project.write({ 'src/sow/spades.ts': source('tools') }),
  ],
  [
    'the member that a list lacks is committed',
    (project) => project.write({ 'src/beds/turnips.ts': PLAIN }),
    (project) => project.commit('Turnips'),
  ],
  [
    'ignored instructions are added by force',
    (project) => project.write({ 'src/CLAUDE.local.md': 'See [the plan](plan.md).\n' }),
    (project) => project.git('add', '-f', 'src/CLAUDE.local.md'),
  ],
])('a report ends when %s', async (_, prepare, change) => {
  const project = garden();
  await warmAndCold(project, {});
  prepare(project);
  await warmAndCold(project, {});
  change(project);
  expect((await warmAndCold(project, {})).isKept).toBe(false);
});

test('a gate that judged a new file keeps its verdict for the next, unless the instructions name that file', async () => {
  const project = garden();
  const gate = async (file: string) => {
    project.write({ [file]: PLAIN }).git('add', '-A');
    const { isKept } = await warmAndCold(project, { staged: true });
    project.commit('Work');
    return isKept;
  };
  const files = ['src/sow/drill.ts', 'src/sow/hoe.ts', 'src/beds/turnips.ts', 'src/sow/sieve.ts'];
  const kept: boolean[] = [];
  for (const file of files) kept.push(await gate(file));
  expect(kept).toEqual([false, true, false, false]);
});

test('the paths that were asked after are not stored', async () => {
  const project = garden().write({ 'CLAUDE.md': 'The key is in `src/sow/applecore99.ts`.\n' });
  await warmAndCold(project, { all: false, only: ['stale-symbol', 'stale-link'] });
  expect(keptReports(project).map((file) => fs.readFileSync(file, 'latin1').includes('applecore99'))).toEqual([false]);
});
