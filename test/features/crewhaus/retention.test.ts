import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  addSession,
  chainFiles,
  DAY,
  harness,
  INSTANT,
  idOf,
  lines,
  NOW,
  sessionsOf,
  setAge,
} from '../../support/crewhaus.ts';
import { start } from '../../support/faults.ts';
import { treeOf } from '../../support/plans.ts';
import { json, Project } from '../../support/project.ts';
import {
  hook,
  learned,
  optIn,
  skillsOf,
  Transcript,
  withSkills,
  workersDone,
  writeHome,
} from '../../support/skills.ts';

const POLICY = '.crewhaus/retention.json';
const sweep = (project, ...args) => project.json('retention', 'sweep', ...NOW, ...args);
const deleted = (project, ...args) => sweep(project, ...args).result.deleted.map((id) => id.replace(/.*_0*/, ''));

test.each(['UTC', 'Pacific/Kiritimati'])('promise 7: young and future-dated sessions stay, in %s', (zone) => {
  const project = harness();
  project.env.TZ = zone;
  for (const [short, age] of Object.entries({ 1: 30 * DAY - 1000, 2: 30 * DAY, 3: 30 * DAY + 1000, 4: -DAY }))
    addSession(project, short, age);
  expect(deleted(project)).toEqual(['2', '3']);
  addSession(project, '5', 59 * 60_000).write({ [POLICY]: json({ sessions: { maxAgeDays: 0.001 } }) });
  expect(deleted(project)).toEqual(['1', '2', '3']);
});

test('promise 6: age is that of the newest file, all three go together, and every item has one reason', () => {
  const project = harness({
    ...chainFiles(),
    '.crewhaus/sessions/approvals.jsonl': lines({ sessionId: idOf('1') }),
    [`.crewhaus/sessions-index/${idOf('1')}.json`]: '{}',
    '.env': 'CREWHAUS_SESSION_DIR="/var/sessions"\n',
  });
  addSession(project, '1', { json: 40 * DAY, jsonl: 40 * DAY, 'events.jsonl': 40 * DAY }, '{"torn');
  addSession(project, '2', { json: 40 * DAY, 'events.jsonl': DAY });
  addSession(project, '3', DAY, '{"updatedAt": "2025-01-01T00:00:00.000Z"}');
  addSession(project, '4', { jsonl: 40 * DAY });
  const { plan, result, notes } = sweep(project, '--execute');
  expect(plan).toEqual(
    ['json', 'jsonl', 'events.jsonl'].map((ending) => ({
      op: 'remove',
      path: `.crewhaus/sessions/${idOf('1')}.${ending}`,
    })),
  );
  expect(result.reasons).toEqual({
    [`session:${idOf('1')}`]: 'last written 40 days ago; the limit is 30',
    [`session:${idOf('2')}`]: 'last written 1 day ago; the limit is 30',
    [`session:${idOf('3')}`]: 'last written 1 day ago; the limit is 30',
    ...Object.fromEntries([12, 13, 14].map((day) => [`audit:2026-09-${day}`, 'no record can leave the chain'])),
  });
  const { deleted: gone, keptWithinRetention, keptAuditChain } = result;
  expect([...gone, ...keptWithinRetention, ...keptAuditChain]).toEqual(Object.keys(result.reasons));
  expect(result.skipped.map(({ path }) => path.split('/').at(-1))).toEqual(['approvals.jsonl', `${idOf('4')}.jsonl`]);
  expect(notes).toEqual(
    [
      `${idOf('3')}: "updatedAt"`,
      'Summaries outlive',
      'approvals.jsonl keeps',
      '/var/sessions',
      'Deleted is not erased',
    ].map((part) => expect.stringContaining(part)),
  );
  expect(sweep(project).plan).toEqual([]);
});

test('promise 5: a pin and an open window keep a session, until they are gone', () => {
  const window = (expiresAt: string) => ({ auditWindows: [{ frameworkId: 'soc2', controlId: 'CC6.1', expiresAt }] });
  const project = addSession(harness(), '1', 90 * DAY);
  for (const policy of [
    { pins: [idOf('1')] },
    window('2026-09-15T12:00:01Z'),
    window('Oct 1, 2026'),
    { sessions: { maxAgeDays: 91 } },
  ]) {
    project.write({ [POLICY]: json(policy) });
    expect(sweep(project, '--execute').notes).toEqual([expect.stringContaining('A CrewHaus chat run deletes')]);
    expect(project.json('retention', 'purge', '--before', '2026-09-15', '--execute', ...NOW).plan).toEqual([]);
    expect(sessionsOf(project)).toHaveLength(2);
  }
  sweep(project.write({ [POLICY]: json(window(INSTANT)) }), '--execute');
  expect(sessionsOf(project)).toEqual([]);
});

test('a policy counts however it was saved', () => {
  const text = json({ pins: [idOf('1')], owner: 'us' }).replaceAll('\n', '\r\n');
  for (const files of [
    { [POLICY]: `\uFEFF${text}` },
    { [POLICY]: Buffer.from(`\uFEFF${text}`, 'utf16le') },
    { '.crewhaus/Retention.json': text },
  ]) {
    const { plan, notes } = sweep(addSession(harness(files), '1', 90 * DAY));
    expect([plan, notes[0]]).toEqual([[], expect.stringMatching(/etention.json:5: "owner" is no key/)]);
  }
});

test.each([
  ...[0, -1, '""', '"30"', 'null'].map((limit) => `{"sessions": {"maxAgeDays": ${limit}}}`),
  '{"sessions": {"maxAgeDay": 365}}',
  '{"session": {"maxAgeDays": 365}}',
  '{"maxAgeDays": 365}',
  '{"Pins": []}',
  '{"pinned": []}',
  '{"pins": [], "pins": []}',
  '{"auditWindows": [{"frameworkId": "a", "controlId": "b", "expiresAt": 1893456000}]}',
  '{"pins": [',
  '',
])('promise 8: no slip empties the store: %s', (text) => {
  const project = addSession(harness({ [POLICY]: text }), '1', 90 * DAY);
  const before = treeOf(project.root, 'all');
  expect(sweep(project, '--execute')).toMatchObject({
    exit: 3,
    error: { message: expect.stringContaining(`${POLICY}:1`) },
  });
  expect(project.json('check', '--only', 'expired-session')).toMatchObject({ exit: 2, findings: [] });
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('promise 8: an empty date, a date before everything, and a future --now delete nothing', () => {
  const project = addSession(harness(chainFiles()), '1', 90 * DAY);
  expect(project.run('retention', 'purge', '--before', '', '--execute').status).toBe(2);
  expect(project.json('retention', 'purge', '--before', '1970-01-01').plan).toEqual([]);
  const before = treeOf(project.root, 'all');
  expect(project.json('retention', 'sweep', '--execute', '--now', '2999-01-01').error.code).toBe('future-now');
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('the check, a rule and the hook agree with the sweep', async () => {
  const rule =
    '## Garbage Collection\n\n### Session retention\n\n- **What it checks**: Sessions\n- **Frequency**: daily\n- **Enforcement**: deterministic\n- **Tool**: none\n- **Auto-fix**: false\n';
  const project = harness({ [POLICY]: json({ pins: [idOf('2')] }), 'HARNESS.md': rule });
  for (const short of ['1', '2']) addSession(project, short, 90 * DAY);
  expect(project.findings('--only', 'expired-session', ...NOW)).toEqual([
    `.crewhaus/sessions/${idOf('1')}.json:1 warning expired-session ${idOf('1')}`,
  ]);
  expect(project.json('run', ...NOW).findings.map(({ subject }) => subject)).toEqual([idOf('1')]);
  expect(project.json('fix', '--execute', ...NOW).executed).toBe(false);
  const end = async () => {
    hook(project, 'session-end');
    await workersDone(project);
    return sessionsOf(project);
  };
  expect(await end()).toHaveLength(4);
  optIn(project, 'sessions');
  expect(await end()).toEqual(['2.json', '2.jsonl']);
  expect(project.json('retention', 'verify').result.recordsChecked).toBe(1);
});

test('undo brings back bytes and times, and --permanent leaves no copy', () => {
  const project = addSession(harness(), '1', 90 * DAY, 'a customer said so');
  const before = treeOf(project.path('.crewhaus/sessions'));
  sweep(project, '--execute');
  expect(project.run('undo').status).toBe(0);
  expect(treeOf(project.path('.crewhaus/sessions'))).toEqual(before);
  project.run('retention', 'export', '../out');
  project.run('undo');
  sweep(project, '--execute', '--permanent');
  expect(JSON.stringify(treeOf(project.state))).not.toContain('a customer said so');
  for (const more of [[], ['--to', 'back']])
    expect(project.json('undo', ...more)).toMatchObject({ exit: 3, error: { code: 'originals-erased' } });
});

test('promise 3: a saved plan is refused after a pin or a new line, and otherwise leaves its evidence', () => {
  const project = addSession(harness(), '1', 90 * DAY);
  sweep(project, '--save-plan', '../plan.json');
  for (const file of [POLICY, `.crewhaus/sessions/${idOf('1')}.events.jsonl`]) {
    expect(project.write({ [file]: '{}' }).json('apply', '../plan.json').error.code).toBe('plan-outdated');
    fs.rmSync(project.path(file));
  }
  expect(project.run('apply', '../plan.json').status).toBe(0);
  expect([sessionsOf(project), project.json('retention', 'verify').result.recordsChecked]).toEqual([[], 1]);
});

test.each([
  ['before it is verified', '^mkdir project/.harness-gc.lock'],
  ['while another is being deleted', '^unlink project/.crewhaus/sessions/'],
])('promise 3: a session that is rewritten with its size and time kept, %s, stops the sweep', async (_, match) => {
  const project = addSession(addSession(harness(), '1', 90 * DAY), '2', 90 * DAY);
  const file = project.path(`.crewhaus/sessions/${idOf('2')}.jsonl`);
  const run = start(project, ['retention', 'sweep', '--execute'], { rules: [{ action: 'wait', match }] });
  await run.reached();
  const { size, atime, mtime } = fs.statSync(file);
  fs.writeFileSync(file, 'x'.repeat(size));
  fs.utimesSync(file, atime, mtime);
  const before = treeOf(project.path('.crewhaus'));
  run.release();
  expect(await run.done).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
  expect(treeOf(project.path('.crewhaus'))).toEqual(before);
});

test('promise 15: a folder of sessions that is linked out of the project is reported, and left alone', () => {
  const other = addSession(new Project(), '1', 90 * DAY);
  const project = harness({ '.crewhaus/sessions': { link: other.path('.crewhaus/sessions') } });
  expect(sweep(project, '--execute').result.skipped).toEqual([
    { path: '.crewhaus/sessions', reason: expect.stringContaining('it is a link') },
  ]);
  expect(sessionsOf(other)).toHaveLength(2);
});

test('an export has all three files with their times, and its evidence comes after it', () => {
  const project = addSession(harness({ ...chainFiles(), [POLICY]: 'broken' }), '1', {
    json: 9 * DAY,
    jsonl: 9 * DAY,
    'events.jsonl': 9 * DAY,
  });
  addSession(project, '2', DAY);
  const exportTo = (...args) => project.json('retention', 'export', ...args, ...NOW);
  const [before, audit] = [treeOf(project.sandbox), treeOf(project.path('.crewhaus/audit'))];
  for (const out of ['.', '.crewhaus', '.crewhaus/audit/x']) expect(exportTo(out).error.code).toBe('export-overlaps');
  expect(exportTo('../out', '--dry-run').executed).toBe(false);
  expect(treeOf(project.sandbox)).toEqual(before);

  exportTo('../out');
  expect(treeOf(project.path('../out/sessions'))).toEqual(treeOf(project.path('.crewhaus/sessions')));
  expect(treeOf(project.path('../out/audit'))).toEqual(audit);
  const { hash, seq } = JSON.parse(project.read('.crewhaus/audit/_chain-tail.json'));
  expect(JSON.parse(project.read('../out/manifest.json'))).toMatchObject({
    chainTailCopied: true,
    evidence: { seq, hash },
  });
  expect(exportTo('../out').error.code).toBe('target-exists');
  expect(exportTo('../late', '--since', '2026-09-14').result).toMatchObject({
    sessions: [idOf('2')],
    auditDays: ['2026-09-14', '2026-09-15'],
    chainTailCopied: false,
  });
  project.run('undo');
  expect(fs.existsSync(project.path('../late'))).toBe(false);
});

test("transcripts go only with --user and the user's limit, and their skill counts stay", () => {
  const project = withSkills(learned('deploy'));
  const uuid = (digit: string) => `${digit.repeat(8)}-0000-4000-8000-000000000000`;
  const [old, busy, pinned] = ['1', '2', '3'].map(
    (digit) => new Transcript(project, project.root, uuid(digit)).requests(2, ['deploy']).typed('deploy').save().file,
  );
  const beside = (file: string, name: string) => join(file.slice(project.home.length, -'.jsonl'.length), name);
  const rollout = `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${uuid('4')}.jsonl`;
  const others = [
    beside(old, 'tool-results/a.txt'),
    beside(old, '../notes.jsonl'),
    rollout,
    `${rollout.replace('4444', '5555')}.zst`,
  ];
  writeHome(
    project,
    Object.fromEntries([...others, beside(busy, 'subagents/agent-a.jsonl')].map((path) => [path, '{}\n'])),
  );
  for (const file of [old, busy, pinned, ...others.map((path) => join(project.home, path))]) setAge(file, 100 * DAY);
  const before = treeOf(join(project.home, '.claude'));

  expect(sweep(project, '--execute').error.code).toBe('no-harness');
  expect(sweep(project, '--user', '--execute')).toMatchObject({
    plan: [],
    notes: [expect.stringContaining('Claude Code'), expect.stringContaining('Codex')],
  });
  writeHome(project, {
    '.config/harness-gc.json': json({
      transcripts: { claude: { maxAgeDays: 60 }, codex: { maxAgeDays: 60 }, pins: [uuid('3')] },
    }),
  });
  expect(project.findings('--user', '--only', 'expired-session', ...NOW)).toHaveLength(3);
  const { result } = sweep(project, '--user', '--execute');
  expect(result).toMatchObject({
    deleted: [`claude:${uuid('1')}`, `codex:${uuid('4')}`],
    keptPinned: [`claude:${uuid('3')}`],
    skipped: [{ path: expect.stringContaining('.zst') }],
  });
  expect(others.map((path) => fs.existsSync(join(project.home, path)))).toEqual([false, true, false, true]);
  expect(skillsOf(project).deploy).toMatchObject({ opportunity: 9, uses: 3 });
  project.run('undo');
  expect(treeOf(join(project.home, '.claude'))).toEqual(before);
});
