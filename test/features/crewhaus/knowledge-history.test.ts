// What a sync makes of time: harnesses that move, and knowledge that expires, is forgotten, deleted or erased.

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { DAY, harnessFiles, INSTANT, lines, linesOf, memory, sha256 } from '../../support/crewhaus.ts';
import { fileOf, fleet, liveIn, STORE, storeOf, sync } from '../../support/knowledge.ts';

const MEMORIES = `${STORE}/memories.jsonl`;
const RETRACTIONS = `${STORE}/retractions.jsonl`;
const hashOf = (text: string, tags: string[] = []) => sha256(`${text}\n${tags.toSorted().join(',')}`);
/** As CrewHaus writes it, and as the first release did. */
const unsigned = (text: string, harness: string, tags: string[] = []) => ({
  ...{ contentHash: hashOf(text, tags), text, tags },
  provenance: { harness, pushedAt: INSTANT },
});
const add = (project, file: string, ...values: object[]) => fs.appendFileSync(project.path(file), lines(...values));
const forgetting = (target: string) => ({ tombstone: 'superseded', target, at: INSTANT });
const promptsIn = (project, folder: string) =>
  fs
    .readdirSync(project.path(`${folder}/.crewhaus/prompts`))
    .map((it) => project.read(`${folder}/.crewhaus/prompts/${it}`));

test('two folders of one name share, each by itself too', async () => {
  const project = fleet({ 'north/kiln': [memory('m1', 'Fire slowly')], 'south/kiln': [memory('m2', 'Cool slowly')] });
  for (const folder of ['north', 'south', 'north']) sync(project, '--root', folder, '--shared', STORE, '--execute');
  for (const folder of ['north/kiln', 'south/kiln'])
    expect(await liveIn(project, folder)).toEqual(['Cool slowly', 'Fire slowly']);
});

test('a renamed harness does not pull its past, and can still take a memory back', async () => {
  const project = fleet({ a: [memory('m1', 'One')], b: [] }, { 'a/.crewhaus/prompts/tone.md': 'Whisper.' });
  sync(project, '--execute');
  add(project.write({ 'a/.crewhaus/prompts/tone.md': 'Speak up.' }), fileOf('a'), forgetting('m1'));
  fs.renameSync(project.path('a'), project.path('z'));
  sync(project, '--execute');
  expect([promptsIn(project, 'z'), await liveIn(project, 'b'), sync(project).plan]).toEqual([['Speak up.'], [], []]);
  expect(linesOf(project, RETRACTIONS)).toEqual([
    { contentHash: hashOf('One'), harness: 'a', at: INSTANT, reason: 'superseded' },
  ]);
});

test('a copied harness shares with its original, has the same past, and takes back nothing of the original', async () => {
  const project = fleet({ m: [memory('m1', 'One')], b: [] }, { 'm/.crewhaus/prompts/tone.md': 'Whisper.' });
  sync(project, '--execute');
  fs.cpSync(project.path('m'), project.path('copy'), { recursive: true });
  add(project, 'copy/.crewhaus/memories/m.jsonl', forgetting('m1'), memory('m2', 'Two'));
  project.write({ 'copy/.crewhaus/prompts/tone.md': 'Speak up.' });
  sync(project, '--root', 'copy', '--shared', STORE, '--execute');
  sync(project, '--execute');
  expect([await liveIn(project, 'm'), await liveIn(project, 'b'), await liveIn(project, 'copy', 'm')]).toEqual([
    ['One', 'Two'],
    ['One', 'Two'],
    ['Two'],
  ]);
  expect([promptsIn(project, 'copy'), sync(project).plan]).toEqual([['Speak up.'], []]);
});

test('a store and pulled records without ids keep their meaning, through a later rename too', async () => {
  const [hash, tone] = [hashOf('One'), sha256('Whisper.')];
  const landed = `b/.crewhaus/prompts/shared-${tone.slice(0, 12)}.md`;
  const origin = { kind: 'sync', harness: 'a', contentHash: hash };
  const project = fleet(
    {
      a: [memory('m1', 'One')],
      b: [memory(`mem_${hash.slice(0, 16)}`, 'One', { tags: ['shared:a'], provenance: { origin } })],
    },
    {
      [MEMORIES]: lines(unsigned('One', 'a'), unsigned('Forgotten by both', 'a')),
      [`${STORE}/prompts/${tone}.md`]: `#! crewhaus-knowledge {"harness":"a","pushedAt":"${INSTANT}"}\nWhisper.`,
      'b/.crewhaus/knowledge-pulled.jsonl': lines(
        ...[hash, hashOf('Forgotten by both')].map((contentHash) => ({ version: 1, contentHash })),
      ),
      [landed]: 'Whisper.',
    },
  );
  const { result, notes } = sync(project, '--execute');
  expect(result.harnesses.flatMap(({ pushed, pulled }) => [...pushed, ...pulled])).toEqual([]);
  expect(notes[0]).toContain('2 items signed only with the name a');
  add(project.write({ [landed]: null }), fileOf('a'), forgetting('m1'));
  fs.renameSync(project.path('a'), project.path('z'));
  expect(sync(project, '--execute').result.harnesses).toMatchObject([
    { folder: 'b', pulled: [], retracted: [{ contentHash: hash }] },
    { folder: 'z', pulled: [], withdrawn: [{ name: 'm1' }] },
  ]);
});

test('a memory that another program had shared with a mask is retracted too, once it is forgotten', () => {
  const masked = ['The kiln takes *** as its password', 'The till takes [REDACTED:named-value] as its PIN'];
  const own = [memory('m1', 'The kiln takes marigold as its password'), memory('m2', 'The till takes 4827 as its PIN')];
  const project = fleet(
    { a: [...own, forgetting('m1')] },
    { [MEMORIES]: lines(...masked.map((it) => unsigned(it, 'a'))) },
  );
  expect(sync(project).result.harnesses[0].withdrawn).toMatchObject([{ name: 'm1', contentHash: hashOf(masked[0]) }]);
});

test('a copy expires with its original, and only the real clock retracts it', () => {
  const [soon, far] = [Date.parse(INSTANT) + DAY, Date.now() + 100 * DAY];
  const project = fleet({
    a: [memory('m1', 'Closed today', { expiresAt: soon }), memory('m2', 'Sale', { expiresAt: far })],
    b: [],
  });
  sync(project, '--execute');
  expect(linesOf(project, fileOf('b')).map(({ expiresAt }) => expiresAt)).toEqual([soon, far]);
  add(project, MEMORIES, unsigned('Closed today', 'b', ['shared:a']));
  project.write({ ...harnessFiles('c', {}, 'c/'), [fileOf('a')]: '' });
  const at = (time: number, ...args: string[]) =>
    project.json('knowledge', 'sync', '--now', new Date(time).toISOString(), ...args).result.harnesses;
  expect(at(far)[0].withdrawn).toEqual([]);
  expect(at(soon, '--pull')[2].pulled).toMatchObject([{ contentHash: hashOf('Sale') }]);
  expect(at(soon, '--execute')[0].withdrawn).toMatchObject([
    { contentHash: hashOf('Closed today'), reason: 'expired' },
  ]);
});

test("CrewHaus's echoes of a memory are that memory: pulled once, and gone when its author forgets it", async () => {
  const echoes = [['shared:a'], ['shared:a', 'shared:b']].map((tags, at) =>
    unsigned('One', 'bc'.charAt(at), ['kiln', ...tags]),
  );
  const project = fleet({
    a: [memory('m1', 'One', { tags: ['kiln'] })],
    c: [memory('mem_shared_1', 'One', { tags: ['kiln', 'shared:a', 'shared:b'] })],
    d: [],
  });
  project.write({ [MEMORIES]: lines(...echoes) });
  const live = () => Promise.all(['a', 'c', 'd'].map((name) => liveIn(project, name)));
  sync(project, '--execute');
  expect(await live()).toEqual([['One'], ['One'], ['One']]);
  add(project, fileOf('a'), forgetting('m1'));
  sync(project, '--execute');
  await storeOf(project, 'a').compact();
  project.write(harnessFiles('e', {}, 'e/'));
  expect([await live(), sync(project).plan]).toEqual([[[], [], []], []]);
});

test('a pulled file that is deleted stays away, unless its pull was undone', () => {
  const project = fleet({ a: [], b: [] }, { 'a/.crewhaus/prompts/tone.md': 'Whisper.', 'a/graders.yaml': 'Whisper.' });
  const pulled = () => sync(project, '--execute').result.harnesses[1].pulled.map(({ name }) => name);
  const first = pulled();
  project.run('undo');
  expect([first.length, pulled()]).toEqual([2, first]);
  project.write(Object.fromEntries(first.map((file) => [file, null])));
  expect(sync(project).plan).toEqual([]);
});

test('an erased memory leaves each harness that pulled it, and nobody pushes it back', async () => {
  const project = fleet({ a: [memory('m1', 'Ada likes jade'), memory('m2', 'Two')], b: [] });
  sync(project, '--execute');
  const erasure = (text: string, harness: string) => ({
    contentHash: hashOf(text),
    harness,
    at: INSTANT,
    reason: 'erased',
  });
  const kept = lines(linesOf(project, MEMORIES)[1]);
  project.write({
    [MEMORIES]: kept,
    [RETRACTIONS]: `${lines(erasure('Ada likes jade', 'a'), erasure('Two', 'b'))}{"contentHash":"${hashOf('Torn')}","harn`,
    ...harnessFiles(
      'c',
      { '.crewhaus/memories/c.jsonl': lines(memory('m3', 'Ada likes jade'), memory('m4', 'Torn')) },
      'c/',
    ),
  });
  const { result, notes } = sync(project, '--execute');
  expect([await liveIn(project, 'b'), project.read(MEMORIES), sync(project).plan]).toEqual([['Two'], kept, []]);
  expect(result.harnesses[2].heldBack.map(({ reason }) => reason)).toEqual(
    Array(2).fill('it was erased from the store'),
  );
  expect(notes).toContainEqual(expect.stringContaining('retractions.jsonl:3'));
});
