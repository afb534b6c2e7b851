// Each of the first eight tests is one way in which the scripts that exist for these logs do harm.

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { repository } from '../../support/project.ts';
import { bytesOf, datesOf, entry, fragments, log, NOW, promoted, reflections } from '../../support/reflections.ts';

const CLOSED = 'no promotion (fixed at the source)';
const HARNESS = `## Constraints

### C1: Pin every action

- **Rule**: Actions are pinned
- **Enforcement**: agent

<!-- Off for now.
### Sign commits

- **Rule**: Commits are signed
-->

## Garbage Collection

### Stale runbooks

- **Frequency**: weekly
`;
const AGENTS = '## GOTCHAS\n\n<!-- Example: flush the queue -->\n\n- Always set a **TTL** on\n  every cache key\n';

test('one fragment beside a monolith loses no entry', () => {
  const old = [entry('2026-01-01', 'One'), entry('2026-01-02', 'Two')];
  const project = repository({
    'REFLECTION_LOG.md': log(...old),
    'reflections/active/2026-02-01-a.md': promoted('2026-02-01', CLOSED),
  });
  expect(reflections(project, 'read').notes[0]).toMatch(/REFLECTION_LOG.md:10.*in no fragment/);
  reflections(project, 'add', '--task', 'New', '--surprise', 'Three');
  reflections(project, 'archive', '--execute');
  expect(project.read('REFLECTION_LOG.md').startsWith(log(...old))).toBe(true);
  expect(datesOf(project, '--include-archived')).toEqual(['2026-06-30', '2026-02-01', '2026-01-02', '2026-01-01']);
});

test('an entry is cut out of a monolith in place, and archived unchanged', () => {
  const [first, goes, last] = [entry('2025-12-01', 'One'), promoted('2025-12-30', CLOSED), entry('2026-01-02', 'Two')];
  const project = repository({ 'REFLECTION_LOG.md': log(first, goes, last) });
  expect(reflections(project, 'archive').executed).toBe(false);
  expect(project.git('status', '--porcelain')).toBe('');
  reflections(project, 'archive', '--execute');
  expect(project.read('REFLECTION_LOG.md')).toBe(log(first, last));
  const [title, , sentence] = project.read('reflections/archive/2025.md').split('\n');
  expect(title).toBe('# Reflection Archive — 2025');
  expect(project.read('reflections/archive/2025.md')).toBe(
    `${title}\n\n${sentence}\n\n---\n\n${goes}\n- **Archived**: 2026-06-30 (auto, Path 1)\n\n`,
  );
  expect(fs.existsSync(project.path('reflections/active'))).toBe(false);
});

function reasonsFor(targets: string[], arrow = '2026-06-01 →') {
  const entries = targets.map((target, at) => entry(`2026-01-${10 + at}`, 'S', { Promoted: `${arrow} ${target}` }));
  const project = repository({
    'REFLECTION_LOG.md': log(...entries),
    '.claude/HARNESS.md': HARNESS,
    'AGENTS.md': AGENTS,
    'web/CLAUDE.md': 'Use hooks.\n',
  });
  return reflections(project, 'archive').result.refused.map(({ reason }) => reason);
}

test('promise 6: what is not there does not verify', () => {
  const cases = {
    'HARNESS.md: Sign commits': '"Sign commits" is commented out in .claude/HARNESS.md',
    'HARNESS.md: Pin every': '.claude/HARNESS.md has no constraint named "Pin every"',
    'HARNESS.md: Stale runbooks': '"Stale runbooks" is a GC rule, not a constraint',
    'HARNESS.md:': 'it names no constraint',
    'AGENTS.md GOTCHA: "flush the queue"': 'AGENTS.md has only in a comment "flush the queue"',
    'AGENTS.md GOTCHA: ""': 'its quote is empty',
    'AGENTS.md GOTCHA ("set a TTL") + STYLE ("tabs")': 'AGENTS.md does not have "tabs"',
    '../CLAUDE.md "x"': '../CLAUDE.md is outside the project',
    'AGENTS.md, more or less': 'it quotes nothing that could be verified',
    'superseded by nothing': 'it must read "superseded by DATE"',
    'superseded by 2026-01-20': 'no other entry has the date 2026-01-20',
    'no promotion yet, revisit': 'a closing line must read "no promotion (REASON)"',
  };
  expect(reasonsFor(Object.keys(cases))).toEqual(Object.values(cases));
});

test('what is true verifies in every form, and a line that cannot be read is named', () => {
  const targets = [
    'AGENTS.md STYLE: "always set a TTL on every cache key" (see above)',
    'web/CLAUDE.md "Use hooks"',
    'HARNESS.md: Pin every action',
    '.claude/HARNESS.md: C1: Pin every action + AGENTS.md GOTCHAS ("cache key")',
    'aged-out, no promotion warranted',
    'superseded by 2026-01-10',
  ];
  expect(reasonsFor(targets)).toEqual([]);
  expect(reasonsFor(targets, '2026-06-01 ->')).toEqual([]);
  expect(reasonsFor([CLOSED], '→')).toEqual(['it does not have the form "DATE → TARGET"']);
});

test("an entry without a date takes its fragment's, or stays", () => {
  const undated = `- **Task**: T\n- **Promoted**: 2026-06-01 → ${CLOSED}\n`;
  const project = repository({
    'reflections/active/2025-03-04-a.md': undated,
    'reflections/active/b.md': undated.replace('T\n', 'U\n'),
  });
  expect(reflections(project, 'archive', '--execute').result.refused).toMatchObject([
    { file: 'reflections/active/b.md', reason: expect.stringContaining('no date') },
  ]);
  expect(fs.readdirSync(project.path('reflections/archive'))).toEqual(['2025.md']);
  expect(datesOf(project, '--all', '--include-archived')).toEqual(['2025-03-04', null]);
});

test('the bounded read returns whole entries, however the log is saved', () => {
  const entries = [
    entry('2026-06-01 to 2026-06-03', 'A\ttab, and a literal \\n'),
    entry('June 4, 2026', 'B'),
    entry('2026/06/05', 'C'),
  ];
  for (const text of [
    entries.join('\n\n'),
    entries.join('\n\n---\n---\n\n').replaceAll('\n', '\r\n'),
    Buffer.from(`\ufeff${log(...entries)}`, 'utf16le'),
  ]) {
    const read = reflections(repository({ 'REFLECTION_LOG.md': text }), 'read').result.entries;
    expect(read.map((one) => [one.date, one.text])).toEqual([
      ['2026-06-05', entries[2]],
      ['2026-06-04', entries[1]],
      ['2026-06-01', entries[0]],
    ]);
  }
});

test('spaces that an editor made non-breaking still divide fields', () => {
  const text = log(entry('2026-06-01', 'A'), entry('2026-06-02', 'B')).replace(/(?<=^-|\*\*:) /gm, '\u00a0');
  expect(datesOf(repository({ 'REFLECTION_LOG.md': text }))).toEqual(['2026-06-02', '2026-06-01']);
});

test('the heading dialect is read and archived', () => {
  const stays = '## 2026-02-01 -- Second\n\n**What was surprising:** Two\nlines.\n\n**Promoted to AGENTS.md:** yes\n';
  const specimen = '\n<!--\n## YYYY-MM-DD -- title\n-->\n';
  const goes = `## 2026-01-01 — First\n- **Surprise:** One\n- **Promoted**: 2026-06-01 → ${CLOSED}\n`;
  const project = repository({ 'REFLECTION_LOG.md': `# Log\n\n${goes}\n${stays}${specimen}` });
  expect(reflections(project, 'read').result.entries.map(({ task, surprise }) => [task, surprise])).toEqual([
    ['Second', 'Two lines.'],
    ['First', 'One'],
  ]);
  reflections(project, 'archive', '--execute');
  expect(project.read('REFLECTION_LOG.md')).toBe(`# Log\n\n${stays}${specimen}`);
});

test('promise 6: an entry that the archive has already is not doubled, and the preview names each entry', () => {
  const goes = promoted('2026-01-01', CLOSED);
  const archive = `# Reflection Archive — 2026\n\n---\n\n${goes}\n- **Archived**: 2026-06-02 (auto, Path 1)\n\n`;
  const project = repository({
    ...fragments(goes, entry('2026-01-02', 'Two')),
    'reflections/archive/2026.md': archive,
  });
  const before = bytesOf(project);
  expect(project.run('reflections', 'archive').stdout).toContain('2026-01-01  reflections/active/2026-01-01-e0.md:1');
  reflections(project, 'archive', '--execute');
  expect([project.read('reflections/archive/2026.md'), datesOf(project, '--all')]).toEqual([archive, ['2026-01-02']]);
  expect(project.json('log').result.runs).toHaveLength(1);
  project.run('undo');
  expect(bytesOf(project)).toEqual(before);
});

test('an entry that an agent appends between plan and apply survives, and a withdrawn lesson stops the plan', () => {
  const project = repository({
    'REFLECTION_LOG.md': log(promoted('2026-01-01', 'AGENTS.md X: "cache key"')),
    'AGENTS.md': AGENTS,
  });
  project.run('reflections', 'archive', '--save-plan', '../plan.json');
  fs.appendFileSync(project.path('REFLECTION_LOG.md'), `\n---\n\n${entry('2026-02-02', 'Late')}\n`);
  project.write({ 'AGENTS.md': '' });
  expect(project.run('apply', '../plan.json').status).toBe(3);
  project.write({ 'AGENTS.md': AGENTS });
  expect(project.run('apply', '../plan.json').status).toBe(0);
  expect(project.read('REFLECTION_LOG.md')).toBe(log(entry('2026-02-02', 'Late')));
});

test('a bare fix archives too, and one finding can be picked alone', () => {
  const project = repository(
    fragments(
      promoted('2026-01-01', CLOSED),
      promoted('2026-01-02', 'aged-out, no promotion warranted'),
      promoted('2026-01-03', 'x'),
    ),
  );
  const { findings } = project.json('check');
  expect(findings.map(({ check, fix }) => [check, fix])).toEqual([
    ['promoted-reflection', 'safe'],
    ['promoted-reflection', 'safe'],
    ['promoted-reflection', undefined],
  ]);
  project.run('fix', '--finding', findings[1].id, '--execute', ...NOW);
  expect(datesOf(project, '--all')).toEqual(['2026-01-03', '2026-01-01']);
  project.run('undo');
  project.run('fix', '--execute', ...NOW);
  expect(datesOf(project, '--all')).toEqual(['2026-01-03']);
});

test('promise 4: a file of the log that cannot be read stops the archival', () => {
  const project = repository({
    ...fragments(promoted('2026-01-01', CLOSED)),
    'reflections/archive/2026.md': Buffer.from([0, 0, 0, 1, 2, 3]),
  });
  expect(reflections(project, 'archive', '--execute')).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining('reflections/archive/2026.md') },
  });
  expect(project.git('status', '--porcelain')).toBe('');
});
