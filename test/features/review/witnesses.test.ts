import { expect, test } from 'vitest';
import { CODE, GUIDE, LEDGER, reviewed, shop, WITNESSES } from '../../support/review.ts';
import { hook } from '../../support/skills.ts';

const found = (project, ...args) =>
  project.findings('--only', 'stale-statement', ...args).map((line) => line.replace(' warning stale-statement', ''));
const due = (project) => project.json('review').result.passages.map(({ file, line, why }) => `${file}:${line} ${why}`);
const retries = (value) => ({ 'src/client.py': CODE['src/client.py'].replace('= 3', `= ${value}`) });
const BROKEN = 'retried 3 times -> retried 5 times (review)';

test('a broken witness says what the code had, what it has now, and which commit changed it', () => {
  const project = reviewed(shop());
  expect([found(project), due(project)]).toEqual([[], []]);
  const culprit = project.commit('Retry more', retries(5));
  project.commit('Comment', { 'src/client.py': `# Client\n${project.read('src/client.py')}` });
  const [finding] = project.json('check').findings;
  expect(finding).toMatchObject({
    severity: 'warning',
    message: '"retried 3 times" may no longer hold: src/client.py had `MAX_RETRIES = 3`, and now has `MAX_RETRIES = 5`',
    evidence: [{ commit: culprit }],
  });
  expect(due(project)).toEqual(['CLAUDE.md:1 broken-witness']);
  expect([found(project, '--since', 'HEAD~2').length, found(project, '--since', 'HEAD~1').length]).toEqual([1, 0]);

  expect(project.run('fix', '--finding', finding.id, '--execute').status).toBe(0);
  expect(project.read('CLAUDE.md')).toBe(GUIDE.replace('3 times', '5 times'));
  expect([found(project), due(project)]).toEqual([[], ['CLAUDE.md:1 changed']]);
});

test('a count follows its folder, and names who came and went', () => {
  const project = reviewed(shop());
  project.move('modules', 'app/parts');
  expect(found(project)).toEqual([]);
  const culprit = project.commit('Split the till', {
    'app/parts/till': null,
    'app/parts/card/a.py': 'a = 1\n',
    'app/parts/cash/a.py': 'b = 1\n',
  });
  expect(project.json('check').findings).toMatchObject([
    {
      evidence: [{ commit: culprit }, { text: 'new: card and cash' }, { text: 'gone: till' }],
      suggestion: 'There are 3 modules',
    },
  ]);
});

test('a list is held to its members, whatever its quotation and their number', () => {
  const project = reviewed(shop({ 'CLAUDE.md': '## Modules\n\n- cart\n- till\n' }), [
    { quote: '- cart', fact: { paths: 'modules/*/', count: 2 } },
  ]);
  project.commit('Add stock', { 'modules/stock/main.py': 'x = 1\n' });
  expect(found(project)).toEqual(['CLAUDE.md:3 - cart']);
  project.commit('List it', { 'CLAUDE.md': '## Modules\n\n- cart\n- till\n- stock\n' });
  expect(found(project)).toEqual([]);
  project.commit('Replace one', { 'modules/stock': null, 'modules/till': null, 'modules/mail/main.py': 'y = 2\n' });
  expect(found(project)).toEqual(['CLAUDE.md:3 - cart']);
});

test('a count of lines, broken by a staged change', () => {
  const fact = { lines: 'def ', in: 'modules/**', count: 2 };
  const project = reviewed(shop({ 'CLAUDE.md': 'We have 2 handlers.\n' }), [{ quote: '2 handlers', fact }]);
  project.write({ 'modules/cart/more.py': 'def empty():\n    pass\n' }).git('add', '-A');
  expect(project.json('check', '--staged').findings).toMatchObject([
    { suggestion: '3 handlers', evidence: [{ text: 'changed, not yet committed' }] },
  ]);
});

test('a finding stands while its quotation and its facts do', () => {
  const untruth = {
    quote: 'retried 3 times',
    message: 'It is 5.',
    replacement: 'retried 5 times',
    facts: [{ has: 'MAX_RETRIES = 5', in: 'src/*.py' }],
  };
  const project = reviewed(shop(retries(5)), [untruth]);
  expect([found(project), due(project)]).toEqual([[`CLAUDE.md:5 ${BROKEN}`], []]);
  project.write(retries(4));
  expect([found(project), due(project)]).toEqual([[], ['CLAUDE.md:1 changed']]);
  project.write({ ...retries(5), 'CLAUDE.md': GUIDE.replace('3 times', '5 times') });
  expect(found(project)).toEqual([]);
});

test('a finding about a missing member ends when the member is added in other words', () => {
  const untruth = {
    quote: '- cart',
    message: 'It lacks till.',
    replacement: '- cart\n- till: payment',
    facts: [{ paths: 'modules/till/', count: 1 }],
  };
  const project = reviewed(shop({ 'CLAUDE.md': '## Modules\n\n- cart\n' }), [untruth]);
  expect(found(project)).toHaveLength(1);
  project.write({ 'CLAUDE.md': '## Modules\n\n- cart\n- `till` takes the money\n' });
  expect(found(project)).toEqual([]);
});

test('twins are read once, and both are held to the witnesses', () => {
  const project = shop({ 'AGENTS.md': GUIDE });
  expect(due(project)).toHaveLength(2);
  reviewed(project).commit('Retry more', retries(5));
  expect(found(project)).toEqual([`AGENTS.md:5 ${BROKEN}`, `CLAUDE.md:5 ${BROKEN}`]);
  reviewed(project, []);
  expect([found(project), due(project)]).toEqual([[], []]);
});

test('a page that no agent loads is checked once it has been reviewed', () => {
  const project = reviewed(shop({ 'CLAUDE.md': 'Be brief.\n', 'docs/client.md': GUIDE }), WITNESSES, 'docs');
  project.commit('Retry more', retries(5));
  expect([found(project), found(project, 'CLAUDE.md')]).toEqual([[`docs/client.md:5 ${BROKEN}`], []]);
});

test('two branches that each edit and review merge, and keep all their witnesses', () => {
  const project = reviewed(shop());
  const onBranch = (name, text, witnesses) => {
    project.git('checkout', '-q', '-b', name, 'main');
    project.commit('Edit', { 'CLAUDE.md': text });
    reviewed(project, [...WITNESSES, ...witnesses]);
  };
  onBranch('one', GUIDE.replace('times.', 'times. It waits between tries.'), [
    { quote: 'It waits', fact: { has: 'time.sleep(1)', in: 'src/*' } },
  ]);
  onBranch('two', `${GUIDE}\nThe till takes payments.\n`, [
    { quote: 'takes payments', fact: { has: 'def take_payment', in: 'modules/till/*' } },
  ]);
  project.git('merge', '-q', '--no-edit', 'one');
  expect([found(project), due(project)]).toEqual([[], []]);
  project.commit('Gut', { 'src/client.py': 'MAX_RETRIES = 3\n', 'modules/till/main.py': '\n' });
  expect(found(project)).toEqual(['CLAUDE.md:5 It waits', 'CLAUDE.md:11 takes payments']);
});

test('the text of the ledger keeps no name alive, and is no part of a fact', () => {
  const project = reviewed(shop({ 'CLAUDE.md': 'Call `take_payment()`.\n' }), [
    { quote: 'take_payment()', fact: { has: 'def take_payment', in: '**' } },
  ]);
  project.commit('Drop it', { 'modules/till/main.py': '\n' });
  expect(project.read(LEDGER)).toContain('def take_payment');
  expect(
    project
      .json('check')
      .findings.map(({ check }) => check)
      .sort(),
  ).toEqual(['stale-statement', 'stale-symbol']);
});

test('the summary says how much has been reviewed', () => {
  const project = shop();
  expect(project.run('check').stdout).toContain('0% of the always-loaded text has been reviewed: harness-gc review\n');
  expect(reviewed(project).run('check').stdout).toContain('100% of the always-loaded text has been reviewed.\n');
  project.write({ 'CLAUDE.md': `${GUIDE}\n${'More words. '.repeat(10)}\n` });
  expect(project.json('check').result.reviewed).toEqual({ tokens: 30, of: 59 });
});

test('two branches that each make the first review merge', () => {
  const project = shop();
  for (const [name, witnesses] of Object.entries({ one: WITNESSES.slice(0, 1), two: WITNESSES.slice(1) })) {
    project.git('checkout', '-q', '-b', name, 'main');
    reviewed(project, witnesses);
  }
  project.git('merge', '-q', '--no-edit', 'one');
  project.commit('Change', { ...retries(5), 'modules/till': null });
  expect(found(project)).toHaveLength(2);
});

test('the ledger is committed where its ending is ignored, and keeps no code alive', () => {
  const project = shop({
    '.gitignore': '*.jsonl\n',
    'package.json': '{ "name": "shop", "private": true, "main": "index.js" }\n',
    'index.js': "import { open } from './till.js';\nopen();\n",
    'till.js': 'export function open() {}\nexport function countCoins() {}\n',
  });
  const dead = () => project.findings('--only', 'dead-code', '--all');
  const before = dead();
  expect(before.join()).toContain('countCoins');
  reviewed(project, [{ quote: 'cart and till', fact: { has: 'function countCoins', in: 'till.js' } }]);
  expect([project.git('ls-files', LEDGER), dead()]).toEqual([LEDGER, before]);
});

test('a review leaves the ledger of an ignored document alone', () => {
  const project = reviewed(shop());
  const ledger = project.read(LEDGER);
  project.commit('Ignore', { 'harness-gc.json': '{ "ignore": ["CLAUDE.md"] }', 'src/AGENTS.md': 'Be brief.\n' });
  expect(reviewed(project, [], 'src').read(LEDGER)).toBe(ledger);
});

test('a file that is not checked out, or moved where history is missing, breaks no witness', () => {
  const project = reviewed(shop());
  project.git('sparse-checkout', 'set', '.harness-gc', 'modules');
  expect(found(project)).toEqual([]);
  project.git('sparse-checkout', 'disable');
  project.move('src/client.py', 'lib/client.py');
  project.write({ '.git': null });
  expect(found(project)).toEqual([]);
  project.write({ 'lib/client.py': 'MAX_RETRIES = 5\n' });
  expect(found(project)).toEqual([`CLAUDE.md:5 ${BROKEN}`]);
});

test("a session's start tells of a broken witness, also after it has kept its briefing", () => {
  const project = reviewed(shop());
  const told = () => hook(project, 'session-start').context ?? '';
  expect([told(), told()]).toEqual(['', '']);
  project.write(retries(5));
  expect([told(), told()]).toEqual(Array(2).fill(expect.stringContaining('CLAUDE.md:5: "retried 3 times" may no')));
  project.write({ [LEDGER]: null });
  expect(told()).toBe('');
});

test('the oldest commit of a shallow clone is not blamed', () => {
  const project = reviewed(shop());
  project.commit('Refund', { 'modules/refund/main.py': 'def refund():\n    pass\n' });
  project.write({ '.git/shallow': `${project.commit('Unrelated')}\n` });
  expect(project.json('check', '--only', 'stale-statement').findings.map(({ evidence }) => evidence)).toEqual([
    [{ text: 'new: refund' }],
    [],
  ]);
});

test.each([
  ['src/server.py', []],
  ['src/server.txt', ['CLAUDE.md:1 info stale-statement Flask']],
])('a short text that a change takes to %s', (heir, expected) => {
  const project = reviewed(shop({ 'CLAUDE.md': 'We use Flask.\n', 'src/app.py': 'app = Flask()\nrun()\n' }), [
    { quote: 'Flask', fact: { has: 'Flask(', in: 'src/app.py' } },
  ]);
  project.commit('Split', { 'src/app.py': 'run()\n', [heir]: 'web = Flask()\n' });
  expect(found(project, '--all')).toEqual(expected);
});

test.each([
  ['src/client.py.orig', [`CLAUDE.md:5 ${BROKEN}`]],
  ['src/client.py~', [`CLAUDE.md:5 ${BROKEN}`]],
  ['src/limits.py', []],
])('the old text of a changed file turns up in %s', (copy, expected) => {
  expect(found(reviewed(shop()).write({ ...retries(5), [copy]: CODE['src/client.py'] }))).toEqual(expected);
});

test('a text that other code still has is only a doubt, and makes its passage due', () => {
  const files = { 'CLAUDE.md': 'We serve HTTP.\n', 'src/app.py': 'app = Flask()\n', 'src/web.py': 'web = Flask()\n' };
  const project = reviewed(shop(files), [{ quote: 'serve HTTP', fact: { has: '= Flask(', in: 'src/app.py' } }]);
  project.commit('Use the other', { 'src/app.py': 'from web import web\n' });
  expect([found(project), due(project)]).toEqual([[], ['CLAUDE.md:1 broken-witness']]);
  expect(project.run('check', '--all').stdout).toContain('not certain: src/web.py still has `= Flask(`');
  project.commit('Stop serving', { 'src/web.py': 'web = None\n' });
  expect(found(project)).toEqual(['CLAUDE.md:1 serve HTTP']);
});
