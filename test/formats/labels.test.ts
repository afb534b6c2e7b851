import { expect, test } from 'vitest';
import { TextFile } from '../../src/core/text/text-file.ts';
import { entriesIn } from '../../src/features/memory/format/entries.ts';
import { fieldsOf } from '../../src/features/memory/format/entry-fields.ts';
import { readHarness } from '../../src/formats/harness-md/harness.ts';
import { rulesIn } from '../../src/formats/harness-md/rules.ts';
import { repository, source } from '../support/project.ts';

const fileOf = (text: string) => new TextFile('a.md', Buffer.from(text));
const STYLES = ['- **§**: ', '- §: ', '§: ', '**§:** ', '* __§__: ', '1. **§**: ', '2) §: ', '- *§*: ', '- **§**：'];
const written = (style: string, fields: Record<string, string>) =>
  Object.entries(fields)
    .map(([name, value]) => `${style.replace('§', name)}${value}\n`)
    .join('');

test.each([...STYLES, '  - **§**: '])('a rule with labels like "%s"', (style) => {
  const fields = written(style, { Frequency: 'daily', Tool: '`make tidy`' });
  const rules = rulesIn(readHarness(fileOf(`## GC Rules\n### Tidy\n${fields}### Aside\n- Note: no rule\n`)));
  expect(rules.map(({ name, frequency, tool }) => [name, frequency, tool])).toEqual([['Tidy', 'daily', '`make tidy`']]);
});

test.each(STYLES)('reflections with labels like "%s"', (style) => {
  const entries = [
    written(style, { Date: '2026-02-01', Task: 'Split the queue' }),
    written(style, { Task: 'Join it again', Date: '2026-02-02' }),
    written(style, { Dtae: '2026-02-03', Task: 'Rest' }),
  ];
  const found = entriesIn(fileOf(['# Log\n\nDate: 2026-01-01\n\nOur notes.\n', ...entries].join('\n---\n\n')));
  expect(found.map((one) => [one.date, fieldsOf(one).find(({ key }) => key === 'task')?.value])).toEqual([
    ['2026-02-01', 'Split the queue'],
    ['2026-02-02', 'Join it again'],
    [undefined, 'Rest'],
  ]);
});

test('a misspelt lesson is read, and quoted labels begin no entry', () => {
  const text = '- **Date**: 2026-02-01\n- **Suprise**: The mail said\n\nDate: 2026-01-05\nTask: pay\n';
  expect(entriesIn(fileOf(text)).map((one) => fieldsOf(one)[1]?.key)).toEqual(['surprise']);
});

test.each(['\n\n---\n\n', '\n---\n'])('front matter that is left open is one entry with its copy, before %j', (gap) => {
  const open = '---\ndate: 2026-02-01\ntask: Split the queue';
  const project = repository({
    'reflections/active/2026-02-01-queue.md': `${open}\n`,
    'REFLECTION_LOG.md': `# Log\n\n${open}${gap}- **Date**: 2026-02-02\n- **Task**: Rest\n`,
  });
  expect(project.json('reflections', 'read', '--all').result.entries).toHaveLength(2);
});

test('a slip in a rule is named, and the rule fixes nothing', () => {
  const harness = (heading: string, field: string) => ({
    'HARNESS.md': `## ${heading}\n\n### Stale references\n\n- **${field}**: manual\n- **Auto-fix**: true\n`,
  });
  const project = repository({ 'CLAUDE.md': 'See `src/a.ts`.\n', 'src/a.ts': source('a') });
  project.move('src/a.ts', 'src/b.ts');
  const outcome = (heading: string, field: string) => {
    project.commit('Rule', harness(heading, field));
    project.run('run', '--execute');
    return [project.findings('--only', 'invalid-rule'), project.read('CLAUDE.md').includes('src/b.ts')];
  };
  expect(outcome('Garbage Collection', 'Frequnecy')).toEqual([
    ['HARNESS.md:5 warning invalid-rule Frequnecy -> Frequency'],
    false,
  ]);
  expect(outcome('Garbage Colection', 'Frequency')).toEqual([
    ['HARNESS.md:1 error invalid-rule ## Garbage Colection'],
    false,
  ]);
  expect(outcome('Garbage Collection', 'Frequency')).toEqual([[], true]);
});

test.each([
  ['a table', '### Tidy\n\n| Frequency | daily |\n|---|---|\n', 5],
  ['a dash for the colon', '### Tidy\n\n- **Frequency** – daily\n', 5],
  ['no heading', '**Tidy**\n\n- **Frequency**: daily\n', 5],
  ['a heading that joins it to the rule before', '### Sweep\n- Frequency: daily\n\n###Tidy\n\n- Frequency: daily\n', 8],
])('a rule with %s is named as not read', (_, text, line) => {
  const project = repository({ 'HARNESS.md': `## Garbage Collection\n\n${text}` });
  expect(project.run('rules').stdout).toContain(`HARNESS.md:${line}: this line belongs to no rule`);
});

test('a rule that says Auto-fix twice fixes nothing', () => {
  const autoFixOf = (more: string) =>
    rulesIn(readHarness(fileOf(`## GC Rules\n### A\n- Auto-fix: true\n${more}`)))[0]?.autoFix;
  expect([autoFixOf(''), autoFixOf('- Auto-fix: false\n')]).toEqual([true, false]);
});

test('an underlined heading ends the last entry', () => {
  const file = fileOf('- **Date**: 2026-02-01\n- **Task**: Rest\n\nUpkeep\n======\n\nKeep it short.\n');
  expect(entriesIn(file).map((one) => file.slice(one))).toEqual(['- **Date**: 2026-02-01\n- **Task**: Rest']);
});
