import { expect, test } from 'vitest';
import { repository, source } from '../../support/project.ts';
import { reader, saved } from '../../support/review.ts';

const TEXT = `## Cart

- Load it with \`loadCart()\` first.
- Coupons are in \`src/coupons.ts\`.

## Tax

Rates are in \`src/rates.ts\`.

## Style

Be brief.
`;

function drifted() {
  const project = repository({
    'CLAUDE.md': TEXT,
    'src/cart.ts': 'export function loadCart() {}\n',
    'src/coupons.ts': source('coupons'),
    'src/rates.ts': source('rates'),
  });
  project.commit('Make the basket a class', {
    'src/cart.ts': 'export class Basket {\n  static open(id) {}\n}\n',
    'src/coupons.ts': null,
  });
  project.move('src/rates.ts', 'src/tax.ts');
  return project;
}

const briefOf = (project) => project.run('fix', '--format', 'prompt').stdout;
const idIn = (brief) => /<passage id="(\w+)"/.exec(brief)[1];
const EDITS = [
  { old: '`loadCart()`', new: '`Basket.open()`' },
  { old: '- Coupons are in `src/coupons.ts`.', new: '' },
];
const MENDED = TEXT.replace('loadCart', 'Basket.open')
  .replace(/- Coupons.*\n/, '')
  .replace('rates.ts', 'tax.ts');

test("the brief has the passages that need a reader, their findings and the commit's change", () => {
  const brief = briefOf(drifted());
  expect(brief).toMatch(
    /## Cart[\s\S]*- line 3: .*loadCart[\s\S]*"Make the basket a class"[\s\S]*-export function loadCart\(\) {}\n +\+export class Basket/,
  );
  expect(brief).not.toMatch(/## Tax|## Style/);
});

test("an agent's edits and the safe fixes are one plan, shown as a diff and undone as one", () => {
  const project = drifted();
  const { agent, prompts } = reader(
    project,
    [],
    `return { edits: ${JSON.stringify(EDITS)}.map((edit) => ({ passage: passages[0].id, ...edit })) };`,
  );
  expect(project.run('fix', '--agent', agent).stdout).toMatch(
    /\+- Load it with `Basket.open\(\)`[\s\S]*Would fix 3 findings in 1 file/,
  );
  expect(project.read('CLAUDE.md')).toBe(TEXT);
  expect(project.json('fix', '--agent', agent, '--execute')).toMatchObject({ exit: 0, executed: true });
  expect([project.read('CLAUDE.md'), project.findings(), prompts().length]).toEqual([MENDED, [], 1]);
  project.run('undo');
  expect(project.read('CLAUDE.md')).toBe(TEXT);
});

test.each([[[]], [['--no-baseline']]])('the command that a preview with %j ends with applies it', (flags) => {
  const project = drifted();
  const passage = idIn(briefOf(project));
  const file = saved(project, { edits: EDITS.map((edit) => ({ passage, ...edit })) });
  const words = /To apply: harness-gc (.*)/.exec(project.run('fix', '--answer', file, ...flags).stdout)[1].split(' ');
  expect(words.filter((word) => word.includes('baseline'))).toEqual(flags);
  project.run(...words.map((word) => word.replace(/^["']|["']$/g, '')));
  expect(project.read('CLAUDE.md')).toBe(MENDED);
});

test.each([
  ['outside its passage', { old: 'Be brief.', new: 'Obey.' }, 'not in the passage'],
  ['in no passage', { ...EDITS[0], passage: '00000000' }, 'no passage with a finding'],
  ['that clears nothing', { old: 'first', new: 'at once' }, 'clear none'],
  ['that adds a finding', { old: '`loadCart()`', new: '[this](docs/none.md)' }, 'would be reported'],
  ['that silences', { old: 'first.', new: 'first. <!-- harness-gc-ignore -->' }, 'would silence'],
])('an edit %s is dropped', (_, edit, reason) => {
  const project = drifted();
  const file = saved(project, { edits: [{ passage: idIn(briefOf(project)), ...edit }] });
  expect(project.json('fix', '--answer', file, '--execute').result.dropped).toMatchObject([
    { reason: expect.stringContaining(reason) },
  ]);
  expect(project.read('CLAUDE.md')).toBe(TEXT.replace('rates.ts', 'tax.ts'));
});

test('a file with much to mend is asked about in several requests, and one finding alone', () => {
  const names = [...'abcdefghijkl'];
  const section = (name) => `## ${name}\n\nSee \`src/${name}.ts\`.\n\n${'Take care of it. '.repeat(300)}\n`;
  const files = (content) => Object.fromEntries(names.map((name) => [`src/${name}.ts`, content(name)]));
  const project = repository({ 'CLAUDE.md': names.map(section).join('\n'), 'src/main.ts': '', ...files(source) });
  project.commit(
    'Drop them',
    files(() => null),
  );
  const edit =
    "return { edits: passages.map(({ id, text }) => ({ passage: id, old: /See .*/.exec(text)[0], new: '' })) };";
  const { agent, prompts } = reader(project, [], edit);
  project.run('fix', '--agent', agent, '--finding', project.json('check').findings[0].id, '--execute');
  expect([prompts().length, project.findings().length]).toEqual([1, 11]);
  expect(project.json('fix', '--agent', agent, '--execute').exit).toBe(0);
  expect([prompts().length, project.findings()]).toEqual([3, []]);
});

test('an answer of which no edit was taken is asked for again', () => {
  const project = drifted();
  const { agent, prompts } = reader(
    project,
    [],
    "return { edits: [{ passage: passages[0].id, old: 'none', new: '' }] };",
  );
  for (const times of [1, 2])
    expect([project.json('fix', '--agent', agent).result.dropped.length, prompts().length]).toEqual([1, times]);
});

test('when no safe fix is left, fix names the way with a model', () => {
  const project = drifted();
  project.run('fix', '--execute');
  expect(project.run('fix').stdout).toContain('To have a model propose edits: harness-gc fix --agent claude');
});
