import { expect, test } from 'vitest';
import { repository } from '../../support/project.ts';
import { entry, fragments, log, NOW, reflections } from '../../support/reflections.ts';

const BODY = 'r7Kq2Lm9Xz4Tb8Wn3Vc6Hd1Jf5Gs0PyAeUiO';
const TOKEN = `ghp_${BODY}`;
const withLog = (...entries: string[]) => repository({ 'REFLECTION_LOG.md': log(...entries) });

test('consolidation prints a contradiction, which has no fix, with both places', () => {
  const project = withLog(
    entry('2026-05-01', 'Installs were slow', { Proposal: 'Use pnpm for installs' }),
    entry('2026-05-02', 'The store broke', { Proposal: 'Never use pnpm for installs' }),
  );
  const { stdout } = project.run('reflections', 'consolidate', '--session', ...NOW);
  expect(stdout).toMatch(/says "Never use pnpm for installs"\n.*says "Use pnpm for installs"/);
});

test('a secret in the log is reported, and reaches no rule, topic or file name', () => {
  const project = repository(
    fragments(
      entry('2026-05-01', `The staging cache evicts keys that have no TTL, ${TOKEN}`),
      entry('2026-05-02', 'The cache evicted keys without a TTL', { Proposal: `${TOKEN} must be rotated` }),
      entry('2026-05-03', `${TOKEN} opens the deploy bucket`),
    ),
  );
  expect(project.findings('--only', 'leaked-secret')).toHaveLength(6);
  const outputs = [
    project.run('check', '--only', 'learning').stdout,
    JSON.stringify(reflections(project, 'consolidate', '--execute')),
    project.read('reflections/INDEX.md'),
    JSON.stringify(reflections(project, 'add', '--task', `Rotate ${TOKEN}`, '--surprise', 'It was in the log')),
  ];
  expect(outputs[0]).toContain('recurring-surprise');
  expect(outputs.join().toLowerCase()).not.toContain(BODY.slice(4, 16).toLowerCase());
});

test('a repeat that adds a correction, or differs in one field, is merged only after review', () => {
  const first = entry('2026-05-01', 'The upload timed out on large files', { Task: 'Upload' });
  for (const second of [
    `${first.replace('05-01', '05-09')}\n- **Correction (2026-05-10)**: it was the proxy`,
    `${first}\n- **Improvement**: Stream every body through the gateway in chunks`,
  ]) {
    const found = withLog(first, second).json('check', '--only', 'memory,learning').findings;
    expect(found.map(({ check, fix }) => [check, fix])).toEqual([['duplicate-memory', 'review']]);
  }
});

test('a section after the last entry stays when that entry is archived', () => {
  const guide = '## How to use this log\n\nAdd one entry for each task.\n';
  const project = repository({
    'AGENTS.md': '## GOTCHAS\n\n- Pin the image by digest\n',
    'REFLECTION_LOG.md': `# Log\n\n## 2026-05-01 — Images\n\n- **Surprise**: Tags move\n- **Promoted**: 2026-06-01 → AGENTS.md GOTCHAS: "Pin the image by digest"\n\n${guide}`,
  });
  expect(reflections(project, 'archive', '--execute').result.archived).toHaveLength(1);
  expect(project.read('REFLECTION_LOG.md')).toBe(`# Log\n\n${guide}`);
});
