import { expect, test } from 'vitest';
import { repository, source } from '../../support/project.ts';
import { bytesOf, datesOf, entry, fragments, log, NOW, reflections } from '../../support/reflections.ts';

const CACHE = [
  entry('2025-10-01', 'The staging cache evicts keys that have no TTL'),
  entry('2026-05-01', 'Sessions vanished because the cache evicted keys without a TTL', {
    Proposal: 'Set a TTL on every cache key',
  }),
];
const OTHERS = [
  entry('2025-09-01', 'The linter rewrites generated protobuf files'),
  entry('2025-08-01', 'Invoices round half to even'),
];
const constraint = (name, rule) => `## Constraints\n\n### ${name}\n\n- **Rule**: ${rule}\n- **Enforcement**: agent\n`;
const picks = (findings, check) => findings.filter((one) => one.check === check).flatMap(({ id }) => ['--finding', id]);

test('a recurring surprise proposes a constraint, and pasting that covers it', () => {
  const project = repository({
    'REFLECTION_LOG.md': log(CACHE[1], ...OTHERS),
    'reflections/archive/2025.md': log(CACHE[0]),
  });
  expect(project.findings()).toEqual([]);
  const [finding, ...others] = project.json('check', '--only', 'recurring-surprise').findings;
  expect([others, finding.evidence.map(({ text }) => text.slice(0, 24))]).toEqual([
    [],
    ['2025-10-01: "The staging', '2026-05-01: "Sessions va'],
  ]);
  expect(finding.suggestion).toMatch(
    /^### Set a TTL on every cache key\n\n- \*\*Rule\*\*: Set a TTL.*\n- \*\*Enforcement\*\*: \w+\n.*\n- \*\*Scope\*\*: pr$/,
  );
  project.write({ 'HARNESS.md': `## Constraints\n\n<!--\n${finding.suggestion}\n-->\n` });
  expect(project.findings('--only', 'learning')).toHaveLength(1);
  project.write({ 'HARNESS.md': `## Constraints\n\n${finding.suggestion}\n` });
  expect(project.findings('--only', 'learning')).toEqual([]);
});

test('a duplicate entry and "nothing unexpected" are no recurrence', () => {
  const same = { Task: 'Move sessions' };
  const entries = [
    entry('2026-01-01', 'Keys vanish from the cache', same),
    entry('2026-01-02', 'Keys vanish from the cache', same),
  ];
  const calm = ['2026-01-03', '2026-01-04'].map((date) => entry(date, 'Nothing unexpected, all went well'));
  expect(repository({ 'REFLECTION_LOG.md': log(...entries, ...calm) }).findings('--only', 'learning')).toEqual([]);
});

test('the review gives evidence and no verdict, and runs only when asked', () => {
  const project = repository({
    'REFLECTION_LOG.md': log(...CACHE, ...OTHERS),
    'AGENTS.md': '## GOTCHAS\n\n- Keep the linter away from generated protobuf files\n',
  });
  const { result, plan } = reflections(project, 'review');
  expect(plan).toBeUndefined();
  expect(
    result.entries.map(({ date, recurrence, overlaps, singleInstance }) => [
      date,
      recurrence.map((one) => one.date),
      overlaps.map(({ line }) => line),
      singleInstance,
    ]),
  ).toEqual([
    ['2025-08-01', [], [], true],
    ['2025-09-01', [], [3], false],
    ['2025-10-01', ['2026-05-01'], [], false],
  ]);
  expect([project.findings(...NOW).length, project.findings('--only', 'aged-reflection', ...NOW).length]).toEqual([
    0, 3,
  ]);
  project.write({
    'HARNESS.md':
      '## Garbage Collection\n\n### Reflection log aged-out review\n\n- **Frequency**: monthly\n- **Threshold**: 11 months (for now)\n',
  });
  expect(project.json('check', ...NOW).findings).toMatchObject([
    { check: 'aged-reflection', message: expect.stringContaining('2025-08-01') },
  ]);
  expect(project.json('fix', ...NOW).plan).toEqual([]);
});

test('uncovered gaps of the newest assessment, those that recur first', () => {
  const gaps = (...titles) =>
    `## Gaps\n\n${titles.map((title, at) => `${at + 1}. **${title}** — details.\n`).join('')}\n## Recommendations\n\n- **More**\n`;
  const project = repository({
    'assessments/2026-01-01-assessment.md': gaps('No cost data collected', 'Slow reviews'),
    'assessments/2026-04-01-assessment.md': gaps(
      'Flaky browser suite',
      'Unpinned workflow actions',
      'Cost data is still missing',
    ),
    'assessments/2026-05-01-portfolio.md': gaps('Something else'),
    'HARNESS.md': constraint('Pinned actions', 'Every workflow pins its actions'),
  });
  expect(
    project
      .json('check', '--only', 'assessment-gap')
      .findings.map(({ subject, evidence }) => [subject, evidence.length]),
  ).toEqual([
    ['Cost data is still missing', 1],
    ['Flaky browser suite', 0],
  ]);
});

test('the session pass merges duplicates, flags contradictions and indexes topics, once', () => {
  const lesson = { Task: 'Speed up installs', Proposal: 'Always use pnpm' };
  const entries = [
    entry('2026-06-01', 'The lock file drifts between machines', lesson),
    entry('2026-06-02', 'The lock file  drifts between **machines**.', lesson),
    entry('2026-06-03', 'Hoisting breaks the bundler', { Proposal: 'Never use pnpm' }),
  ];
  const project = repository({
    ...fragments(...entries),
    'harness-gc.json': '{"reflections": {"index": "docs/topics.md"}}',
  });
  const before = bytesOf(project);
  const { findings } = reflections(project, 'consolidate', '--session', '--execute');
  expect(findings.map(({ check, fix }) => [check, fix])).toEqual([
    ['memory-index', 'safe'],
    ['duplicate-memory', 'safe'],
    ['contradicted-memory', undefined],
  ]);
  expect(findings[2].evidence.map(({ text }) => /".*"/.exec(text)[0])).toEqual([
    '"Never use pnpm"',
    '"Always use pnpm"',
  ]);
  expect([datesOf(project), datesOf(project, '--include-archived').length]).toEqual([['2026-06-03', '2026-06-01'], 3]);
  expect(project.read('docs/topics.md')).toMatch(
    /\n- Hoisting breaks the bundler \(2026-06-03\)\n- The lock file drifts between machines \(2026-06-01\)\n$/,
  );
  expect(reflections(project, 'consolidate', '--session').plan).toEqual([]);
  project.run('undo');
  expect(bytesOf(project)).toEqual(before);
});

test("the index keeps people's own lines, and refuses a newer format", () => {
  const index = '# Ours\n\n- Invoices round (2025-08-01), ask accounting\n';
  const project = repository({
    'REFLECTION_LOG.md': log(...OTHERS),
    'reflections/INDEX.md': index.replace(', ask accounting', ''),
  });
  reflections(project, 'consolidate', '--session', '--execute');
  expect(project.read('reflections/INDEX.md')).toBe(
    '# Ours\n\n- Invoices round (2025-08-01)\n- The linter rewrites generated protobuf files (2025-09-01)\n',
  );
  project.write({ 'reflections/INDEX.md': '<!-- harness-gc-index: 2 -->\n' });
  expect(reflections(project, 'consolidate', '--session', '--execute')).toMatchObject({ exit: 2, plan: [] });
});

test('the deep pass prunes, promotes and archives only what a person picks', () => {
  const outdated = entry('2025-07-01', 'Retries in `src/retry.ts` ignore `backoffDelay`');
  const project = repository({
    'REFLECTION_LOG.md': log(outdated, ...CACHE),
    'src/retry.ts': `${source('r')}function backoffDelay() {}\n`,
  });
  project.commit('Drop retries', { 'src/retry.ts': null });
  const { findings, plan } = reflections(project, 'consolidate', '--execute');
  expect(plan.map(({ path }) => path)).toEqual(['reflections/INDEX.md']);
  expect(findings.map(({ check, fix }) => `${check} ${fix}`).sort()).toEqual([
    'aged-reflection review',
    'aged-reflection review',
    'memory-index safe',
    'recurring-surprise review',
    'stale-path review',
    'stale-symbol review',
  ]);
  reflections(
    project,
    'consolidate',
    ...['stale-path', 'aged-reflection', 'recurring-surprise'].flatMap((check) => picks(findings, check)),
    '--execute',
  );
  expect(datesOf(project, '--all')).toEqual(['2026-05-01']);
  expect(project.read('reflections/archive/2025.md').match(/curator-confirmed, Path 2/g)).toHaveLength(2);
  expect(project.read('AGENTS.md')).toContain('- Set a TTL on every cache key\n');
});
