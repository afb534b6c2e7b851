import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isDue } from '../../../src/features/rules/running/due.ts';
import { commandIn } from '../../../src/formats/harness-md/tool.ts';
import { Project, repository } from '../../support/project.ts';
import { FIXING, FRESHNESS, harness, install, rule, statuses, withMovedFile } from '../../support/rules.ts';

const listed = (project: Project, ...flags: string[]) => project.json('rules', ...flags).result.rules;

test('each rule is listed with how it will run', () => {
  const project = repository({
    'HARNESS.md': `## Constraints\n\n${rule('C1: Tests pass')}\n\n<!--\n${rule('Signed commits')}\n-->\n\n${harness(
      rule('GC1: documentation  FRESHNESS (docs)', {
        Enforcement: 'agent',
        Tool: 'harness-gc agent',
        Frequency: 'Monthly, at least',
      }),
      rule('Own', {
        Tool: '`npx harness-gc check --only stale-link,harness --skip host-gap`',
        'Auto-fix': 'true (it is safe)',
      }),
      rule('Runbooks', { Tool: 'sh scripts/runbooks.sh' }),
      rule('Snapshot staleness', { Tool: 'sh scripts/runbooks.sh' }),
      rule('Tone', { Enforcement: 'agent-based', Tool: 'reviewer agent', Frequency: 'manual' }),
      rule('Coverage', { Tool: 'file date comparison' }),
      rule('Paused', { Enforcement: 'none' }),
      `<!-- Later:\n${rule('Dead code')}\n-->`,
    )}`,
    'scripts/runbooks.sh': 'true\n',
  });
  const { rules, constraints } = project.json('rules').result;
  expect(
    rules.map(({ name, enabled, frequency, enforcement, autoFix, binding, lastRun, due }) => [
      name,
      enabled,
      frequency,
      enforcement,
      autoFix,
      binding,
      lastRun,
      due,
    ]),
  ).toEqual([
    ['documentation  FRESHNESS (docs)', true, 'monthly', 'agent', false, 'check', null, true],
    ['Own', true, 'weekly', 'deterministic', true, 'check', null, true],
    ['Runbooks', true, 'weekly', 'deterministic', false, 'command', null, true],
    ['Snapshot staleness', true, 'weekly', 'deterministic', false, 'check', null, true],
    ['Tone', true, 'manual', 'agent', false, 'agent', null, false],
    ['Coverage', true, 'weekly', 'deterministic', false, 'none', null, true],
    ['Paused', false, 'weekly', 'none', false, 'none', null, false],
    ['Dead code', false, 'weekly', 'deterministic', false, 'check', null, false],
  ]);
  expect(constraints.map(({ name, enabled }) => [name, enabled])).toEqual([
    ['Tests pass', true],
    ['Signed commits', false],
  ]);
  expect(rules[0].notes).toEqual([expect.stringContaining('cover only the paths')]);
  expect(rules[1].checks).toEqual(expect.arrayContaining(['stale-link', 'broken-hook']));
  expect(rules[1].checks).not.toContain('host-gap');
  project.run('trust');
  expect(listed(project)[3]).toMatchObject({ binding: 'command', command: 'sh scripts/runbooks.sh', notes: [] });
});

test.each([
  ['`scripts/check.sh docs`', 'scripts/check.sh docs'],
  ['scanner --version && scanner detect --source .', 'scanner --version && scanner detect --source .'],
  ['npm test', 'npm test'],
  ['npx libyear (or the like)', 'npx libyear'],
  ['make docs — needs Sphinx', 'make docs'],
  ['CI=1 pytest -k "the slow (ones)"', 'CI=1 pytest -k "the slow (ones)"'],
  ['for f in $(ls docs); do test -s "docs/$f"; done', 'for f in $(ls docs); do test -s "docs/$f"; done'],
  ['! grep -rn TODO docs', '! grep -rn TODO docs'],
  ['find docs -name "*.bak"', 'find docs -name "*.bak"'],
  ['`` echo `date` ``', 'echo `date`'],
  ['`./a.sh` and `./b.sh | sort`', './a.sh && ( ./b.sh | sort )'],
  ['`./a.sh` in `ci.yml`', './a.sh'],
  ['`git log` review by the maintainer', undefined],
  ['git history analysis', undefined],
  ['harness-gc agent', undefined],
  ['`harness-gc agent` (reads the log)', undefined],
  ['harness-gc agent (reads the log)', undefined],
  ['auditor agent', undefined],
  ['none yet', undefined],
  ['file date check', undefined],
  ['file dates in docs/snapshots', undefined],
  ['compare the marker against `plugin.json`', undefined],
  ['govulncheck + Dependabot', undefined],
  ['git log of the last month', undefined],
  ['`.github/dependabot.yml`', undefined],
  ['Branch protection on main', undefined],
])('the Tool %j is the command %j', (tool, line) => {
  expect(commandIn(tool)?.line).toBe(line);
});

test('plain words are a command only if their program exists', () => {
  const project = repository({ 'HARNESS.md': harness(rule('Site', { Tool: 'sitegen build' })) });
  expect(listed(project)[0]).toMatchObject({
    binding: 'none',
    notes: ['its Tool is prose, or sitegen is not installed'],
  });
  install(project, 'sitegen', '#!/bin/sh\n');
  expect(listed(project)[0].binding).toBe('command');
});

test.each(['--trust', '--user', '--output /tmp/x', '&& true'])(
  'our own command with %s needs trust like any other',
  (more) => {
    const project = repository({
      'HARNESS.md': harness(rule('Own', { Tool: `harness-gc check --only style-drift ${more}` })),
    });
    install(project, 'harness-gc', '#!/bin/sh\nexit 1\n');
    expect(project.json('run').result.rules).toMatchObject([{ binding: 'command', status: 'skipped' }]);
  },
);

test.each([
  ['daily', '2026-03-02T23:59Z', '2026-03-03T00:01Z', true],
  ['daily', '2026-03-02T00:01Z', '2026-03-02T23:59Z', false],
  ['weekly', '2026-03-02T09:07Z', '2026-03-09T09:01Z', true],
  ['weekly', '2026-03-02T00:00Z', '2026-03-08T23:59Z', false],
  ['weekly', '2025-12-29T09:00Z', '2026-01-02T09:00Z', false],
  ['monthly', '2026-02-01T09:00Z', '2026-03-01T08:00Z', true],
  ['monthly', '2026-03-01T09:00Z', '2026-03-31T09:00Z', false],
  ['quarterly', '2026-01-01T09:00Z', '2026-03-31T09:00Z', false],
  ['quarterly', '2026-03-31T09:00Z', '2026-04-01T09:00Z', true],
  ['manual', undefined, '2026-04-01T09:00Z', false],
  ['quarterly', undefined, '2026-04-01T09:00Z', true],
  ['weekly', '2999-01-01T00:00Z', '2026-04-01T09:00Z', true],
])('a %s rule that ran at %s is due at %s: %s', (frequency, last, now, due) => {
  expect(isDue(frequency, last, new Date(now))).toBe(due);
});

test('a cron job that starts up to two hours late skips no week, and runs none twice', () => {
  const delays = fc.array(fc.integer({ min: 0, max: 7_200_000 }), { minLength: 70, maxLength: 70 });
  fc.assert(
    fc.property(delays, fc.constantFrom(1, 7), (late, everyDays) => {
      let [last, runs]: [string | undefined, number] = [undefined, 0];
      for (let day = 0; day < 70; day += everyDays) {
        const now = new Date(Date.UTC(2024, 11, 2 + day, 9) + late[day]);
        if (isDue('weekly', last, now)) [last, runs] = [now.toISOString(), runs + 1];
      }
      return runs === 10;
    }),
    { seed: 6, numRuns: 50 },
  );
});

test('only an executed run that came to a verdict counts as the last run, by the real clock', () => {
  const project = withMovedFile([
    rule(FRESHNESS, { Frequency: 'quarterly' }),
    rule('By hand', { Tool: 'harness-gc check', Frequency: 'manual' }),
    rule('Broken', { Tool: 'scripts/gone.sh' }),
    rule('Tone', { Enforcement: 'agent' }),
  ]);
  const due = (...flags: string[]) => Object.keys(statuses(project.json('run', '--due', ...flags)));
  expect(due()).toEqual([FRESHNESS, 'Broken', 'Tone']);
  expect(due('--execute', '--now', '2020-01-01')).toEqual([FRESHNESS, 'Broken', 'Tone']);
  expect(due()).toEqual(['Broken', 'Tone']);
  expect(listed(project).map(({ lastRun }) => lastRun && Date.now() - Date.parse(lastRun) < 600_000)).toEqual([
    true,
    null,
    null,
    null,
  ]);
  expect(due('--now', new Date(Date.now() + 93 * 86_400_000).toISOString())).toContain(FRESHNESS);
  expect(statuses(project.json('run'))).toHaveProperty('By hand');

  const folder = join(project.state, 'last-runs');
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    if (name.endsWith('.json')) fs.writeFileSync(join(folder, name), '{');
  expect(due()).toContain(FRESHNESS);
});

test('rules are named by name or id, and a slip is corrected', () => {
  const project = withMovedFile([rule(`GC1: ${FRESHNESS}`), rule('GC2: Dead code'), `<!--\n${rule('Later')}\n-->`]);
  expect(Object.keys(statuses(project.json('run', 'gc2', 'documentation-freshness')))).toEqual([
    FRESHNESS,
    'Dead code',
  ]);
  expect(project.json('run', 'Dead cod')).toMatchObject({
    exit: 2,
    error: { code: 'unknown-rule', hint: 'Did you mean "Dead code"?' },
  });
  expect(project.json('run', 'Later')).toMatchObject({ exit: 2, error: { code: 'disabled-rule' } });
});

test('a file as people save it has the same rules', () => {
  const text = harness(
    rule(FRESHNESS, FIXING),
    rule('Wrapped', { Tool: 'harness-gc check\n  --only stale-link', Frequency: 'daily' }),
  );
  const rulesOf = (content: string | Uint8Array, path = 'HARNESS.md') => listed(new Project({ [path]: content }));
  const variants = [
    text.replaceAll('\n', '\r\n'),
    `\ufeff${text}`,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    text
      .replace('weekly', '**WEEKLY**')
      .replace('true', '`True`')
      .replaceAll('**:', ':**')
      .replace('Garbage Collection', 'GC rules'),
  ];
  for (const variant of variants) expect(rulesOf(variant)).toEqual(rulesOf(text));
  expect(rulesOf(text, '.claude/HARNESS.md')).toEqual(rulesOf(text));
});

test('promise 4: a file of rules that cannot be read is not replaced by the usual rules', () => {
  const project = withMovedFile([]);
  project.commit('Garble', { 'HARNESS.md': Buffer.from([0, 1, 2, 0, 0, 0, 255, 0, 0]) });
  for (const command of [['run', '--execute'], ['rules'], ['init']])
    expect(project.json(...command)).toMatchObject({
      exit: 2,
      error: { message: expect.stringContaining('HARNESS.md') },
    });
  expect(project.read('CLAUDE.md')).toContain('src/old.ts');
});
