import { expect, test } from 'vitest';
import { findingsInProcess } from '../support/claims.ts';
import { json, repository, source } from '../support/project.ts';

const shortened = (finding: string) => finding.replace(/^CLAUDE.md:| stale-symbol/g, '');
const short = (project, ...args) => project.findings('--only', 'stale-symbol', ...args).map(shortened);
const shortInProcess = async (project) => (await findingsInProcess(project, { only: ['stale-symbol'] })).map(shortened);

test('definitions in many languages, variables and flags', () => {
  const code = {
    'a.ts': 'export async function loadCart(id) {}\nconst url = process.env.SHOP_URL;\n',
    'b.py': 'def price_for(item):\n    pass\nparser.add_argument("--dry-fit")\n',
    'c.go': 'func (s *Shop) CloseTill() {}\n',
    'd.rs': 'pub struct StockLevel;\n',
    'E.java': '  public static void sendReceipt(Order order) {\n',
    'f.lua': 'function bag:SortItems()\nend\n',
  };
  const names = [
    'loadCart()',
    'SHOP_URL',
    'price_for',
    '--dry-fit',
    'Shop.CloseTill',
    'stock::StockLevel',
    'sendReceipt(order)',
    'SortItems',
  ];
  const project = repository({ 'CLAUDE.md': names.map((name) => `- Use \`${name}\`\n`).join(''), ...code });
  expect(short(project)).toEqual([]);
  project.commit('Empty all', Object.fromEntries(Object.keys(code).map((path) => [path, '\n'])));
  expect(short(project)).toEqual([
    '1 error loadCart',
    '2 warning SHOP_URL',
    '3 error price_for',
    '4 warning --dry-fit',
    '5 error CloseTill',
    '6 error StockLevel',
    '7 error sendReceipt',
    '8 error SortItems',
  ]);
});

test('a name that moved, is imported, was never ours or is said to be gone is fine', () => {
  const project = repository({
    'CLAUDE.md': 'Use `loadCart`, `formatDate`, `useEffect` and `readFile`.\n\n`oldTotal` was removed.\n',
    'a.ts':
      "import { readFile } from 'fs';\nfunction loadCart() {}\nfunction formatDate() {}\nfunction oldTotal() {}\n",
  });
  project.commit('Move', { 'a.ts': "import { formatDate } from 'dates';\n", 'b.ts': 'function loadCart() {}\n' });
  expect(short(project, '--all')).toEqual(['1 info readFile']);
});

test('a rename is suggested, before it is committed too, and the gate sees it', () => {
  const project = repository({ 'CLAUDE.md': 'Call `loadCart`.\n', 'a.ts': 'function loadCart() {}\n' });
  project.write({ 'a.ts': 'function fetchCart() {}\n' });
  expect(short(project)).toEqual(['1 error loadCart -> fetchCart (review)']);
  project.commit('Rename');
  expect([short(project, '--since', 'HEAD~1').length, short(project, '--since', 'HEAD').length]).toEqual([1, 0]);
});

test('what is only a possibility in an old commit still fails the change that removes it', () => {
  const project = repository({ 'CLAUDE.md': 'Call `sweepCart`.\n', 'scripts/a.ts': 'function sweepCart() {}\n' });
  project.commit('Remove', { 'scripts/a.ts': 'export {};\n' });
  expect(short(project, '--since', 'HEAD~1')).toEqual(['1 error sweepCart']);
  expect(short(project, '--all')).toEqual(['1 info sweepCart']);
});

test('in a large project the likeliest old files are searched, through a rename', () => {
  const many = (word) =>
    Object.fromEntries(Array.from({ length: 320 }, (_, at) => [`lib/m${at}.ts`, `// ${word} ${at}\n`]));
  const project = repository({ ...many('one'), 'src/tax-table.ts': `${source('tax')}class TaxTable {}\n` });
  project.commit('Document', { 'CLAUDE.md': 'Rates are in `TaxTable`.\n' });
  project.commit('Touch all', many('two'));
  project.move('src/tax-table.ts', 'src/rates.ts');
  const removal = project.commit('Inline the table', { 'src/rates.ts': source('tax') });
  expect(project.json('check').findings.map(({ subject, evidence }) => [subject, evidence[0].commit])).toEqual([
    ['TaxTable', removal],
  ]);
});

test("a subcommand of the project's program is gone, or is in another group now", () => {
  const command = (group, name) => `@${group}_app.command("${name}")\ndef run():\n    pass\n`;
  const project = repository({
    'CLAUDE.md': '- `shop stock list all`\n- `shop stock sync --now`\n- `shop purge`\n- `stock audit`\n- `git purge`\n',
    'pyproject.toml': '[project.scripts]\nshop = "shop.cli:app"\n',
    'shop/cli/stock.py': ['list', 'sync', 'audit'].map((name) => command('stock', name)).join(''),
    'shop/cli/main.py': command('main', 'purge'),
  });
  expect(short(project)).toEqual([]);
  project.commit('Regroup', {
    'shop/cli/stock.py': command('stock', 'list'),
    'shop/cli/main.py': command('cloud', 'sync'),
  });
  expect(short(project)).toEqual(['2 error sync', '3 error purge', '4 error audit']);
});

test.each([
  ['Commander', 'src/cli.ts', (name) => `program.command('${name} <id>');\n`],
  ['Cobra', 'cmd/shop/root.go', (name) => `var c = &cobra.Command{\n\tUse: "${name}",\n}\n`],
  ['clap', 'src/cli.rs', (name) => `#[derive(Subcommand)]\nenum C {\n    ${name === 'purge' ? 'Purge' : 'Wipe'},\n}\n`],
])('a subcommand declared with %s', async (_, path, declare) => {
  const project = repository({
    'CLAUDE.md': 'Run `shop purge`.\n',
    'package.json': json({ bin: { shop: 'x' } }),
    [path]: declare('purge'),
  });
  expect(await shortInProcess(project)).toEqual([]);
  project.commit('Rename', { [path]: declare('wipe') });
  expect(await shortInProcess(project)).toEqual(['1 error purge']);
});

test('a skill, slash command or subagent was renamed or deleted', () => {
  const project = repository({
    'CLAUDE.md':
      'Run `/ship-it`.\n\nUse the `db-tuning` skill.\n\nAsk the style-cop subagent.\n\nThen `/review`, and GET /ship-it.\n',
    '.claude/commands/ship-it.md': source('ship'),
    '.claude/commands/review.md': source('review'),
    '.claude/skills/db-tuning/SKILL.md': source('db'),
    '.claude/agents/style-cop.md': source('cop'),
  });
  project.move('.claude/commands/ship-it.md', '.claude/commands/release.md');
  project.commit('Tidy', {
    '.claude/skills/db-tuning/SKILL.md': null,
    '.claude/agents/style-cop.md': null,
    '.claude/commands/review.md': null,
  });
  expect(short(project)).toEqual(['1 error ship-it -> release (safe)', '3 warning db-tuning', '5 warning style-cop']);
});

test.each([
  ['src/index.ts', 'Run `shop purge` first.'],
  ['cli.js', 'The `purge` subcommand frees space.'],
  ['cli.js', 'Run `node cli.js purge`.'],
])('a subcommand of %s, written as: %s', async (path, text) => {
  const project = repository({
    'CLAUDE.md': `${text}\n`,
    'package.json': json({ bin: { shop: 'dist/index.js' } }),
    [path]: "program.command('list');\nprogram.command('purge');\n",
  });
  expect(await shortInProcess(project)).toEqual([]);
  project.commit('Drop it', { [path]: "program.command('list');\n" });
  expect(await shortInProcess(project)).toEqual(['1 error purge']);
});

test('names of deleted files are found without a lead, and a search that stops at its limit says so', () => {
  const names = Array.from({ length: 15 }, (_, at) => `weighCrate${at}`);
  const old = (text) => Object.fromEntries(names.map((name, at) => [`depot/u${at}.go`, text(name)]));
  const project = repository({
    ...old((name) => `func ${name}() {}\n`),
    ...Object.fromEntries(Array.from({ length: 450 }, (_, at) => [`lib/m${at}.go`, `// ${at}\n`])),
  });
  project.commit('Document', { 'CLAUDE.md': [...names, 'neverOurs'].map((name) => `- \`${name}\`\n`).join('') });
  project.commit(
    'Close the depot',
    old(() => null),
  );
  project.commit('Touch all', Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`lib/m${at}.go`, '\n'])));
  for (const at of [4, 5, 6]) project.commit('Go on', { 'notes.md': `${at}\n` });
  const outcome = () => {
    const { findings, notes } = project.json('check', '--only', 'stale-symbol');
    return [findings.map(({ subject }) => subject), notes];
  };
  expect(outcome()).toEqual([names, []]);
  project.write({ 'harness-gc.json': json({ limits: { historyBytes: 1024 } }) });
  expect(outcome()).toEqual([names, [expect.stringMatching(/1.0 KB of old code.*limits.historyBytes/)]]);
  expect(project.json('review').notes).toEqual([]);
});

test('the limit is one for all names, however many there are', async () => {
  const namesFrom = (stem: string, length: number) => Array.from({ length }, (_, at) => `${stem}${at}`);
  const gone = namesFrom('weighCrate', 120);
  const old = (text) => Object.fromEntries(gone.map((name) => [`depot/${name}.go`, text(name)]));
  const named = gone.toSpliced(60, 0, ...namesFrom('neverOurs', 1000));
  const project = repository({
    ...old((name) => `func ${name}() {}\n`),
    'main.go': 'func main() {}\n',
    'CLAUDE.md': named.map((name) => `Call \`${name}()\`.\n\n`).join(''),
    'harness-gc.json': json({ limits: { historyBytes: 1 } }),
  });
  project.commit(
    'Close the depot',
    old(() => null),
  );
  for (const at of [1, 2, 3]) project.commit('Go on', { 'notes.md': `${at}\n` });
  // A search reads a hundred files before it first looks at its limit.
  expect(await shortInProcess(project)).toHaveLength(100);
});

test('a name lives on in a very large file, and may in one that is not checked out', () => {
  const project = repository({
    'CLAUDE.md': 'Call `weigh_crate` and `seal_crate`.\n',
    'a.py': 'def weigh_crate(): pass\ndef seal_crate(): pass\n',
  });
  project.commit('Generate', { 'a.py': '\n', 'api/big.py': `${'x = 1\n'.repeat(1_500_000)}def weigh_crate(): pass\n` });
  expect(short(project)).toEqual(['1 error seal_crate']);
  expect(short(project, '--at', 'HEAD')).toEqual(['1 error seal_crate']);
  project.git('sparse-checkout', 'set', 'other');
  expect(short(project)).toEqual(['1 warning weigh_crate', '1 warning seal_crate']);
  expect(project.run('check').stdout).toContain('it may still be in api/big.py, which could not be read');
});

test('what is under review is searched whatever the limit', () => {
  const many = (word) => Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`a/m${at}.rb`, `# ${word}\n`]));
  const project = repository({
    ...many('one'),
    'z.rb': 'def trim_wick\nend\n',
    'harness-gc.json': json({ limits: { historyBytes: 1 } }),
  });
  project.commit('Document', { 'CLAUDE.md': 'Call `trim_wick`.\n' });
  project.write({ 'z.rb': '\n' });
  expect(short(project)).toEqual(['1 error trim_wick']);
  project.git('add', '-A');
  expect(short(project, '--staged')).toEqual(['1 error trim_wick']);
  project.commit('Drop it');
  for (const word of ['two', 'three', 'four', 'five']) project.commit('Touch all', many(word));
  expect(short(project)).toEqual([]);
  expect(short(project, '--since', 'HEAD~5')).toEqual(['1 error trim_wick']);
});
