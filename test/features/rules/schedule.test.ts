import { expect, test } from 'vitest';
import { type Files, type Project, repository } from '../../support/project.ts';
import { NOW } from '../../support/reflections.ts';
import { harness, rule } from '../../support/rules.ts';

const found = (project: Project, check: string) =>
  project.findings('--only', check, ...NOW).map((line) => line.replace(` warning ${check}`, ''));
const places = (files: Files, check = 'overdue') => found(repository(files), check).map((line) => line.split(' ')[0]);
const snapshot = (day: string) => ({ [`observability/snapshots/${day}-snapshot.md`]: `# ${day}\n` });

test.each([
  ['2026-05-31', '', false],
  ['2026-05-30', '', true],
  ['2026-05-31b', '', false],
  ['2026-06-19', '## Observability\n\n- **Snapshot cadence**: Weekly\n', true],
  ['2026-06-19', '## Observability\n\n<!-- Snapshot cadence: weekly -->\n', false],
  ['2026-05-10', harness(rule('Snapshot staleness', { 'What it checks': 'Less than two months old' })), false],
])('a newest snapshot of %s with %j is overdue: %s', (day, text, isOverdue) => {
  expect(
    places({ ...snapshot('2020-01-01'), ...snapshot('2062-01-01'), ...snapshot(day), 'HARNESS.md': text }),
  ).toHaveLength(Number(isOverdue));
});

test('a sunset has passed the day after, however its date is spelt, and examples do not count', () => {
  const page = [
    '<!-- redirect-sunset: 2026-06-29 -->',
    '<!-- redirect-sunset: 2026-06-30 -->',
    '<!-- Redirect-Sunset: 5 March 2026 -->',
    'Write `<!-- redirect-sunset: 2020-01-01 -->` there.',
    '<!-- redirect-sunset: YYYY-MM-DD -->',
    '```\n<!-- redirect-sunset: 2020-01-01 -->\n```',
  ];
  expect(places({ 'docs/a.md': page.join('\r\n'), 'site.yml': 'a: b # redirect-sunset: 2026/1/2\n' })).toEqual([
    'docs/a.md:1',
    'docs/a.md:3',
    'site.yml:1',
  ]);
});

test('reviews of affordances, and the next assessment', () => {
  const affordance = (name: string, day?: string) =>
    `### ${name}\n- **Mode**: cli\n${day ? `- **Last reviewed**: ${day}` : ''}\n`;
  const text = `## Affordances\n<!-- affordance-review-threshold-days: 30 -->\n${affordance('fresh', '2026-06-01')}${affordance('old', '2026-05-01')}${affordance('never')}${affordance('future', '2027-01-01')}${affordance('example\n<!-- affordance-example -->', '2020-01-01')}`;
  expect(places({ 'HARNESS.md': text })).toEqual(['HARNESS.md:8', 'HARNESS.md:9', 'HARNESS.md:14']);
  const assessment = (day: string, next: string) => ({
    [`assessments/${day}-assessment.md`]: `## Next Assessment\n\nSuggested date: **${next}**\n`,
  });
  expect(places(assessment('2026-01-01', '2026-04-01'))).toEqual(['assessments/2026-01-01-assessment.md:3']);
  expect(places({ ...assessment('2026-01-01', '2026-04-01'), ...assessment('2026-04-02', '2026-07-01') })).toEqual([]);
});

test('an old snapshot moves safely unless it is linked or its place is taken, and the newest is still overdue', () => {
  const project = repository({
    ...snapshot('2025-01-01'),
    ...snapshot('2025-02-01'),
    ...snapshot('2025-03-01'),
    ...snapshot('2025-12-31'),
    'README.md': '[Health](observability/snapshots/2025-02-01-snapshot.md)\n',
    'observability/archive/2025-03-01-snapshot.md': 'Other\n',
  });
  expect(project.json('fix', '--only', 'old-snapshot', '--execute', ...NOW).findings.map(({ fix }) => fix)).toEqual([
    'safe',
    'review',
    undefined,
    'safe',
  ]);
  expect(found(project, 'overdue')).toEqual([expect.stringContaining('observability/archive/2025-12-31')]);
  expect(places(snapshot('2026-01-01'), 'old-snapshot')).toEqual([]);
});

const outdated = (project: Project) => found(project, 'outdated-derivative').map((line) => line.split(':')[0]);

test('a derivative is outdated by what its source says, and by nothing else', () => {
  const text = `## Context\n\nGo\n\n${harness(rule('Onboarding document staleness', { 'What it checks': 'Behind HARNESS.md' }))}\n## Status\n\nLast audit: never\n`;
  const project = repository({ 'HARNESS.md': text, 'ONBOARDING.md': 'Hello\n', 'AGENTS.md': 'One\n' });
  project.commit('Audit', {
    'HARNESS.md': text.replace('never', '2026-01-02').replaceAll('\n', '\r\n'),
    'AGENTS.md': 'Two\n',
  });
  expect(outdated(project)).toEqual([]);
  const commit = project.commit('Switch', { 'HARNESS.md': text.replace('Go', 'Rust') });
  project.commit('Audit again', { 'HARNESS.md': text.replace('Go', 'Rust').replace('never', '2026-01-04') });
  expect(project.json('check', '--only', 'outdated-derivative').findings).toMatchObject([
    { file: 'ONBOARDING.md', evidence: [{ commit }, {}, {}] },
  ]);
  expect(outdated(project.write({ 'ONBOARDING.md': 'Hello, Rust\n' }))).toEqual([]);
  project.git('checkout', '.');
  project.commit('Switch back', { 'HARNESS.md': text });
  expect(outdated(project)).toEqual([]);
});

test('a guide that is written by hand has no source, and a command that only moved has not changed', () => {
  const project = repository({
    'ONBOARDING.md': 'Hello\n',
    'AGENTS.md': 'One\n',
    'commands/ship.md': 'Ship it\n',
    '.github/prompts/ship.prompt.md': 'Ship\n',
  });
  project.write({ 'AGENTS.md': 'Two\n' }).move('commands', 'plugin/commands');
  expect(outdated(project)).toEqual([]);
  project.commit('Edit the prompt', { '.github/prompts/ship.prompt.md': 'Test, then ship\n' });
  expect(outdated(project)).toEqual(['plugin/commands/ship.md']);
});

test("a host's files follow their own sections of HARNESS.md, and must name every constraint", () => {
  const textWith = (stack: string, names: string[], ...rules: string[]) =>
    `## Context\n\n${stack}\n\n## Constraints\n\n${names.map((name) => rule(name)).join('\n\n')}\n\n${harness(...rules)}`;
  const project = repository({
    'HARNESS.md': textWith('Go', ['Tests pass', 'No secrets']),
    '.cursor/rules/conventions.mdc': 'Synced from HARNESS.md\nGo\n',
    '.cursor/rules/constraints.mdc': 'Synced from HARNESS.md\n## Tests pass\n## No secrets\n',
    '.cursor/rules/mine.mdc': 'By hand\n',
  });
  project.commit('Add a rule', { 'HARNESS.md': textWith('Go', ['Tests pass', 'No secrets'], rule('Dead code')) });
  expect(outdated(project)).toEqual([]);
  project.commit('Switch', { 'HARNESS.md': textWith('Rust', ['Tests pass', 'No secrets']) });
  expect(outdated(project)).toEqual(['.cursor/rules/conventions.mdc']);
  project.commit('Constrain', {
    'HARNESS.md': textWith('Go', ['Tests pass', 'No secrets', 'Signed commits']),
    '.cursor/rules/constraints.mdc': 'Synced from HARNESS.md\nTests pass, no secrets\n',
  });
  expect(project.json('check', '--only', 'outdated-derivative').findings).toMatchObject([
    { evidence: [{ text: 'it does not name "Signed commits"' }] },
  ]);
});

test('invalid-rule', () => {
  const text = harness(
    rule('A', { Frequency: 'weekley', Enforcement: 'robot', 'Auto-fix': 'yes' }),
    rule('a', { Tool: 'harness-gc check --only stale-pth' }),
    rule('Fine', {
      Frequency: 'Fortnightly (Mondays)',
      Enforcement: 'deterministic + agent',
      'Auto-fix': 'false — a person decides',
    }),
    `<!-- Later\n${rule('Hidden', { Frequency: 'odd' })}`,
  );
  expect(
    repository({ 'HARNESS.md': text, '.claude/HARNESS.md': harness(rule('B')) }).findings('--only', 'invalid-rule'),
  ).toEqual([
    '.claude/HARNESS.md:1 warning invalid-rule HARNESS.md',
    'HARNESS.md:8 warning invalid-rule weekley -> weekly',
    'HARNESS.md:9 warning invalid-rule robot',
    'HARNESS.md:10 warning invalid-rule yes',
    'HARNESS.md:12 warning invalid-rule ### a',
    'HARNESS.md:17 error invalid-rule stale-pth',
    'HARNESS.md:26 error invalid-rule <!--',
  ]);
  const healthy = [
    { 'HARNESS.md': '# Test harness\n<!-- open\n' },
    { 'HARNESS.md': harness(rule('B')), '.claude/HARNESS.md': { link: '../HARNESS.md' } },
  ];
  for (const files of healthy) expect(repository(files).findings('--only', 'invalid-rule', '--all')).toEqual([]);
});
