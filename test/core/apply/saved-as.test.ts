// However a store's file was saved, the result is that of a clean one, or the file and line are named.

import { expect, test } from 'vitest';
import { harness, lines, memory, NOW } from '../../support/crewhaus.ts';
import { Project } from '../../support/project.ts';
import {
  BOARD,
  decision,
  entity,
  filesBackend,
  INDEX,
  METRICS,
  post,
  RELATIONS,
  relation,
  tidy,
} from '../../support/store.ts';

const CONFIG = '.twining/config.yml';
const MEMORIES = '.crewhaus/memories/shop.jsonl';
const SAVED_AS = {
  CRLF: (text: string) => text.replaceAll('\n', '\r\n'),
  'blank lines': (text: string) => `\n${text.replaceAll('\n', '\n \n')}\n`,
  BOM: (text: string) => `\ufeff${text}`,
  'UTF-16': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};

const STORE = {
  ...filesBackend({
    posts: [post('a'), post('b'), post('c', { summary: 'Café' })],
    decisions: [decision('d', { status: 'provisional' })],
    entities: [entity('x'), entity('y')],
    relations: [relation('r', 'x', 'x')],
  }),
  [CONFIG]: 'storage:\n  backend: files\narchive:\n  retain_recent: 1\n',
  [METRICS]: lines({ timestamp: '2020-01-01T00:00:00.000Z' }),
};
const tidied = (project: Project) => tidy(project, '--archive', '--promote-provisionals');

test.each([
  [CONFIG, []],
  [BOARD, ['UTF-16']],
  [METRICS, ['UTF-16']],
  [INDEX, ['BOM', 'UTF-16']],
  [RELATIONS, ['BOM', 'UTF-16']],
  ['.twining/decisions/d.json', ['BOM', 'UTF-16']],
])('%s is read however it was saved, but for %j, which Twining cannot read either', (file, refused: string[]) => {
  const project = new Project(STORE);
  const clean = tidied(project);
  for (const [how, save] of Object.entries(SAVED_AS)) {
    const result = tidied(project.write({ [file]: save(String(STORE[file])) }));
    if (refused.includes(how)) expect(JSON.stringify(result), how).toMatch(new RegExp(`${file}:1 .*Save it as UTF-8`));
    else expect(result, how).toEqual(clean);
  }
});

test('a setting in capitals and a time in another spelling are named with their lines', () => {
  expect(tidied(new Project({ ...STORE, [CONFIG]: '\nstorage:\n  backend: Files\n' })).error).toMatchObject({
    message: `${CONFIG}:3 has the unknown storage.backend "Files".`,
    hint: 'It must be auto, files or sqlite.',
  });
  const { problems } = tidied(
    new Project({ ...STORE, [BOARD]: lines(post('a'), post('b', { timestamp: '06/25/2026' })) }),
  );
  expect(problems).toMatchObject([{ message: expect.stringMatching(/blackboard.jsonl:2 .* not in ISO form/) }]);
});

const LOG = lines(memory('m1', 'Café'), memory('m2', 'Forgotten'), { tombstone: 'superseded', target: 'm2' });
function synced(text: string | Buffer) {
  const { result, notes, problems } = harness({ [MEMORIES]: text }).json('knowledge', 'sync', ...NOW);
  const named = [...notes, ...problems.map(({ message }) => message)].filter((note) => note.includes(MEMORIES));
  return { pushed: result.harnesses.flatMap(({ pushed }) => pushed.map(({ name }) => name)), named };
}

test.each([
  ['CRLF', SAVED_AS.CRLF(LOG), ['m1'], []],
  ['blank lines', SAVED_AS['blank lines'](LOG), ['m1'], []],
  ['a BOM', SAVED_AS.BOM(LOG), ['m1'], []],
  ['another date', LOG.replace('2026-01-01T00:00:00.000Z', '1 Jan 2026'), ['m1'], []],
  ['a tombstone in capitals', LOG.replace('superseded', 'Superseded'), ['m1'], []],
  ['a torn tombstone', LOG.slice(0, -2), ['m1'], [':3 is no memory']],
  ['a memory without its text', LOG.replace('"text"', '"Text"'), [], [':1 is no memory']],
  ['CR', LOG.replaceAll('\n', '\r'), [], [':1 is no memory']],
  ['UTF-16', SAVED_AS['UTF-16'](LOG), [], [':1 is UTF-16']],
])(
  'from a memory log with %s, nothing forgotten is pushed, and what is left out is named',
  (_, text, pushed, named) => {
    expect(synced(text)).toEqual({ pushed, named: named.map((words) => expect.stringContaining(words)) });
  },
);
