// Each case is a text that is fine and a nearly equal one that is stale, in one and the same project.

import { expect, test } from 'vitest';
import { findingsInProcess } from '../support/claims.ts';
import { type Files, repository, skill } from '../support/project.ts';
import { fence, files, SKILL, tree } from '../support/twins.ts';

interface Twins {
  kind: string;
  file?: string;
  fine: string;
  stale: string;
  present?: Files;
  gone?: string[];
  finding: string;
}

test.each<Twins>([
  {
    kind: "any project's server",
    file: SKILL,
    fine: skill('setup', fence('sh', 'node server.js')),
    stale: skill('setup', fence('sh', 'node restock.js')),
    gone: ['bot/src/server.js', 'bot/src/restock.js'],
    finding: 'warning stale-command restock.js',
  },
  {
    kind: 'a heading on what a release brought',
    fine: '## Go 1.21+ Iterators',
    stale: '## Go 1.21+ Required',
    present: { 'go.mod': 'module shop\n\ngo 1.25\n' },
    finding: 'warning stale-version 1.21',
  },
  {
    kind: 'a generation of the project',
    fine: 'Two trees: Python v1 (frozen) and the port.',
    stale: 'Two trees: Python 3.8 (frozen) and the port.',
    present: { 'pyproject.toml': '[project]\nrequires-python = ">=3.11"\n' },
    finding: 'warning stale-version 3.8',
  },
  {
    kind: 'a call whose result is named as a key',
    fine: fence('js', 'const firstKey = this.l2Pool.keys().next();'),
    stale: fence('js', `const firstKey = "${'q7Lm2Xz9'}Tb4Kd8Wn3Vr6";`),
    finding: 'warning leaked-secret',
  },
])('$kind', async ({ file = 'CLAUDE.md', fine, stale, present = {}, gone = [], finding }) => {
  const found = [fine, stale].map((text) => {
    const project = repository({ ...present, ...files(...gone), [file]: `${text}\n` });
    project.commit('Tidy', Object.fromEntries(gone.map((path) => [path, null])));
    return findingsInProcess(project);
  });
  expect(await Promise.all(found)).toEqual([[], [expect.stringContaining(finding)]]);
});

test('a tree whose files are all spelt otherwise is still about this project', () => {
  const names = ['Cart', 'Price', 'Stock', 'Basket', 'Coupon'];
  const project = repository({
    [SKILL]: skill('setup', tree(...names.map((name) => `${name}.tsx`))),
    ...files(...names.map((name) => `shop/${name.toLowerCase()}.tsx`)),
  });
  expect(project.findings()).toHaveLength(names.length);
});

test('a former submodule that each machine now clones is not missing', () => {
  const project = repository({ 'CLAUDE.md': 'The suite is in `suites/spec`.\n', ...files('suites/run.sh') });
  project.git('update-index', '--add', '--cacheinfo', `160000,${project.git('rev-parse', 'HEAD')},suites/spec`);
  project.git('commit', '-q', '-m', 'Add the suite');
  project.commit('Drop the suite');
  expect(project.findings()).toEqual([expect.stringContaining('stale-path suites/spec')]);
  expect(project.write({ '.gitignore': 'suites/spec/\n' }).findings()).toEqual([]);
});

test('a chain of links may end in what git ignores', () => {
  const project = repository({
    '.claude/skills/pay': { link: '../../.agents/skills/pay' },
    '.agents/skills/pay': { link: '../../deps/kit/pay' },
  });
  expect(project.findings('--only', 'broken-import')).toHaveLength(2);
  expect(project.write({ '.gitignore': 'deps\n' }).findings('--only', 'broken-import')).toEqual([]);
});

test.each([1.5, 9])('a source file of %s MB has lost nothing by growing', (megabytes) => {
  const kept = 'def add_tax(price):\n    return price\n';
  const project = repository({
    'CLAUDE.md': 'Call `add_tax()` and `add_tip()`.\n',
    'shop.py': `${kept}def add_tip(price):\n    return price\n`,
  });
  project.commit('Drop tips', { 'shop.py': kept });
  project.commit('Grow', { 'shop.py': kept + `# ${'-'.repeat(97)}\n`.repeat(megabytes * 10_500) });
  expect(project.findings().filter((finding) => !finding.includes('add_tip'))).toEqual([]);
  if (megabytes < 8) expect(project.findings()).toEqual(['CLAUDE.md:1 error stale-symbol add_tip']);
});

test('a name that the text places in a submodule may live on there', () => {
  const project = repository({
    'CLAUDE.md': 'The radio submodule sends a `RadioEvent`.\n\nThe shop sends a `RadioEvent`.\n',
    'radio/event.py': 'class RadioEvent:\n    pass\n',
  });
  project.commit('Take the radio out', { 'radio/event.py': null });
  expect(project.findings()).toEqual(['CLAUDE.md:3 error stale-symbol RadioEvent']);
});

test('a short path that fits two old folders has no safe fix, unless both led to one place', () => {
  const start = () => repository({ 'CLAUDE.md': 'See `shop/views/`.\n', ...files('main/shop/views/a.kt') });
  const parted = start();
  parted.commit('Add tests', files('checks/shop/views/b.kt'));
  parted.move('main/shop/views', 'main/shop/pages');
  parted.move('checks/shop/views', 'checks/shop/text');
  expect(parted.findings()).toEqual([expect.stringContaining('(review)')]);
  const chained = start();
  chained.move('main', 'core');
  chained.move('core/shop/views', 'core/shop/pages');
  expect(chained.findings()).toEqual([expect.stringContaining('(safe)')]);
});

test.each([
  [12, /screens\/$/],
  [0, /\(safe\)$/],
])('a folder whose one file joins %i others', async (count, fix) => {
  const crowd = Array.from({ length: count }, (_, at) => `app/screens/s${at}.kt`);
  const project = repository({ 'CLAUDE.md': 'See `ui/feed/`.\n', ...files('ui/feed/Header.kt', ...crowd) });
  project.move('ui/feed/Header.kt', 'app/screens/Header.kt');
  expect(await findingsInProcess(project)).toEqual([expect.stringMatching(fix)]);
});

test('a script is no guess for a deleted workflow', () => {
  const project = repository({
    'CLAUDE.md': 'See `.github/workflows/sync-prices.yml`.\n',
    ...files('.github/workflows/sync-prices.yml', 'tools/sync-prices.js'),
  });
  project.commit('Tidy', { '.github/workflows/sync-prices.yml': null });
  expect(project.findings()).toEqual(['CLAUDE.md:1 error stale-path .github/workflows/sync-prices.yml']);
});

const messages = (present: Files) =>
  repository(present)
    .json('check')
    .findings.map(({ check, message }) => `${check}: ${message}`);

test('a link to a site without its scheme says so', () => {
  expect(messages({ 'CLAUDE.md': 'See [it](acme.io/kit) and [this](https://acme.io/kit).\n' })).toEqual([
    'stale-link: the link to acme.io/kit lacks https://, so it leads to a file that does not exist',
  ]);
});

test('a skill is said to lack a file only if that lies nowhere else', () => {
  expect(
    messages({
      [SKILL]: skill('setup', 'See [pay](./pay/SKILL.md) and [rates](references/rates.md).'),
      '.claude/skills/pay/SKILL.md': skill('pay'),
    }),
  ).toEqual([
    'stale-link: the link to ./pay/SKILL.md leads nowhere; did you mean ../pay/SKILL.md?',
    'invalid-skill: the skill setup has no file references/rates.md',
  ]);
});

test('all the skills that lie too deep under one folder are one finding', () => {
  expect(
    messages({
      '.claude/skills/shop/pay/card/SKILL.md': skill('card'),
      '.claude/skills/shop/ship/air/SKILL.md': skill('air'),
    }),
  ).toEqual([
    'invalid-skill: Claude Code does not find the 2 skills in .claude/skills/shop/: it looks only one folder deep',
  ]);
});

test("hooks in another tool's format are one finding, and a slip keeps its own", () => {
  const hooks = 'hooks:\n  before: echo a\n  after: echo b\n  stop: echo c\n';
  const { findings } = repository({ '.claude/agents/pay.md': skill('pay', 'Do it.', hooks) }).json('check');
  expect(findings.map(({ subject, evidence }) => [subject, evidence.slice(1)])).toEqual([
    ['before', [{ text: 'Claude Code does not have after either' }]],
    ['stop', [{ text: 'renaming is not enough: an event takes a list' }]],
  ]);
});
