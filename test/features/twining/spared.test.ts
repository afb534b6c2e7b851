import { expect, test } from 'vitest';
import { BOARD, day, ENTITIES, entity, idsIn, jsonIn, NOW, post, store } from '../../support/store.ts';

test.each(['fix', 'store housekeeping'])('%s leaves an entity that may still get its relations', (command) => {
  const project = store({
    entities: [
      entity('old'),
      entity('new', undefined, { created_at: day(30), updated_at: day(30) }),
      entity('touched', undefined, { updated_at: day(30) }),
      entity('undated', undefined, { created_at: '01/02/2020', updated_at: undefined }),
    ],
  });
  project.json(...command.split(' '), '--execute', ...NOW);
  expect(jsonIn(project, ENTITIES).map(({ id }) => id)).toEqual(['new', 'touched', 'undated']);
});

test('what two agents say of themselves is no duplicate, and what they say of the project is', () => {
  const said = (entry_type: string, ...agents: string[]) =>
    agents.map((agent_id, at) => post(`${entry_type}${at}`, { entry_type, agent_id, timestamp: day(at + 1) }));
  const project = store({
    posts: [...said('offer', 'a', 'b'), ...said('question', 'a', 'b', 'a'), ...said('warning', 'a', 'b')],
  });
  project.json('fix', '--execute', ...NOW);
  expect(idsIn(project, BOARD).filter((id) => /^[a-z]+\d$/.test(id))).toEqual([
    'offer0',
    'offer1',
    'question1',
    'question2',
    'warning1',
  ]);
});
