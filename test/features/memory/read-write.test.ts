import { expect, test } from 'vitest';
import { Project, repository } from '../../support/project.ts';
import { datesOf, entry, fragments, log, promoted, reflections } from '../../support/reflections.ts';

const ADD = ['add', '--task', 'Move sessions: to the new cache, quickly', '--surprise', 'Keys vanish'];

test('the bounded read is the union of the newest entries and the last days', () => {
  const entries = ['2026-01-01', '2026-06-25', '2026-02-01', '2026-06-28', '2026-06-21'].map((date) =>
    entry(date, `On ${date}`),
  );
  const harness = (count, days) =>
    `## Read-side filtering\n\n- **Bounded entry count**: ${count}\n- **Bounded day window**: ${days} days\n`;
  const project = repository({ 'REFLECTION_LOG.md': log(...entries), 'HARNESS.md': harness(1, 5) });
  expect(datesOf(project)).toEqual(['2026-06-28', '2026-06-25']);
  expect(datesOf(project, '--all')).toHaveLength(5);
  expect(reflections(project, 'read', '--max-bytes', '100').result).toMatchObject({
    entries: [{ date: '2026-06-28' }],
    overBudget: 1,
    omitted: 4,
  });
  project.write({ 'HARNESS.md': harness(4, 5) });
  expect(datesOf(project)).toEqual(['2026-06-28', '2026-06-25', '2026-06-21', '2026-02-01']);
});

test('--about ranks by relevance, beyond the window and into the archive', () => {
  const project = repository({
    'REFLECTION_LOG.md': log(
      entry('2024-01-01', 'The cache evicts keys'),
      entry('2026-06-01', 'The cache is slow'),
      entry('2026-06-02', 'Lunch'),
    ),
    'reflections/archive/2023.md': log(entry('2023-01-01', 'Evicting is costly')),
  });
  expect(datesOf(project, '--about', 'cache eviction')).toEqual(['2024-01-01', '2026-06-01']);
  expect(datesOf(project, '--about', 'evict', '--include-archived').sort()).toEqual(['2023-01-01', '2024-01-01']);
});

test('a day that could be two is named, and an open comment or fence hides nothing', () => {
  const text = `# Log\n<!-- never closed\n\n---\n\n${entry('01/02/2026', 'A\n```\nopen')}\n\n---\n\n${entry('13/02/2026', 'B --> C\n```yaml\n---\n```')}\n`;
  const { result, notes } = reflections(repository({ 'REFLECTION_LOG.md': text }), 'read');
  expect(result.entries.map((one) => [one.date, one.text.split('\n').length])).toEqual([
    ['2026-02-13', 6],
    [null, 5],
  ]);
  expect(notes).toEqual(['REFLECTION_LOG.md:6 has no date that can be read. Write it as YYYY-MM-DD.']);
});

test('add writes a fragment and keeps the aggregate in order', () => {
  const [early, late] = [entry('2026-01-01', 'A'), entry('2026-12-01', 'B')];
  const project = repository(fragments(early, late));
  const { file } = reflections(project, ...ADD).result.entry;
  expect(file).toBe('reflections/active/2026-06-30-move-sessions-to-the-new-cache.md');
  expect(project.read('REFLECTION_LOG.md')).toBe(log(early, project.read(file).trim(), late));
  expect(reflections(project, ...ADD, '--agent', 'b').result.entry.file).toBe(file.replace('.md', '-2.md'));
});

test.each([
  ['no log', undefined, /^# Reflection Log\n\n---\n\n- \*\*Date\*\*: 2026-06-30\n/],
  [
    'CRLF without a last line end',
    log(entry('2026-01-01', 'A')).trim().replaceAll('\n', '\r\n'),
    /A\r\n\r\n---\r\n\r\n- \*\*Date\*\*: 2026-06-30\r\n/,
  ],
  [
    'headings',
    '## 2026-01-01 -- A\n\n**What was surprising:** B\n\n<!-- specimen -->\n',
    /B\n\n## 2026-06-30 -- Move.*\n\n\*\*What was surprising:\*\* Keys vanish\n\n<!-- specimen/,
  ],
  [
    'front matter',
    '---\ndate: 2026-01-01\nsurprise: >\n  A\n---\n',
    /\n\n---\ndate: 2026-06-30\n[\s\S]*surprise: "Keys vanish"/,
  ],
])('add follows the layout: %s', (_, text, expected) => {
  const project = new Project(text === undefined ? {} : { 'REFLECTION_LOG.md': text });
  expect(reflections(project, ...ADD).executed).toBe(true);
  expect(project.read('REFLECTION_LOG.md')).toMatch(expected);
  expect(reflections(project, 'read').result.entries[0].surprise).toBe('Keys vanish');
});

test("a value that looks like the log's own syntax stays text", () => {
  const project = repository({ 'REFLECTION_LOG.md': log() });
  reflections(
    project,
    'add',
    '--task',
    'T',
    '--surprise',
    `A\u001b[31m\n\n---\n\n${promoted('2020-01-01', 'no promotion (x)')}`,
  );
  expect([datesOf(project), reflections(project, 'archive').plan]).toEqual([['2026-06-30'], []]);
  expect(project.run('reflections', 'read').stdout).not.toContain('\u001b');
});

test('promote writes the lesson and the Promoted line in one run, which then verifies', () => {
  const agents = '## STYLE\n\n- Tabs\n\n## Gotchas\n\n- Old\n  lesson\n\n## LATER\n';
  const project = repository({
    ...fragments(entry('2026-01-01', 'A', { Proposal: 'Add to GOTCHAS: always set a "TTL" on every cache key' })),
    'AGENTS.md': agents,
  });
  expect(reflections(project, 'promote', '2026-01-01').plan).toHaveLength(3);
  expect(project.read('AGENTS.md')).toBe(
    agents.replace('lesson\n', 'lesson\n- always set a "TTL" on every cache key\n'),
  );
  expect(project.read('REFLECTION_LOG.md')).toContain(
    '\n- **Promoted**: 2026-06-30 → AGENTS.md Gotchas: "on every cache key"\n',
  );
  expect(reflections(project, 'promote', '2026-01-01').exit).toBe(3);
  expect(reflections(project, 'archive').result.archived).toHaveLength(1);
  project.run('undo');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('promote closes and supersedes, and asks which of two entries is meant', () => {
  const project = repository({
    'REFLECTION_LOG.md': log(
      entry('2026-01-01', 'A'),
      entry('2026-01-01', 'B'),
      entry('2026-01-02', 'C'),
      entry('2026-01-03', 'D'),
    ),
  });
  expect(reflections(project, 'promote', '2026-01-01', '--aged-out').error.code).toBe('ambiguous-entry');
  const [, c, b, a] = reflections(project, 'read').result.entries.map(({ id }) => id);
  reflections(project, 'promote', a, '--close', 'fixed upstream');
  reflections(project, 'promote', b, '--superseded-by', c);
  reflections(project, 'promote', c, '--lesson', 'Warm the cache first', '--section', 'Operations');
  expect(project.read('AGENTS.md')).toBe('# AGENTS.md\n\n## Operations\n\n- Warm the cache first\n');
  expect(reflections(project, 'archive').result).toMatchObject({
    archived: [{ id: a }, { id: b }, { id: c }],
    refused: [],
  });
});

test('an entry with translated labels is shown and named, and a footer is no entry', () => {
  const parts = [
    '# Log',
    '- **Date**: 2026-03-01\n- **Task**: Tune the cache',
    '- **Fecha**: 2026-03-02\n- **Tarea**: Mover la cola',
    '**Last updated**: 2026-03-03\n**Owner**: Platform',
  ];
  const project = repository({ 'REFLECTION_LOG.md': `${parts.join('\n\n---\n\n')}\n` });
  const named = [expect.stringContaining('The labels at REFLECTION_LOG.md:10 are unknown')];
  const { notes, result } = project.json('reflections', 'read', '--all');
  expect([notes, result.entries.map(({ line }) => line).sort()]).toEqual([named, [10, 5]]);
  expect(project.json('check').notes).toEqual(named);
});
