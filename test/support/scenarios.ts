// Every command that writes, with a project in which it has work to do. The tests in `core/apply/commands` put each row
// through each promise that concerns it.

import fs from 'node:fs';
import { verify } from '@crewhaus/audit-log';
import { createMemoryStore } from '@crewhaus/memory-store';
import { expect } from 'vitest';
import {
  addSession,
  chainFiles,
  DAY,
  harness,
  harnessFiles,
  idOf,
  lines,
  linesOf,
  memory,
  setAge,
} from './crewhaus.ts';
import { STALE, staleProject } from './plans.ts';
import { type Files, json, Project, repository, skill } from './project.ts';
import { entry, log, promoted } from './reflections.ts';
import { answerFor, GUIDE, LEDGER, reviewed, saved, shop, WITNESSES } from './review.ts';
import { FIXING, FRESHNESS, rule, withMovedFile } from './rules.ts';
import { handWritten, learned, Transcript, withSkills } from './skills.ts';
import * as twining from './store.ts';
import { guide, STORAGE, trimmable } from './trim.ts';

export const NOW = ['--now', '2026-09-15T12:00:00.000Z'];
/** Stands in each `target`, and is all that a fixture's `note` holds unless a test plants something there. */
export const MARK = 'landmark';

export interface Scenario {
  /** The words that name the command. */
  command: string;
  /** Tells it from another row with the same words. */
  variant?: string;
  /** What follows them. `{note}` stands for the note. */
  args?: string[];
  /** It previews unless it is given `--execute`, and with `saves` it has `--save-plan`. */
  collects?: 'previews' | 'saves';
  make(note: string): Project;
  /** A file that it edits, moves, removes or creates. */
  target: string;
  /** Paths from the sandbox that outlive an undo and a failure. */
  evidence?: RegExp;
  /** Policies, manifests and indexes without which it must not act. */
  relies?: string[];
  /** What keeps the target. */
  pin?: Files;
  /** Arguments that are each a slip. */
  slips?: string[][];
  /** Whether it deletes, so that a `--now` in the future must stop it. */
  deletes?: boolean;
  /** A log that it changes while another program may append to it, and the lines that this program adds. */
  log?: { path: string; line(word: string): string };
  /** Asserts that the format's owner can read its data. */
  isReadable?(project: Project): unknown;
  /** What a second run does, if it is not nothing. */
  repeats?: string;
  /** For a second run, where the first uses up a name. */
  again?: string[];
}

const POLICY = { 'harness-gc.json': json({ version: 1, ignore: ['vendor/'] }) };
const ignoring = (file: string) => ({ 'harness-gc.json': json({ version: 1, ignore: [file] }) });
const relies = ['harness-gc.json'];
const BASELINE = '.harness-gc/baseline.json';

function after(project: Project, ...args: string[]) {
  expect(project.json(...args, ...NOW)).toMatchObject({ exit: 0 });
  return project;
}

const stale = (note: string) => staleProject({ ...POLICY, 'CLAUDE.md': `${STALE}A ${note} here.\n` });
const ruled = (note: string) => withMovedFile([rule('Ours', { 'What it checks': `A ${note} here` })], POLICY);
const hasRules = (project: Project) => expect(project.findings('--only', 'invalid-rule').join()).not.toContain('error');
const parses =
  (...files: string[]) =>
  (project: Project) => {
    for (const file of files.filter((it) => fs.existsSync(project.path(it))))
      expect(JSON.parse(project.read(file))).toBeTypeOf('object');
  };

const INSTRUCTIONS: Scenario[] = [
  {
    command: 'fix',
    collects: 'saves',
    slips: [
      ['--finding', ''],
      ['--only', ''],
    ],
    make: stale,
    target: 'CLAUDE.md',
    relies,
    pin: ignoring('CLAUDE.md'),
  },
  {
    command: 'baseline',
    args: ['--add'],
    slips: [['--only', '']],
    make(note) {
      const mended = `AGENTS.md | stale-path | ${MARK} | 000000-000000`;
      return stale(note).write({ [BASELINE]: json({ version: 1, accepted: [mended, '(end)'] }) });
    },
    target: BASELINE,
    relies: [...relies, BASELINE],
    isReadable: parses(BASELINE),
  },
  {
    command: 'ignore',
    args: ['CLAUDE.md:1', '--reason', 'On purpose'],
    slips: [['--reason', ' '], ['0123456789abcdef']],
    make: (note) => stale(note).write({ 'harness-gc.json': json({ version: 1, ignore: [`${MARK}/`] }) }),
    target: 'harness-gc.json',
    relies,
    isReadable: parses('harness-gc.json'),
  },
  {
    command: 'review',
    args: ['--answer', '../answer.json'],
    collects: 'saves',
    slips: [['--budget', '']],
    make(note) {
      const first = `## First\n\nA ${MARK} here.\n\n`;
      const project = reviewed(shop({ ...POLICY, 'CLAUDE.md': first }), [{ ...WITNESSES[0], quote: MARK }]);
      project.commit('Say more', { 'CLAUDE.md': `${first}${GUIDE}A ${note} here.\n` });
      saved(project, answerFor(project, WITNESSES));
      return project;
    },
    target: LEDGER,
    relies,
  },
  {
    command: 'trim',
    collects: 'saves',
    slips: [['--section', ''], ['--to', ''], ['--whole']],
    make: (note) => trimmable({ ...POLICY, 'CLAUDE.md': guide(`${STORAGE}\n- A ${note} here.`) }),
    target: 'CLAUDE.md',
    relies,
    pin: ignoring('CLAUDE.md'),
  },
  {
    command: 'apply',
    args: ['../home/saved.json'],
    make: (note) => after(stale(note), 'fix', '--save-plan', '../home/saved.json'),
    target: 'CLAUDE.md',
    relies: [...relies, '../home/saved.json'],
    pin: ignoring('CLAUDE.md'),
  },
  { command: 'undo', make: (note) => after(stale(note), 'fix', '--execute'), target: 'CLAUDE.md' },
  { command: 'init', make: ruled, target: 'HARNESS.md', relies, isReadable: hasRules },
  {
    command: 'init',
    args: ['--action', 'acme/harness-gc@v1'],
    make: stale,
    target: '.github/workflows/harness-gc.yml',
    relies,
  },
  {
    command: 'init',
    args: ['--hooks', 'claude', '--unattended', 'skills'],
    make: (note) => stale(note).write({ '.claude/settings.local.json': json({ model: `A ${note} here` }) }),
    target: '.claude/settings.local.json',
    relies: [...relies, '.claude/settings.local.json'],
    isReadable: parses('.claude/settings.local.json', '../home/.config/harness-gc.json'),
  },
  {
    command: 'rules add',
    args: ['Stale runbooks', '--what', 'A {note} in them'],
    make: ruled,
    target: 'HARNESS.md',
    relies,
    slips: [['--what', '']],
    isReadable: hasRules,
  },
  {
    command: 'run',
    slips: [[''], ['--finding', '']],
    collects: 'saves',
    make: (note) =>
      withMovedFile([rule(FRESHNESS, FIXING)], { ...POLICY, 'CLAUDE.md': `Read \`src/old.ts\`, a ${note} here.\n` }),
    target: 'CLAUDE.md',
    relies,
    pin: ignoring('CLAUDE.md'),
    isReadable: (project) => expect(project.git('fsck', '--no-dangling')).toBe(''),
  },
];

const LOG = 'REFLECTION_LOG.md';
const reflecting = (note: string) =>
  repository({
    ...POLICY,
    'AGENTS.md': `## GOTCHAS\n\n- A ${MARK} here\n`,
    [LOG]: log(
      entry('2026-01-01', `The cache evicts a ${note} without a TTL`, { Proposal: 'Set a TTL on every key' }),
      promoted('2026-01-02', 'no promotion (fixed at the source)'),
      ...Array(2).fill(entry('2026-09-01', 'The cache evicts keys that have no TTL')),
    ),
  });
const REFLECTIONS: Scenario[] = [
  { command: 'reflections add', args: ['--task', 'Move', '--surprise', 'A {note} moved'], repeats: 'adds an entry' },
  { command: 'reflections promote', args: ['2026-01-01'], target: 'AGENTS.md' },
  { command: 'reflections archive', collects: 'saves' as const, deletes: true, pin: ignoring(LOG) },
  {
    command: 'reflections consolidate',
    slips: [['--finding', '']],
    collects: 'saves' as const,
    deletes: true,
    pin: ignoring(LOG),
  },
].map((own) => ({
  make: reflecting,
  target: LOG,
  relies,
  log: { path: LOG, line: (word) => `\n---\n\n${entry('2026-09-14', word)}\n` },
  isReadable(project) {
    const { result, problems = [] } = project.json('reflections', 'read', '--include-archived', ...NOW);
    expect([problems, result.entries.map(({ date }) => date)]).toEqual([
      [],
      expect.arrayContaining(['2026-01-01', '2026-01-02', '2026-09-01']),
    ]);
  },
  ...own,
}));

const { BOARD, INDEX, METRICS, ENTITIES, RELATIONS, post, decision, entity } = twining;
const records = (note: string) => ({
  posts: [post('a', { summary: `A ${note} here` }), post('b', { summary: `A ${note} here` }), post('c')],
  decisions: [
    decision('live', { summary: `A ${note} here` }),
    decision('shelved', { summary: `A ${note} here`, status: 'archived', archived_from: 'active' }),
  ],
  entities: [entity('alone'), entity('used', MARK)],
  relations: [twining.relation('r', 'used', 'used')],
});
const STORE: Scenario[] = [
  {
    command: 'store housekeeping',
    collects: 'saves' as const,
    target: ENTITIES,
    deletes: true,
    pin: { [RELATIONS]: json([twining.relation('r', 'alone', 'used')]) },
    slips: ['-1', '', 'x'].map((days) => ['--metrics-retention-days', days]),
  },
  {
    command: 'store archive-stale',
    args: ['live', 'c'],
    collects: 'saves' as const,
    deletes: true,
    relies: [...relies, INDEX],
  },
  { command: 'store unarchive', args: ['shelved'], target: '.twining/decisions/shelved.json' },
  { command: 'store amend', args: ['live', '--add-affected-files', 'a.ts'] },
].map((own) => ({
  make: (note) => twining.store(records(note), { ...POLICY, [METRICS]: lines({ timestamp: '2020-01-01' }) }),
  target: '.twining/decisions/live.json',
  relies,
  log: { path: BOARD, line: (word) => lines(post(word, { summary: word.toUpperCase() })) },
  isReadable(project) {
    for (const { id, status } of twining.jsonIn(project, INDEX))
      expect(twining.jsonIn(project, `.twining/decisions/${id}.json`).status).toBe(status);
    const ids = twining.jsonIn(project, ENTITIES).map(({ id }) => id);
    for (const { source, target } of twining.jsonIn(project, RELATIONS))
      expect(ids).toEqual(expect.arrayContaining([source, target]));
    const kept = [BOARD, '.twining/archive/2026-09-15-blackboard.jsonl'].flatMap((it) => twining.idsIn(project, it));
    expect(kept.filter((id) => id.length === 1).sort()).toEqual(['a', 'b', 'c']);
  },
  ...own,
}));
const SQLITE: Scenario = {
  command: 'store archive-stale',
  variant: 'on sqlite',
  args: ['live', 'b'],
  collects: 'saves',
  make: (note) => repository(twining.sqliteBackend(records(note))),
  target: '.twining/records/posts/2026-06/b.json',
  deletes: true,
};

const SETTINGS = '.claude/settings.local.json';
function tried(note: string) {
  const project = withSkills(learned('idle'), handWritten('mine'), handWritten('quiet'), {
    '.claude/skills/idle/SKILL.md': skill('idle', `A ${note} here.`).replace('About idle', `About a ${note} here`),
    '.claude/skills-archive/old/SKILL.md': skill('old', `A ${note} here.`),
    [SETTINGS]: json({ model: `A ${note} here`, skillOverrides: { quiet: 'user-invocable-only' } }),
    'harness-gc.json': json({ version: 1, ignore: [MARK], skills: { pinned: ['quiet'] } }),
  });
  new Transcript(project).requests(150, ['idle', 'mine']).save();
  return project;
}
const SKILLS: Scenario[] = [
  {
    command: 'skills archive',
    slips: [['']],
    collects: 'saves' as const,
    target: '.claude/skills/idle/SKILL.md',
    relies: [...relies, '.claude/skills/idle/.sidecar.json'],
    pin: { 'harness-gc.json': json({ version: 1, skills: { pinned: ['idle'] } }) },
  },
  { command: 'skills restore', args: ['old'], target: '.claude/skills-archive/old/SKILL.md' },
  { command: 'skills mute', args: ['mine'], target: SETTINGS, relies: [...relies, SETTINGS] },
  { command: 'skills unmute', args: ['quiet'], target: SETTINGS, relies: [...relies, SETTINGS] },
  { command: 'skills adopt', args: ['mine'] },
  { command: 'skills pin', args: ['mine'] },
  { command: 'skills unpin', args: ['quiet'] },
].map((own) => ({
  make: tried,
  target: 'harness-gc.json',
  relies,
  isReadable: parses(SETTINGS, 'harness-gc.json'),
  ...own,
}));

const SESSION = `.crewhaus/sessions/${idOf('1')}.jsonl`;
const RETENTION = '.crewhaus/retention.json';
const MANIFEST = '.crewhaus/specs/shop/manifest.json';
const AUDIT = /^project\/\.crewhaus\/audit\//;
const memoriesOf = (name: string) => `${name}/.crewhaus/memories/${name}.jsonl`;

function aged(note: string) {
  const project = harness({
    ...chainFiles(),
    [RETENTION]: json({ sessions: { maxAgeDays: 30 } }),
    [MANIFEST]: json({ versions: ['v1'], pins: {} }),
    '.crewhaus/specs/shop/v1.yaml': 'name: shop\n',
    '.crewhaus/memories/shop.jsonl': lines(memory('m1', `A ${note} here`)),
  });
  return addSession(addSession(project, '1', 90 * DAY, json(`A ${note} here`)), '2', DAY);
}

async function hasWholeChain(project: Project) {
  expect(await verify(project.path('.crewhaus/audit'))).toMatchObject({ ok: true });
}

/** The chain names a deletion once, and only if it happened. */
async function hasTrueChain(project: Project) {
  await hasWholeChain(project);
  const days = fs.readdirSync(project.path('.crewhaus/audit')).filter((name) => name.endsWith('.jsonl'));
  const payloads = days.flatMap((day) => linesOf(project, `.crewhaus/audit/${day}`)).map(({ payload }) => payload);
  const count = (key: string) => payloads.flatMap((payload) => payload[key] ?? []).length;
  expect(count('deletedSessionIds') - count('restoredSessionIds')).toBe(Number(!fs.existsSync(project.path(SESSION))));
}

const sweeping = {
  collects: 'saves' as const,
  make: aged,
  target: SESSION,
  evidence: AUDIT,
  relies: [RETENTION, '.crewhaus/audit/_chain-tail.json'],
  pin: { [RETENTION]: json({ pins: [idOf('1')] }) },
  deletes: true,
  isReadable: hasTrueChain,
};
const RETIRE = ['--archive', '../old', '--push-knowledge'];

const CREWHAUS: Scenario[] = [
  {
    command: 'retention sweep',
    ...sweeping,
    slips: [['--dir', ''], ...['0', '-1', ''].map((days) => ['--user', '--max-age-days', days])],
  },
  {
    command: 'retention purge',
    args: ['--user', '--max-age-days', '30', '--before', '2026-09-01'],
    ...sweeping,
    make(note) {
      // Here the day has a record already, and a transcript in the home folder goes too.
      const project = after(aged(note), 'retention', 'purge', '--before', '2020-01-01', '--execute');
      setAge(new Transcript(project).requests(1).save().file, 90 * DAY);
      return project;
    },
    slips: [['--before', '']],
  },
  {
    command: 'undo',
    variant: 'of a sweep',
    make: (note) => after(aged(note), 'retention', 'sweep', '--execute'),
    target: SESSION,
    evidence: AUDIT,
    isReadable(project) {
      // It pays what an interrupted undo still owes, and deletes nothing.
      after(project, 'retention', 'purge', '--before', '2020-01-01', '--execute');
      return hasTrueChain(project);
    },
  },
  {
    command: 'retention export',
    args: ['../out'],
    make: aged,
    target: '../out/manifest.json',
    evidence: AUDIT,
    slips: [['--since', '']],
    isReadable: hasWholeChain,
  },
  {
    command: 'knowledge sync',
    slips: [
      ['--shared', ''],
      ['--root', ''],
    ],
    collects: 'previews',
    make: (note) =>
      new Project({
        ...harnessFiles('a', { '.crewhaus/prompts/tone.md': `Mind the ${note} here.\n` }, 'a/'),
        ...harnessFiles('b', {}, 'b/'),
        [memoriesOf('a')]: lines(memory('m1', `A ${note} here`)),
        [memoriesOf('b')]: lines(memory('m2', `Another ${MARK}`)),
      }),
    target: memoriesOf('b'),
    evidence: /^project\/\.crewhaus-shared\b|\/knowledge-own\.jsonl$/,
    pin: { 'b/.crewhaus/knowledge.json': json({ share: false }) },
    log: { path: memoriesOf('b'), line: (word) => lines(memory('late', word)) },
    async isReadable(project) {
      const store = createMemoryStore({ specName: 'b', rootDir: project.path('b/.crewhaus/memories') });
      const texts = (await store.list()).map(({ entry }) => entry.text);
      expect(texts).toEqual([...new Set([`Another ${MARK}`, ...texts])]);
    },
  },
  {
    command: 'retire',
    args: RETIRE,
    slips: ['--archive', '--shared', '--root-dir', '--restore'].map((flag) => [flag, '']),
    again: ['--archive', '../old-2'],
    collects: 'previews',
    make: aged,
    target: SESSION,
    evidence: /^(?:old|\.crewhaus-shared)\b/,
    relies: [RETENTION, MANIFEST, 'crewhaus.yaml'],
    pin: { [MANIFEST]: json({ versions: ['v1'], pins: { prod: 'v1' } }) },
    deletes: true,
    /** The state is live, or else an archive brings it back. */
    async isReadable(project) {
      if (fs.existsSync(project.path(SESSION))) return hasWholeChain(project);
      // Of two runs at once either may get through, and the other leaves an archive without a seal.
      const sealed = ['../old', '../old-2'].filter((it) =>
        fs.existsSync(project.path(`${it}/harness-gc-archive.json`)),
      );
      expect(sealed).not.toEqual([]);
      for (const archive of sealed) {
        const elsewhere = after(new Project(), 'retire', '--restore', project.path(archive), '--execute');
        expect(elsewhere.read(SESSION)).toContain(MARK);
        await hasWholeChain(elsewhere);
      }
    },
  },
  {
    command: 'retire',
    args: ['--restore', '../old'],
    collects: 'previews',
    make: (note) => after(aged(note), 'retire', ...RETIRE, '--execute'),
    target: SESSION,
    relies: ['../old/harness-gc-archive.json'],
    isReadable: hasWholeChain,
  },
];

export const SCENARIOS = [...INSTRUCTIONS, ...REFLECTIONS, ...STORE, SQLITE, ...SKILLS, ...CREWHAUS].map((one) => ({
  ...one,
  name: [one.command, one.variant ?? one.args?.[0] ?? []].flat().join(' '),
}));

/** The commands that change no file of the user's, each with a project that gives it something to read. */
export const READERS: Record<string, Scenario['make']> = {
  check: stale,
  log: (note) => after(stale(note), 'fix', '--execute'),
  erase: (note) => after(stale(note), 'fix', '--execute'),
  explain: stale,
  review: stale,
  'fleet check .': stale,
  rules: ruled,
  trust: ruled,
  'reflections read': reflecting,
  'reflections review': reflecting,
  skills: tried,
  'skills index': tried,
  'skills export': tried,
  'retention verify': aged,
};

/** They have no plan of their own, and do the work of the commands above. */
export const DOORS = ['mcp', 'lsp', 'hook', 'fleet worker'];
