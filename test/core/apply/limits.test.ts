// Each limit just over its line, in a heap that an input without bounds would overflow.

import { expect, test } from 'vitest';
import {
  addSession,
  chainFiles,
  DAY,
  harness,
  harnessFiles,
  lines,
  memory,
  NOW,
  sessionsOf,
} from '../../support/crewhaus.ts';
import { staleProject } from '../../support/plans.ts';
import { type Files, json, type Project, repository, skill } from '../../support/project.ts';
import { harness as harnessMd, rule } from '../../support/rules.ts';
import { BOARD, INDEX, idsIn, METRICS, post, store, tidy } from '../../support/store.ts';

const MB = 1024 * 1024;

function capped(project: Project) {
  project.env.NODE_OPTIONS = '--max-old-space-size=256';
  return project;
}

/** What `check` could not examine. It must still find the dead path in CLAUDE.md. */
function refusedIn(files: Files) {
  const { findings, problems, error } = capped(staleProject(files)).json('check');
  expect([error, findings]).toMatchObject([
    undefined,
    expect.arrayContaining([expect.objectContaining({ file: 'CLAUDE.md' })]),
  ]);
  return problems.map(({ message, hint }) => `${message} ${hint}`);
}

const nestedJson = (levels: number) => `{"a":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`;
const nestedYaml = (levels: number) => Array.from({ length: levels }, (_, at) => `${' '.repeat(at)}a:\n`).join('');
const nestedList = (levels: number) => Array.from({ length: levels }, (_, at) => `${'  '.repeat(at)}- a\n`).join('');
const LAUGHS = `a0: &a0 [x]\n${Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]\n`).join('')}`;

test.each(['.claude/rules/a.md', '.claude/settings.json'])(
  '%s is read at 10 MB, and refused a byte later until the setting is raised',
  (file) => {
    const padded = (size: number) => ({ [file]: `{"a":"${'word '.repeat(2 * MB - 2)}"}`.padEnd(size) });
    expect(refusedIn(padded(10 * MB))).toEqual([]);
    expect(refusedIn(padded(10 * MB + 1))).toEqual([
      expect.stringMatching(new RegExp(`${file} has 10485761 bytes.*10485760.*limits.maxFileBytes`)),
    ]);
    expect(
      refusedIn({ ...padded(10 * MB + 1), 'harness-gc.json': json({ limits: { maxFileBytes: 11 * MB } }) }),
    ).toEqual([]);
  },
);

test.each([
  ['.claude/settings.json', nestedJson],
  ['.twining/config.yml', nestedYaml],
  ['.twining/config.yml', nestedJson],
  ['.claude/rules/a.md', nestedList],
  ['.claude/rules/a.md', (levels: number) => `${'> '.repeat(levels)}a\n`],
])('%s may nest 100 levels, and no more (%#)', (file, nested) => {
  expect(refusedIn({ [file]: nested(100) })).toEqual([]);
  for (const levels of [101, nested === nestedList || nested === nestedYaml ? 2000 : 100_000])
    expect(refusedIn({ [file]: nested(levels) })).toEqual([
      expect.stringMatching(new RegExp(`${file}:\\d+ .*more than 100 levels`)),
    ]);
});

test('YAML aliases that multiply, or hold themselves, are refused', () => {
  expect(refusedIn({ '.twining/config.yml': LAUGHS })).toEqual([expect.stringMatching(/config.yml:1 .*aliases.*100/)]);
  expect(refusedIn({ '.twining/config.yml': 'version: &a [*a]\n' })).toEqual([expect.stringContaining('100 levels')]);
});

test.each([LAUGHS, nestedYaml(101), `a: ${nestedJson(100_000)}\n`])(
  'front matter that nests or repeats too much is a finding (%#)',
  (more) => {
    const { findings } = capped(repository({ '.claude/skills/a/SKILL.md': skill('a', 'Do it.', more) })).json(
      'check',
      '--only',
      'invalid-skill',
    );
    expect(findings[0]).toMatchObject({ file: '.claude/skills/a/SKILL.md', message: expect.stringContaining('YAML') });
  },
);

test("imports that chain through 101 files, and back, are followed only as far as the host's own limit", () => {
  const chain = Array.from({ length: 101 }, (_, at) => [`docs/${at}.md`, `@${(at + 1) % 101}.md\n`]);
  const project = capped(repository({ 'CLAUDE.md': '@docs/0.md\n', ...Object.fromEntries(chain) }));
  expect(project.json('check', '--only', 'broken-import').findings).toMatchObject([
    { message: expect.stringMatching(/only 4 imports/) },
  ]);
});

test('a line of a log is read at 64 MB. A byte later its log is named and left alone, and the other passes go on', () => {
  const metric = (size: number) => `${'{"timestamp":"2020-01-01","a":"'.padEnd(size - 2, 'x')}"}\n`;
  const project = capped(store({ posts: [post('a'), post('b')] })).write({ [METRICS]: metric(64 * MB) });
  expect(tidy(project).result.metrics_rotated).toEqual({ removed: 1 });
  const result = tidy(project.write({ [METRICS]: metric(64 * MB + 1) }), '--execute');
  expect(JSON.stringify(result)).toContain('metrics.jsonl:1 is longer than the limit of 64 MB');
  expect([result.exit, idsIn(project, BOARD), project.bytes(METRICS).length]).toEqual([2, ['a'], 64 * MB + 2]);
});

test('a memory of over 64 MB keeps only its own harness from syncing', () => {
  const project = capped(
    harness({ ...harnessFiles('b', { '.crewhaus/memories/b.jsonl': lines(memory('m', 'x'.repeat(64 * MB))) }, 'b/') }),
  );
  expect(project.json('knowledge', 'sync')).toMatchObject({
    problems: [{ message: expect.stringContaining('b.jsonl:1 is longer than the limit of 64 MB') }],
    result: { harnesses: [{ folder: '.' }] },
  });
});

test('records that nest without end crash no command, and cost nothing', () => {
  const deep = (record: object) => `${JSON.stringify(record).slice(0, -1)},"payload":${nestedJson(100_000)}}\n`;
  const tidied = capped(store({}, { [BOARD]: deep(post('a')) + deep(post('b')), [INDEX]: `[${nestedJson(100_000)}]` }));
  const { error, problems } = tidy(tidied, '--execute');
  expect([error, idsIn(tidied, BOARD)]).toEqual([undefined, ['a', 'b']]);
  expect(problems.map(({ message }) => message).join()).toMatch(/blackboard.jsonl:1 .*100 levels/);

  const record = deep({ ts: 0, version: 1, kind: 'model_call', seq: 0, prevHash: 'GENESIS', hash: '' });
  for (const files of [
    { '.crewhaus/retention.json': nestedJson(100_000) },
    { '.crewhaus/audit/2026-09-12.jsonl': record },
  ]) {
    const project = addSession(capped(harness({ ...chainFiles(), ...files })), '1', 90 * DAY);
    expect(project.json('retention', 'sweep', '--execute', ...NOW)).toMatchObject({
      exit: 3,
      error: { message: expect.stringContaining(`${Object.keys(files)[0]}:1`) },
    });
    expect(sessionsOf(project)).toHaveLength(2);
  }
});

test.each([
  [`head -c ${10 * MB + 1} /dev/zero`, {}, /10 MB|10485760/, 'limits.commandOutputBytes'],
  ['sleep 300', { commandSeconds: 0.1 }, /0\.1 s/, 'limits.commandSeconds'],
])(
  'the rule that runs `%s` fails with the limit and its setting, and the next rule runs',
  (command, limits, limit, setting) => {
    const rules = [
      rule('Over', { Tool: `\`${command}\`` }),
      rule('Next', { Tool: '`harness-gc check --only stale-path`' }),
    ];
    const project = capped(
      repository({ 'HARNESS.md': harnessMd(...rules), 'CLAUDE.md': 'Hello\n', 'harness-gc.json': json({ limits }) }),
    );
    const { exit, result } = project.json('run', '--trust');
    expect([exit, result.rules]).toMatchObject([
      2,
      [{ status: 'failed', reason: expect.stringMatching(limit) }, { status: 'passed' }],
    ]);
    expect(JSON.stringify(result)).toContain(setting);
  },
);

test('output of exactly 10 MB is taken', () => {
  const project = capped(
    repository({ 'HARNESS.md': harnessMd(rule('At', { Tool: `\`head -c ${10 * MB} /dev/zero\`` })) }),
  );
  expect(project.json('run', '--trust').result.rules).toMatchObject([{ status: 'passed' }]);
});
