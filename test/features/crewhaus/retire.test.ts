import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { verify } from '@crewhaus/audit-log';
import { expect, onTestFinished, test } from 'vitest';
import { planRetirement } from '../../../src/features/crewhaus/retire/retire.ts';
import { addSession, chainFiles, DAY, harness, lines, memory, NOW } from '../../support/crewhaus.ts';
import { ageLocks, start } from '../../support/faults.ts';
import { treeOf } from '../../support/plans.ts';
import { json, Project } from '../../support/project.ts';
import { keepOnDisk } from '../../support/scratch.ts';
import { skipOnWindows } from '../../support/systems.ts';

keepOnDisk();

const STEPS = ['backupState', 'complianceEvidence', 'auditVerify', 'pushKnowledge', 'tombstoneRegistry', 'archive'];
const RETIRE = ['retire', 'shop', '--archive', '../old', ...NOW];
const stateOf = (project) => (fs.existsSync(project.path('.crewhaus')) ? treeOf(project.path('.crewhaus')) : undefined);
const logOf = (project) => JSON.parse(project.read('../old/retirement.json'));
const spec = (name: string, pins = {}, top = '.crewhaus/specs') => ({
  [`${top}/${name}/v1.yaml`]: `name: ${name}\n`,
  [`${top}/${name}/manifest.json`]: json({ versions: ['v1'], pins }),
});

function finished(files = {}) {
  const own = { ...chainFiles(), ...spec('shop'), '.crewhaus/memories/shop.jsonl': lines(memory('m1', 'A lesson')) };
  return addSession(harness({ ...own, ...files }), '1', 9 * DAY);
}

test('a retirement leaves evidence, and comes back whole without the journal', async () => {
  const long = `.crewhaus/feedback/${'é'.repeat(70)}/${'n'.repeat(120)}.db`;
  const project = finished({
    [long]: Buffer.concat([
      Buffer.from('SQLite format 3\0'),
      createHash('shake256', { outputLength: 3 << 20 }).digest(),
    ]),
    '.crewhaus/link': { link: '/nowhere' },
    '.crewhaus/specs/shop/CHANGELOG.md': '',
  });
  fs.mkdirSync(project.path('.crewhaus/empty'), 0o700);
  const [before, whole] = [stateOf(project), treeOf(project.sandbox, 'all')];
  const preview = project.json(...RETIRE, '--push-knowledge');
  expect(treeOf(project.sandbox, 'all')).toEqual(whole);
  expect(project.json(...RETIRE, '--push-knowledge', '--execute')).toMatchObject({ exit: 0, plan: preview.plan });

  expect(fs.readdirSync(project.root)).toEqual(['crewhaus.yaml']);
  expect(logOf(project)).toMatchObject({
    specName: 'shop',
    force: false,
    outcomes: STEPS.map((step) => ({ step, ok: true })),
    archived: true,
  });
  skipOnWindows('permission bits');
  expect([fs.statSync(project.path('../old')).mode & 0o777, project.read('../old/.gitignore')]).toEqual([0o700, '*\n']);
  expect(fs.readdirSync(project.path('../old/crewhaus-state/specs/shop'))).toEqual(['CHANGELOG.md', 'manifest.json']);
  expect(JSON.parse(project.read('../old/crewhaus-state/specs/shop/manifest.json'))).toEqual({
    versions: [],
    pins: {},
  });
  expect(
    JSON.parse(project.read('../old/compliance/hipaa/164.312(b)/2026-Q3.json')).records.map(({ seq }) => seq),
  ).toEqual([0, 2]);
  expect(project.read('../.crewhaus-shared/memories.jsonl')).toContain('A lesson');
  expect(await verify(project.path('../old/crewhaus-state/audit'))).toMatchObject({ ok: true, recordsChecked: 3 });

  execFileSync('tar', ['-xzf', project.path('../old/shop-state.tar.gz')], { cwd: project.home });
  expect(
    fs
      .readFileSync(join(project.home, long.slice(10)))
      .equals(project.bytes(`../old/crewhaus-state/${long.slice(10)}`)),
  ).toBe(true);
  expect(JSON.parse(project.read('../home/backup-manifest.json'))).toMatchObject({
    totals: { files: 12 },
    sqliteConsistent: false,
  });
  expect(project.json('retire', 'shop', '--execute')).toMatchObject({ exit: 0, plan: [], executed: false });

  fs.rmSync(project.state, { recursive: true });
  const archive = treeOf(project.path('../old'));
  expect([project.json('retire', '--restore', '../old').executed, stateOf(project)]).toEqual([false, undefined]);
  expect(project.run('retire', '--restore', '../old', '--execute').status).toBe(0);
  expect(isDeepStrictEqual([stateOf(project), treeOf(project.path('../old'))], [before, archive])).toBe(true);
  expect(project.json('retire', '--restore', '../old').plan).toEqual([]);
});

test('undo brings the state back and keeps the evidence, which git does not see', () => {
  const project = finished();
  project.git('init', '-q');
  project.commit('Start');
  const before = stateOf(project);
  project.run('retire', 'crewhaus.yaml', '--execute', ...NOW);
  expect(project.json('log').result.runs).toHaveLength(1);
  expect(project.run('undo').status).toBe(0);
  expect([stateOf(project), project.git('status', '--porcelain')]).toEqual([before, '']);
  expect(project.json('retire', ...NOW).result.archive).toBe(project.path('retired-shop-2026-09-15-2'));
});

const OVERRIDES = ['--force', '--force-unverified', '--ignore-audit-windows', '--ignore-daemon'];
const window = { frameworkId: 'soc2', controlId: 'CC6.1', expiresAt: '2999-01-01' };

test.each([
  { code: 'active-pins', files: spec('shop', { prod: 'v1' }), override: '--force' },
  { code: 'active-pins', files: { '.crewhaus/specs/_tenants/t/shop.json': json({ prod: 'v1' }) }, override: '--force' },
  { code: 'active-pins', files: spec('other', { prod: 'v1' }), override: '--force' },
  {
    code: 'audit-window',
    files: { '.crewhaus/retention.json': json({ auditWindows: [window] }) },
    override: '--ignore-audit-windows',
  },
  {
    code: 'daemon-running',
    files: { '.crewhaus/run/daemon.json': json({ pid: process.pid }) },
    override: '--ignore-daemon',
  },
  { code: 'wrong-spec', files: { 'crewhaus.yaml': 'name: shops\n' } },
  { code: 'malformed-file', files: { '.crewhaus/specs/shop/manifest.json': '' } },
  { code: 'malformed-file', files: { '.crewhaus/specs/_tenants/t/shop.json': '[]' } },
  { code: 'invalid-policy', files: { '.crewhaus/retention.json': json({ auditWindow: [window] }) } },
  { code: 'archive-not-empty', files: { '../old/crewhaus-state/a': '' } },
  { code: 'archive-overlaps', more: ['--archive', '.crewhaus/old'] },
  { code: 'archive-overlaps', more: ['--push-knowledge', '--shared', '.crewhaus/shared'] },
  { code: 'no-such-path', more: ['--root-dir', '.crewhaus/spces'] },
  { code: 'future-now', more: ['--now', '2999-01-01'] },
])(
  'promise 9: refusal %# ($code) comes before any write, and only its own override lifts it',
  ({ code, files, override, more = [] }) => {
    const project = finished(files);
    const before = treeOf(project.sandbox, 'all');
    const { exit, error } = project.json(
      ...RETIRE,
      ...more,
      '--execute',
      ...OVERRIDES.filter((flag) => flag !== override),
    );
    expect([exit, error.code, error.hint]).toEqual([3, code, expect.stringContaining(override ?? '')]);
    expect(treeOf(project.sandbox, 'all')).toEqual(before);
    if (override) expect(project.json(...RETIRE, '--execute', override).result.archived).toBe(true);
  },
);

test('a linked registry is refused, and any other link is named', () => {
  const project = harness({ ...spec('shop', {}, 'specs'), '.crewhaus/specs': { link: '../specs' } });
  expect(project.json(...RETIRE).error.code).toBe('cannot-archive');
  expect(project.json(...RETIRE, '--root-dir', 'specs', '--execute').notes).toContain(
    '.crewhaus/specs is archived as a link. What it leads to is neither archived nor removed.',
  );
  expect(fs.readdirSync(project.path('specs/shop'))).toEqual(['manifest.json']);
});

test('a dangling pin and the file of a dead daemon stop nothing', () => {
  const project = finished({
    '.crewhaus/specs/_tenants/t/gone.json': json({ prod: 'v1' }),
    '.crewhaus/run/daemon.json': json({ pid: 2 ** 30 }),
  });
  expect(project.json(...RETIRE)).toMatchObject({
    exit: 0,
    notes: expect.arrayContaining(['The pin prod→v1 (gone, tenant t) leads to no version.']),
  });
});

test('a broken chain stops it at the gate, before any push, and that is logged', () => {
  const project = finished({ '.crewhaus/audit/2026-09-13.jsonl': '' });
  const before = stateOf(project);
  expect(project.json(...RETIRE, '--push-knowledge', '--force', '--execute')).toMatchObject({
    exit: 1,
    error: { code: 'audit-broken' },
  });
  expect(logOf(project)).toMatchObject({ archived: false, outcomes: [{ ok: true }, { ok: false }, { ok: false }] });
  expect([stateOf(project), fs.existsSync(project.path('../.crewhaus-shared'))]).toEqual([before, false]);
  expect(project.json('retire', '--restore', '../old').exit).toBe(3);
  expect(project.json('retire', '--force-unverified', '--execute').result.archived).toBe(true);
});

test('a shared store that appears after the preview still gets the knowledge', async () => {
  const project = finished();
  const retirement = await planRetirement({
    cwd: project.root,
    env: project.env,
    archive: '../old',
    pushKnowledge: true,
  });
  fs.mkdirSync(project.path('../.crewhaus-shared'));
  expect((await retirement.execute('Retired')).log.archived).toBe(true);
  expect(project.read('../.crewhaus-shared/memories.jsonl')).toContain('A lesson');
});

test.each(STEPS)('when %s fails, the run stops, the log says so, and the harness is whole', async (step) => {
  const project = finished();
  const before = stateOf(project);
  const options = { cwd: project.root, env: project.env, archive: '../old', pushKnowledge: true };
  const retirement = await planRetirement(options, { [step]: () => Promise.reject(new Error('The disk is away')) });
  expect((await retirement.execute('Retired')).stopped).toBeDefined();
  const { outcomes, archived } = logOf(project);
  expect(outcomes.map((it) => it.step)).toEqual(
    STEPS.slice(0, STEPS.indexOf(step === 'complianceEvidence' ? 'auditVerify' : step) + 1),
  );
  expect([outcomes.filter(({ ok }) => !ok), archived, stateOf(project)]).toEqual([
    [{ step, ok: false, detail: 'The disk is away' }],
    false,
    before,
  ]);
});

test('nothing is removed that the archive does not hold', async () => {
  const project = finished();
  const before = stateOf(project);
  const archive = async () => ({ plan: { operations: [], inputs: [], locks: [] }, detail: 'done, or so it says' });
  await (await planRetirement({ cwd: project.root, env: project.env, archive: '../old' }, { archive })).execute(
    'Retired',
  );
  expect([logOf(project).outcomes.at(-1).ok, stateOf(project)]).toEqual([false, before]);
});

test('a file that appears during the run stops it', async () => {
  const project = finished();
  const run = start(project, [...RETIRE, '--execute'], {
    rules: [{ action: 'wait', match: '^link .*harness-gc-archive' }],
  });
  await run.reached();
  const before = stateOf(project.write({ '.crewhaus/sessions/late.json': '{}' }));
  run.release();
  expect([(await run.done).exit, stateOf(project), logOf(project).archived]).toEqual([2, before, false]);
});

test('a registry outside the harness is archived before it is tombstoned, and can be restored', () => {
  const project = finished({ ...spec('shop', {}, '../registry'), ...spec('other', { prod: 'v1' }, '../registry') });
  const before = [stateOf(project), treeOf(project.path('../registry'))];
  expect(project.run(...RETIRE, '--root-dir', '../registry', '--execute').status).toBe(0);
  expect(fs.readdirSync(project.path('../registry/shop'))).toEqual(['manifest.json']);
  expect(project.json('retire', '--restore', '../old', '--execute').notes).toEqual([
    expect.stringContaining('--root-dir'),
  ]);
  project.run('retire', '--restore', '../old', '--root-dir', '../registry', '--execute');
  expect([stateOf(project), treeOf(project.path('../registry'))]).toEqual(before);
});

test('a restore refuses a changed archive, another harness, and to overwrite', () => {
  const project = finished();
  project.run(...RETIRE, '--execute');
  const codeOf = (target: Project) =>
    target.json('retire', '--restore', project.path('../old'), '--execute').error?.code;
  expect(codeOf(new Project({ 'crewhaus.yaml': 'name: other\n' }))).toBe('wrong-spec');
  expect(codeOf(harness({ '.crewhaus/knowledge.json': '{}' }))).toBe('target-exists');
  expect(codeOf(harness())).toBeUndefined();
  for (const damage of [
    { '../old/crewhaus-state/prompts/new.md': 'x' },
    { '../old/crewhaus-state/knowledge.json': '{}' },
    { '../old/harness-gc-archive.json': null },
  ])
    expect([codeOf(project.write(damage)), stateOf(project)]).toEqual(['archive-damaged', undefined]);
});

const hasSecondDisk =
  fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync(process.env.TMPDIR ?? '/tmp').dev;

test.skipIf(!hasSecondDisk)(
  'promise 10: killed in each step with the archive on another disk, it leaves the whole harness or a whole archive',
  { timeout: 240_000 },
  async () => {
    const points = [
      'link .*retirement.json',
      'link .*tar.gz',
      'link .*CC7.2',
      'link .*audit-verify',
      'link .*knowledge-pushed',
      'link .*registry/shop/v1',
      'link .*crewhaus-state/sessions',
      'link .*harness-gc-archive',
      'unlink project/.crewhaus/specs',
      'unlink project/.crewhaus/audit',
      'rmdir project/.crewhaus$',
    ];
    for (const at of [
      ...points.map((match) => ({ match: `^${match}` })),
      { match: '^rename .*retirement.json', nth: 5 },
    ]) {
      const project = finished();
      const disk = fs.mkdtempSync('/dev/shm/harness-gc-test-');
      onTestFinished(() => fs.rmSync(disk, { recursive: true, force: true }));
      const [before, archive] = [stateOf(project), join(disk, 'old')];
      const args = ['retire', '--archive', archive, '--push-knowledge', '--execute'];
      const { signal } = await start(project, args, { rules: [{ ...at, action: 'kill' }], others: [disk] }).done;
      expect([at, signal]).toEqual([at, 'SIGKILL']);
      for (const root of [disk, project.sandbox]) ageLocks({ root });
      if (!isDeepStrictEqual(stateOf(project), before)) {
        const elsewhere = new Project();
        expect([at, elsewhere.run('retire', '--restore', archive, '--execute').status, stateOf(elsewhere)]).toEqual([
          at,
          0,
          before,
        ]);
      }
      // This first rolls back what was interrupted.
      project.run('retire', '--restore', archive, '--execute');
      expect([at, stateOf(project)]).toEqual([at, before]);
    }
  },
);

test('the preview calls no step ok, and each closing line has the command that comes next', () => {
  const project = finished();
  const marks = (text: string) => [...new Set(text.match(/^\w+(?= +[a-z]+[A-Z])/gm))];
  expect(project.run('retention', 'export', '../out', '--dry-run').stdout).toMatch(
    /^Would export .*\. Nothing was changed\. To apply: harness-gc retention export \.\.\/out$/m,
  );
  const preview = project.run(...RETIRE).stdout;
  expect(marks(preview)).toEqual(['planned']);
  expect(preview).toContain('Nothing was changed. To apply: harness-gc retire shop --archive ../old --execute\n');
  const done = project.run(...RETIRE, '--execute').stdout;
  expect(marks(done)).toEqual(['ok']);
  expect(done).toMatch(/ \(run \S+\)\. To take it back: harness-gc undo\. After 30 days: /);
});
