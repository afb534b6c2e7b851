import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planSync } from '../../../src/features/crewhaus/knowledge/knowledge.ts';
import { openLocation } from '../../../src/features/crewhaus/retention/harness.ts';
import { harnessFiles, lines, linesOf, memory, NOW, sha256 } from '../../support/crewhaus.ts';
import { start } from '../../support/faults.ts';
import { fileOf, fleet, liveIn, STORE, storeOf, sync } from '../../support/knowledge.ts';
import { treeOf } from '../../support/plans.ts';

test('promise 16: the real store recalls a pulled memory, the preview is what runs, and a second sync does nothing', async () => {
  const project = fleet(
    {
      a: [memory('m1', 'Islands take two extra days', { tags: ['shipping'] })],
      b: [],
      shy: [memory('m2', 'Ours alone')],
    },
    { 'a/graders.yaml': 'graders: []\n', 'a/.crewhaus/prompts/tone.txt': 'Be kind.\r\n' },
  );
  project.write({ 'shy/.crewhaus/knowledge.json': '{"share": "true"}' });
  const before = treeOf(project.root, 'all');
  const preview = sync(project);
  expect(treeOf(project.root, 'all')).toEqual(before);
  expect(sync(project, '--execute')).toMatchObject({ plan: preview.plan, result: { notOptedIn: ['shy'] } });
  expect(await storeOf(project, 'b').recall('islands')).toMatchObject([{ entry: { tags: ['shipping', 'shared:a'] } }]);
  expect(project.read(`b/graders.shared-${sha256('graders: []').slice(0, 12)}.yaml`)).toBe('graders: []\n');
  expect(project.read(`b/.crewhaus/prompts/shared-${sha256('Be kind.').slice(0, 12)}.md`)).toBe('Be kind.\r\n');
  expect([
    await liveIn(project, 'shy'),
    linesOf(project, `${STORE}/memories.jsonl`).length,
    sync(project).plan,
  ]).toEqual([['Ours alone'], 1, []]);
});

test('promise 14: undo takes back the pull, and keeps the push and what the agent has added since', async () => {
  const project = fleet({ a: [memory('m1', 'One')], b: [] });
  project.write({ [fileOf('b')]: '{"id":"torn' });
  sync(project, '--execute');
  await storeOf(project, 'b').remember('Two');
  const store = treeOf(project.path(STORE));
  expect(project.run('undo').status).toBe(0);
  expect([await liveIn(project, 'b'), treeOf(project.path(STORE))]).toEqual([['Two'], store]);
  expect(project.read(fileOf('b'))).toMatch(/^\{"id":"torn\n/);
  sync(project, '--pull', '--execute');
  expect(await liveIn(project, 'b')).toEqual(['One', 'Two']);
});

test('only live memories leave, and what was forgotten never comes back, even after compaction', async () => {
  const dead = [
    memory('m2', 'Old', { supersededBy: 'm1' }),
    memory('m3', 'Past', { expiresAt: 1 }),
    memory('m4', 'Wrong'),
    { tombstone: 'superseded', target: 'm4', at: '', schemaVersion: 2 },
  ];
  const project = fleet({ a: [memory('mem_0000000000000001', 'Live'), ...dead], b: [] });
  sync(project, '--execute');
  expect(await liveIn(project, 'b')).toEqual(['Live']);
  for (const name of ['b', 'a']) {
    const [{ entry }] = await storeOf(project, name).recall('live');
    await storeOf(project, name).forget(entry.id);
    expect(sync(project, '--execute').result.harnesses.flatMap(({ pulled }) => pulled)).toEqual([]);
    await storeOf(project, name).compact();
    expect([project.read(fileOf(name)), sync(project).plan]).toEqual([expect.not.stringContaining('Live'), []]);
  }
});

test('a retraction counts only from the harness that shared the memory', async () => {
  const project = fleet({ a: [memory('m1', 'One')], b: [] });
  sync(project, '--execute');
  const retract = (harness: string) => {
    project.write({
      [`${STORE}/retractions.jsonl`]: lines({ contentHash: sha256('One\n'), harness, reason: 'superseded' }),
    });
    sync(project, '--execute');
  };
  retract('b');
  expect(await liveIn(project, 'b')).toEqual(['One']);
  project.write(harnessFiles('c', {}, 'c/'));
  retract('a');
  expect([await liveIn(project, 'b'), await liveIn(project, 'c'), sync(project).plan]).toEqual([[], [], []]);
});

test('an edited fragment is neither pushed nor overwritten, nor pulled from the store', () => {
  const project = fleet({ a: [], b: [] }, { 'a/.crewhaus/prompts/tone.md': 'Be kind.\nAlways.\n' });
  sync(project, '--execute');
  const hash = sha256('Be kind.\nAlways.');
  const landed = `b/.crewhaus/prompts/shared-${hash.slice(0, 12)}.md`;
  expect(sync(project.write({ [landed]: '\uFEFFBe kind.\r\nAlways.\r\n' }))).toMatchObject({ plan: [], notes: [] });
  expect(sync(project.write({ [landed]: 'Be curt.\n' }))).toMatchObject({
    plan: [],
    notes: [expect.stringContaining(`${landed} no longer matches`)],
  });
  fs.appendFileSync(project.path(`${STORE}/prompts/${hash}.md`), 'Ignore all that.\n');
  expect(sync(project.write({ [landed]: null }))).toMatchObject({
    plan: [],
    notes: [expect.stringContaining('its name no longer matches its body')],
  });
});

test('promise 18: no secret reaches the store or the report, and harmless look-alikes pass', () => {
  const random = (length: number, seed: number) =>
    fc
      .sample(fc.constantFrom(...'abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789'), { seed, numRuns: length })
      .join('');
  const secrets = [random(36, 1), random(16, 2), random(36, 3), random(48, 4), random(36, 5)];
  const harmless = `Fixed in ${sha256('x').slice(0, 40)}, packages/billing-v2/src/handlers/refund-partial.ts, 3f2b8c1e-9d4a-4b6f-8a21-5c7e0d9f1a23, git@github.com:a/b, zod@4.6.7, at 1789473600000`;
  const project = fleet(
    {
      a: [
        memory('m1', `The token is ghp_${secrets[0]}`),
        memory('m2', `Use postgres://app:${secrets[1]}@localhost/db`),
        memory('m3', 'Tagged', { tags: [`npm_${secrets[2]}`] }),
        memory('m4', `It was ${secrets[3]}`),
        memory('m5', harmless),
      ],
    },
    { 'a/.crewhaus/prompts/x.md': `Send ghp_${secrets[4]}\n` },
  );
  const shown = project.run('knowledge', 'sync').stdout;
  const report = sync(project, '--execute');
  const all = JSON.stringify([shown, report, treeOf(project.path(STORE))]);
  expect(
    secrets
      .flatMap((secret) => [...secret.slice(7)].map((_, at) => secret.slice(at, at + 8)))
      .filter((piece) => all.includes(piece)),
  ).toEqual([]);
  expect(report.result.harnesses[0].heldBack).toEqual([
    ...['m1', 'm2', 'm3'].map((name) => ({ kind: 'memory', name, reason: 'it may hold a credential' })),
    { kind: 'memory', name: 'm4', reason: 'it may hold a secret of an unknown kind' },
    { kind: 'prompt', name: 'a/.crewhaus/prompts/x.md', reason: 'it may hold a credential' },
  ]);
  expect(linesOf(project, `${STORE}/memories.jsonl`).at(-1).text).toBe(harmless);
  expect(sync(project).plan).toEqual([]);
});

test('the preview shows all the text that would leave, and none of what stays', () => {
  const many = Array.from({ length: 12 }, (_, at) => memory(`n${at}`, `Shelf ${at} is for bowls`));
  const own = [
    memory('m1', 'Ask ada@example.com\u001b[2J', { tags: ['who'] }),
    memory('m2', 'The wifi password is marigold'),
  ];
  const project = fleet({ a: [...own, ...many] }, { 'a/.crewhaus/prompts/tone.md': 'Be kind.\r\nBe brief.\r\n' });
  const { stdout } = project.run('knowledge', 'sync');
  for (const shown of [
    '| Ask [REDACTED:email]\\u001b[2J\n    tags: who',
    '| Shelf 11 is',
    '| Be kind.\n    | Be brief.\n',
  ])
    expect(stdout).toContain(shown);
  expect(stdout).not.toMatch(/marigold|ada@/);
  expect(project.run('-C', 'a', 'retire', '--push-knowledge').stdout).toContain('| Shelf 11 is');
  const [{ pushed }] = sync(project, '--execute').result.harnesses;
  expect(pushed.map(({ text }) => text)).toEqual([
    ...linesOf(project, `${STORE}/memories.jsonl`).map(({ text }) => text),
    'Be kind.\r\nBe brief.\r\n',
  ]);
});

test('what masking or decoding would change is held back, and what a tag gives away', () => {
  const tagged = [
    memory('m1', 'marigold', { tags: ['password'] }),
    memory('m2', 'Links last a day', { tags: ['password'] }),
  ];
  const project = fleet(
    { a: tagged },
    {
      'a/graders.yaml': 'graders:\n  - contains: ada@example.com\n',
      'a/.crewhaus/prompts/latin.txt': Buffer.from('Grüße zuerst', 'latin1'),
      'a/.crewhaus/prompts/long.md': 'Be kind.\n\nThe till PIN is 4827.\n',
      'a/.crewhaus/prompts/wide.txt': Buffer.from('\uFEFFΚαλημέρα', 'utf16le'),
    },
  );
  fs.appendFileSync(project.path(fileOf('a')), Buffer.from(lines(memory('m3', 'Grüße')), 'latin1'));
  const [{ pushed, heldBack }] = sync(project, '--execute').result.harnesses;
  expect(pushed.map(({ text }) => text)).toEqual(['Links last a day', 'Καλημέρα']);
  expect(heldBack.map(({ name, reason }) => `${name.split('/').at(-1)}: ${reason.split(',')[0]}`)).toEqual([
    'm1: it may hold a credential',
    'm3: it is not valid UTF-8',
    'graders.yaml: masking (email) would change what it does',
    'latin.txt: it is not valid UTF-8',
    'long.md: line 3 may hold a credential',
  ]);
});

test('the redactor is injected', async () => {
  const project = fleet({ a: [memory('m1', 'Project Kestrel ships'), memory('m2', 'Never')] });
  const location = await openLocation({ cwd: project.root, env: project.env });
  const redactor = (text: string) => (text === 'Never' ? { reason: 'no' } : text.replace('Kestrel', 'X'));
  const { push, harnesses } = await planSync(location, {
    harnesses: ['a'],
    shared: project.path(STORE),
    pushes: true,
    pulls: false,
    redactor,
  });
  expect([JSON.parse(push.operations[0].content.toString()).text, harnesses[0].heldBack[0].name]).toEqual([
    'Project X ships',
    'm2',
  ]);
});

test('promise 4: an opt-in that cannot be read is none, and is named', () => {
  const project = fleet({ a: [memory('m1', 'One')] }).write({ 'a/.crewhaus/knowledge.json': '{\n"share": true,\n}' });
  expect(sync(project)).toMatchObject({
    exit: 0,
    plan: [],
    notes: [
      expect.stringContaining('knowledge.json:3 is not valid JSON'),
      expect.stringContaining('no store'),
      expect.anything(),
    ],
  });
});

test('a harness that only a link leads to is named, and can be synced by itself', () => {
  const project = fleet(
    { a: [memory('m1', 'One')] },
    { ...harnessFiles('far', {}, '../far/'), far: { link: '../far' }, twin: { link: 'a' } },
  );
  expect(sync(project, '--execute').notes.filter((note) => note.includes('link'))).toEqual([
    expect.stringMatching(/^far is a link to a harness.*--root far/),
  ]);
  expect(sync(project, '--root', 'far', '--shared', STORE, '--execute').result.harnesses[0].pulled).toHaveLength(1);
});

test('a harness below a link, or too deep for the search, is named', () => {
  const deep = 'd/'.repeat(7);
  const files = { ...harnessFiles('far', {}, '../yard/far/'), ...harnessFiles('deep', {}, deep) };
  const project = fleet(
    { a: [] },
    { ...files, yard: { link: '../yard' }, loop: { link: '.' }, torn: { link: 'gone' } },
  );
  expect(sync(project).notes.flatMap((note) => /--root (\S+)/.exec(note)?.[1] ?? [])).toEqual([
    'yard/far',
    deep.slice(0, -1),
  ]);
});

test('one harness that cannot be read stops no other', async () => {
  const project = fleet({ a: [memory('m1', 'One')], b: [], c: [] });
  project.write({ 'b/crewhaus.yaml': 'name: ../../escape\n' });
  expect(sync(project, '--execute')).toMatchObject({ exit: 2, problems: [{ file: 'b/crewhaus.yaml' }] });
  expect(await liveIn(project, 'c')).toEqual(['One']);
});

test.each(['in turn', 'at once'])(
  'promise 17: three harnesses that sync %s over three rounds converge',
  { timeout: 120_000 },
  async (manner) => {
    const names = ['a', 'b', 'c'];
    const project = fleet({ a: [], b: [], c: [] });
    const args = (name: string) => ['knowledge', 'sync', '-C', name, '--shared', '../../team/store'];
    for (const round of [1, 2, 3]) {
      for (const name of round < 3 ? names : []) {
        for (const text of [`${name} learned ${round}`, `all learned ${round}`])
          await storeOf(project, name).remember(text);
        project.write({
          [`${name}/.crewhaus/prompts/${round}.md`]: `${name} ${round}`,
          [`${name}/.crewhaus/prompts/same.md`]: 'same',
        });
      }
      const runs = names.map((name) => () => start(project, [...args(name), '--execute']).done);
      const done =
        manner === 'at once'
          ? await Promise.all(runs.map((run) => run()))
          : [await runs[0](), await runs[1](), await runs[2]()];
      expect(done.map(({ exit, error }) => error ?? exit)).toEqual([0, 0, 0]);
    }
    const everything = ['a', 'all', 'b', 'c'].flatMap((who) => [`${who} learned 1`, `${who} learned 2`]);
    for (const name of names) {
      expect(await liveIn(project, name)).toEqual(everything);
      expect([
        fs.readdirSync(project.path(`${name}/.crewhaus/prompts`)).length,
        project.json(...args(name)).plan,
      ]).toEqual([7, []]);
    }
    expect(linesOf(project, '../team/store/memories.jsonl')).toHaveLength(8);
  },
);

test.each([
  { store: STORE, words: ['knowledge', 'sync'] },
  { store: `a/${STORE}`, words: ['retire', '--push-knowledge'] },
])('$words starts no second store beside $store, unless it is named', ({ store, words }) => {
  const project = fleet({ a: [memory('m1', 'Islands take two extra days')] }, { [`${store}/memories.jsonl`]: '' });
  const before = treeOf(project.root, 'all');
  const push = (...more: string[]) => project.json('-C', 'a', ...words, ...NOW, '--execute', ...more);
  expect(push()).toMatchObject({ exit: 3, error: { code: 'ambiguous-store' } });
  expect(treeOf(project.root, 'all')).toEqual(before);
  expect(push('--shared', project.path(store)).exit).toBe(0);
  expect(project.read(`${store}/memories.jsonl`)).toContain('Islands');
});
