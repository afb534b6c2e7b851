import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../../src/features/skills/usage/decide.ts';
import { json, Project, skill } from '../../support/project.ts';
import { handWritten, learned, skillsOf, statesOf, Transcript, withSkills, writeHome } from '../../support/skills.ts';

const COUNTS = {
  fresh: [401, 0, 0],
  future: [900, 0, 0],
  edge: [400, 0, 0],
  viewed: [100, 0, 3],
  busy: [0, 50, 0],
  steady: [300, 10, 0],
  'tie-b': [300, 2, 0],
  'tie-a': [100, 4, 9],
  rare: [0, 1, 40],
};

function counted(requests = 500, isSingle = false) {
  const skills = Object.entries(COUNTS).map(([name, [anchor, use, view]]) =>
    learned(name, isSingle ? { anchor, calls: use + view } : { anchor, use, view }),
  );
  return withSkills(...skills, learned('legacy', { calls: 25 }), handWritten('mine'), {
    '.claude/autoharness/requests': String(requests),
    'harness-gc.json': json({ skills: { capacity: 4 } }),
  });
}

const archivedBy = (project, ...args) =>
  project.json('skills', 'archive', ...args).result.archived.map(({ name }) => name);

test("AutoHarness's counters give its states, and a second run archives nothing", () => {
  const project = counted();
  expect(statesOf(project)).toEqual({
    ...{ fresh: 'probation', future: 'probation', edge: 'dormant', viewed: 'spared', busy: 'kept', steady: 'kept' },
    ...{ legacy: 'kept', 'tie-b': 'kept', 'tie-a': 'outcompeted', rare: 'outcompeted', mine: 'unknown' },
  });
  expect(archivedBy(project, '--execute')).toEqual(['edge', 'rare', 'tie-a']);
  expect(archivedBy(project)).toEqual([]);
  expect(project.read('.claude/autoharness/requests')).toBe('500');
});

test.each([
  { env: { AUTOHARNESS_CAPACITY_PROJECT: '5' }, archived: ['edge', 'rare'] },
  { env: { AUTOHARNESS_CAPACITY_PROJECT: '6' }, archived: ['edge'] },
  { env: { AUTOHARNESS_CAPACITY_PROJECT: 'many' }, archived: ['edge', 'rare', 'tie-a'] },
  { env: { AUTOHARNESS_GRADUATION_SUSPENDED: '1' }, archived: ['rare', 'tie-a'] },
  { requests: 501, archived: ['edge', 'fresh', 'rare', 'tie-b'] },
  { isSingle: true, archived: ['edge', 'tie-a', 'tie-b', 'viewed'] },
])('variation %#: $archived', ({ env, requests, isSingle, archived }) => {
  const project = counted(requests, isSingle);
  Object.assign(project.env, env);
  expect(archivedBy(project)).toEqual(archived);
});

test('only the requests that offered a skill count, and every channel is a use', () => {
  const names = ['typed', 'called', 'failed', 'preloaded', 'read', 'script', 'pinned', 'held', 'idle'];
  const project = withSkills(...[...names, 'late', 'bare'].map((name) => learned(name)), handWritten('mine'), {
    'harness-gc.json': json({ skills: { pinned: ['pinned'] } }),
    '.claude/agents/checker.md': '---\nname: checker\ndescription: Checks\nskills: [held]\n---\nCheck.\n',
  });
  const offered = [...names, 'mine'];
  const session = new Transcript(project).requests(89, offered, ['bare']).typed('typed');
  session.tool('Skill', { skill: 'called' }).tool('Skill', { skill: 'failed' }, true);
  session.tool('Read', { file_path: project.path('.claude/skills/read/SKILL.md') });
  session.tool('Bash', { command: 'python3 .claude/skills/script/scripts/run.py' });
  session.say('<command-name>preloaded</command-name>\n<skill-format>true</skill-format>', {
    isMeta: true,
    isSidechain: true,
  });
  session.say('the prompt of a subagent', { isSidechain: true });
  session.requests(1).list(['late'], [], false).requests(59).save();

  const skills = skillsOf(project);
  expect(
    Object.values(skills).map(({ name, state, opportunity, uses, views }) =>
      [name, state, opportunity, uses, views].join(' '),
    ),
  ).toEqual([
    'bare probation 0 0 0',
    'called kept 150 1 0',
    'failed dormant 150 0 0',
    'held kept 150 0 0',
    'idle dormant 150 0 0',
    'late probation 60 0 0',
    'mine dormant 150 0 0',
    'pinned pinned 150 0 0',
    'preloaded kept 150 1 0',
    'read spared 150 0 1',
    'script spared 150 0 1',
    'typed kept 150 1 0',
  ]);
  expect(skills.bare.reason).toContain('over its budget');
  expect(skills.held.reason).toContain('.claude/agents/checker.md:4');
  expect(skills.typed).toMatchObject({ channels: { slash: 1 }, lastUse: '2026-03-04T05:06:07.000Z' });
  expect(archivedBy(project)).toEqual(['failed', 'idle']);
  expect(project.findings('--user', '--only', 'dormant-skill')).toEqual(
    ['failed', 'idle', 'mine'].map((name) => `.claude/skills/${name}/SKILL.md:1 warning dormant-skill ${name}`),
  );
  expect(project.json('check', '--only', 'dormant-skill').checks[0].status).toBe('skipped');
  expect(project.run('skills').stdout).toContain('Observed: Claude Code. Use in other hosts is unknown.');
});

test('unknown is not unused', () => {
  const project = withSkills(learned('idle'), learned('broken'), { '.claude/skills/broken/.sidecar.json': '{"use":' });
  expect(statesOf(project)).toEqual({ idle: 'unknown', broken: 'unknown' });
  new Transcript(project).requests(150).save();
  expect(statesOf(project)).toEqual({ idle: 'unknown', broken: 'unknown' });
  new Transcript(project).requests(150, ['idle', 'broken']).save();
  expect(statesOf(project)).toEqual({ idle: 'dormant', broken: 'unknown' });
});

test('a count that is null is not zero', () => {
  const project = withSkills(learned('odd', { use: null }), { '.claude/autoharness/requests': '500' });
  expect(statesOf(project)).toEqual({ odd: 'unknown' });
});

test('a skill that the model is never offered gets no verdict', () => {
  const project = withSkills(learned('manual'), {
    '.claude/skills/manual/SKILL.md': skill('manual', 'Do it.', 'disable-model-invocation: true\n'),
  });
  new Transcript(project).requests(150, ['manual']).save();
  expect(skillsOf(project).manual).toMatchObject({ state: 'unknown', tokens: 0 });
});

test('a skill in use holds those that it names, and dormant ones do not hold each other', () => {
  const project = withSkills(...['used', 'its-helper', 'idle-a', 'idle-b'].map((name) => learned(name)), {
    '.claude/skills/used/SKILL.md': skill('used', 'Then run its-helper.'),
    '.claude/skills/idle-a/SKILL.md': skill('idle-a', 'See idle-b.'),
    '.claude/skills/idle-b/SKILL.md': skill('idle-b', 'See idle-a.'),
  });
  new Transcript(project).requests(150, ['used', 'its-helper', 'idle-a', 'idle-b']).typed('used').save();
  expect(statesOf(project)).toEqual({ used: 'kept', 'its-helper': 'kept', 'idle-a': 'dormant', 'idle-b': 'dormant' });
});

test('sidecars and transcripts overlap, so the larger count stands', () => {
  const project = withSkills(learned('both', { use: 3, view: 0, anchor: 0 }), {
    '.claude/autoharness/requests': '120',
  });
  new Transcript(project).requests(148, ['both']).typed('both').typed('both').save();
  expect(skillsOf(project).both).toMatchObject({ opportunity: 150, uses: 3 });
});

test("a global skill is judged by all projects and by the user's terms, and a project's by its own sessions", () => {
  const project = withSkills(learned('local'), { 'harness-gc.json': json({ skills: { maturity: 10 } }) });
  writeHome(project, learned('everywhere'));
  new Transcript(project, '/elsewhere').requests(200, ['everywhere', 'local']).save();
  new Transcript(project).requests(5, ['everywhere', 'local']).save();
  expect(project.json('skills').result).toMatchObject({
    requests: 5,
    skills: [
      { name: 'local', layer: 'project', state: 'probation', opportunity: 5 },
      { name: 'everywhere', layer: 'global', state: 'probation', opportunity: 205 },
    ],
  });
  writeHome(project, { '.config/harness-gc.json': json({ skills: { maturity: 200 } }) });
  expect(statesOf(project).everywhere).toBe('dormant');
});

test('promise 7: the decision keeps within capacity, spares the young and the pinned, and is settled after one round', () => {
  const count = (max: number) => fc.integer({ min: 0, max });
  const one = fc.record({ opportunity: count(30), uses: count(4), views: count(2), isPinned: fc.boolean() });
  fc.assert(
    fc.property(fc.array(one, { maxLength: 15 }), fc.integer({ min: 1, max: 5 }), (drawn, capacity) => {
      const terms = { maturity: 10, capacity, isReviewSuspended: false };
      const cases = drawn.map((counts, at) => ({ ...counts, name: `s${at}`, isManaged: true }));
      const states = decide(cases, terms).map(({ state }) => state);
      const loses = (state: string) => ['dormant', 'outcompeted'].includes(state);
      expect(states.filter((state) => state === 'kept').length).toBeLessThanOrEqual(capacity);
      expect(cases.filter((it, at) => loses(states[at]) && (it.isPinned || it.opportunity < 10))).toEqual([]);
      expect(
        decide(
          cases.filter((_, at) => !loses(states[at])),
          terms,
        ).filter(({ state }) => loses(state)),
      ).toEqual([]);
      expect(decide(cases.toReversed(), terms).map(({ state }) => state)).toEqual(states.toReversed());
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('the JSON has the settings of each layer', () => {
  expect(new Project({}).json('skills').result.settings).toEqual({
    project: { maturity: 100, capacity: 50, graduationSuspended: false },
    global: { maturity: 300, capacity: 20, graduationSuspended: false },
  });
});
