// Files of records that are still JSON after a slip or a change of format, but with one value of the wrong kind.

import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSavedPlan, writeSavedPlan } from '../../src/core/plan/saved-plan.ts';
import { eachLine } from '../../src/core/text/log-lines.ts';
import { applySavedPlan } from '../../src/engine/apply.ts';
import { undoRun } from '../../src/engine/undo.ts';
import { planSync } from '../../src/features/crewhaus/knowledge/knowledge.ts';
import { openLocation } from '../../src/features/crewhaus/retention/harness.ts';
import { planSweep } from '../../src/features/crewhaus/retention/sweep.ts';
import { planRetirement } from '../../src/features/crewhaus/retire/retire.ts';
import { planHousekeeping } from '../../src/features/twining/housekeeping/plan.ts';
import { readClaude } from '../../src/formats/transcripts/claude.ts';
import { readCodex } from '../../src/formats/transcripts/codex.ts';
import { addSession, chainFiles, DAY, harness, INSTANT, idOf, lines, memory, sha256 } from '../support/crewhaus.ts';
import { append, chmod, copy, create, edit, move, planOf, remove, treeOf } from '../support/plans.ts';
import { json, Project } from '../support/project.ts';
import { Transcript } from '../support/skills.ts';
import { decision, entity, filesBackend, METRICS, post, relation } from '../support/store.ts';
import { PATIENCE, runs, unlessRefused } from './fuzz.ts';

const ODD_VALUES = [
  undefined,
  null,
  true,
  0,
  -1,
  1.5,
  1e300,
  '',
  'x',
  '../x',
  '__proto__',
  '\0',
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
];
const slip = fc.tuple(fc.nat({ max: 9999 }), fc.constantFrom<unknown>(...ODD_VALUES));

/** A copy in which one value, at any depth, is another. */
function slipped<Value>(value: Value, [at, odd]: [number, unknown]): Value {
  const copied = structuredClone(value);
  const holders: object[] = [copied as object];
  const places: [object, string][] = [];
  for (const holder of holders)
    for (const [key, inner] of Object.entries(holder)) {
      places.push([holder, key]);
      if (inner instanceof Object) holders.push(inner);
    }
  const [holder, key] = places[at % places.length];
  Reflect.set(holder, key, structuredClone(odd));
  return copied;
}

/** Slips in the JSON and JSONL files among these. */
function slippedFiles(files: Record<string, string>) {
  const values = Object.entries(files)
    .filter(([path]) => /\.jsonl?$/.test(path))
    .map(
      ([path, text]) =>
        [path, (path.endsWith('l') ? text.trim().split('\n') : [text]).map((it) => JSON.parse(it))] as const,
    );
  return fc
    .tuple(fc.constantFrom(...values), slip)
    .map(([[path, records], one]) => ({ [path]: lines(...slipped(records, one)) }));
}

test('transcripts: a record of any shape is passed over, or gives names and plain state', PATIENCE, () => {
  const { records } = new Transcript(new Project())
    .requests(1, ['a'], ['b'])
    .typed('a')
    .tool('Skill', { skill: 'a' })
    .tool('Bash', { command: 'cat skills/a/SKILL.md' });
  const message = (role: string, text: string) => ({
    type: 'response_item',
    payload: { type: 'message', role, content: [{ text }] },
  });
  const rollout = [
    { type: 'session_meta', payload: { cwd: '/p' } },
    { type: 'event_msg', payload: { type: 'task_started', turn_id: 't' } },
    message('developer', '<skills_instructions>\n- a: About (file: /p/skills/a/SKILL.md)'),
    { type: 'event_msg', payload: { type: 'user_message' } },
    message('user', '<skill><name>a</name><path>/p/skills/a/SKILL.md</path>'),
    { type: 'response_item', payload: { type: 'function_call', arguments: '{"cmd":"cat skills/a/SKILL.md"}' } },
  ];
  const property = fc.property(fc.boolean(), slip, slip, (isCodex, first, second) => {
    const [state, told]: [object, unknown[]] = [{}, []];
    const sink = {
      request: (id, place) => told.push(id, place),
      contact: ({ id, name = '', path = '', places }) => told.push(id, name, path, ...places),
      listing: (entries) => String(told.push(...entries.map(([name]) => name))),
      listingOf: () => [],
    };
    const log = Buffer.from(lines(...slipped(slipped(isCodex ? rollout : records, first), second)));
    eachLine(
      't.jsonl',
      () => [log],
      (isCodex ? readCodex : readClaude)(state, sink, { home: '/h', file: 't', watched: [] }),
    );
    expect(told.length).toBeGreaterThan(0);
    expect(told.filter((value) => typeof value !== 'string')).toEqual([]);
    expect(JSON.parse(JSON.stringify(state))).toEqual(state);
  });
  fc.assert(property, runs(1000));
});

test('Twining: no slip in a record crashes a pass, or costs the one post of its kind', PATIENCE, async () => {
  const files = {
    ...filesBackend({
      posts: [
        post('a'),
        post('b'),
        post('w', { entry_type: 'warning', relates_to: ['d'], provenance: { branch: 'x' } }),
      ],
      decisions: [
        decision('d', { status: 'provisional', scope: 'src/' }),
        decision('e', { supersedes: 'd', affected_files: ['a.ts'] }),
      ],
      entities: [entity('x', 'src'), entity('y', 'lib'), entity('z')],
      relations: [relation('r', 'x', 'y'), relation('s', 'x', 'y')],
    }),
    [METRICS]: lines({ timestamp: '2020-01-01T00:00:00.000Z' }),
  } as Record<string, string>;
  const project = new Project(files);
  const passes =
    'archive promoteProvisionals stalenessReview mergeSweep dedupRelations amendCandidates compactArchives repairEntityScopes repairIndex';
  const options = Object.fromEntries(passes.split(' ').map((name) => [name, true]));
  const property = fc.asyncProperty(slippedFiles(files), async (damage) => {
    project.write({ ...files, ...damage });
    const { found, result } = await planHousekeeping(
      { cwd: project.root, env: project.env, now: new Date(INSTANT) },
      options,
    );
    expect(JSON.stringify(found.failed_passes)).not.toMatch(/TypeError|is not a function|Cannot /);
    expect(result(false).deduplicated.removed).toBeLessThan(2);
  });
  await fc.assert(property, runs(100));
});

test('CrewHaus: no slip crashes a plan, and none but one in the pins costs a pinned session', PATIENCE, async () => {
  const policy = {
    sessions: { maxAgeDays: 30 },
    auditWindows: [{ frameworkId: 'a', controlId: 'b', expiresAt: '2020-01-01' }],
    pins: [idOf('1')],
  };
  const files = {
    ...chainFiles(),
    '.crewhaus/retention.json': json(policy),
    '.crewhaus/knowledge.json': json({ share: true }),
    '.crewhaus/specs/shop/manifest.json': json({ versions: ['v1'], pins: { prod: 'v1' } }),
    '.crewhaus/run/daemon.json': json({ pid: 2 ** 30 }),
    '.crewhaus/memories/shop.jsonl': lines(memory('m1', 'One', { tags: ['a'], expiresAt: 9e15 }), {
      tombstone: 'expired',
      target: 'm0',
    }),
    'store/memories.jsonl': lines({
      contentHash: sha256('Two\n'),
      text: 'Two',
      tags: [],
      provenance: { harness: 'b' },
    }),
    'store/retractions.jsonl': lines({ contentHash: 'x', harness: 'b', reason: 'expired' }),
  };
  const project = addSession(harness(files), '1', 90 * DAY);
  const options = { cwd: project.root, env: project.env, now: new Date(INSTANT) };
  const property = fc.asyncProperty(slippedFiles(files), async (damage) => {
    project.write({ ...files, ...damage });
    const sweep = await unlessRefused(() => planSweep({ ...options, action: 'sweep' }));
    if (project.read('.crewhaus/retention.json').includes(idOf('1'))) expect(sweep?.plan.operations ?? []).toEqual([]);
    await planSync(await openLocation(options), {
      harnesses: [''],
      shared: project.path('store'),
      pushes: true,
      pulls: true,
    });
    const retirement = await unlessRefused(() =>
      planRetirement({ ...options, force: true, ignoreDaemon: true, ignoreAuditWindows: true }),
    );
    expect(JSON.stringify(retirement?.foreseen.outcomes ?? [])).not.toMatch(/is not a function|Cannot /);
  });
  await fc.assert(property, runs(60));
});

test(
  'a saved plan is read back as it was written, and after a slip it is refused whole or can be undone',
  PATIENCE,
  async () => {
    const project = new Project({ a: 'one', b: 'two', c: 'three', log: '{}\n' });
    const operations = [
      edit('a', 0, 'one', 'é'),
      chmod('a', 0o600),
      create('new/d', '\0'),
      copy('c', 'e'),
      move('b', 'f'),
      remove('c'),
      append('log', '1\n'),
    ];
    const [file, plan] = [join(project.home, 'plan.json'), await planOf(project, ...operations)];
    writeSavedPlan(file, { project: project.root, plan });
    expect((await readSavedPlan(file, project.root)).plan).toEqual(plan);
    const [saved, before] = [JSON.parse(fs.readFileSync(file, 'utf8')), treeOf(project.root, 'none')];
    const property = fc.asyncProperty(slip, async (one) => {
      fs.writeFileSync(file, JSON.stringify(slipped(saved, one)));
      const done = await applySavedPlan({ root: project.root, env: project.env, file }).catch((error) => {
        if (!error.hint) throw error;
      });
      if (done?.runId) await undoRun(project);
      expect(treeOf(project.root, 'none')).toEqual(before);
      fs.rmSync(project.state, { recursive: true, force: true });
    });
    await fc.assert(property, runs(100));
  },
);
