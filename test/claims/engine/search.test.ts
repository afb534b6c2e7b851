import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findTurn } from '../../../src/claims/engine/search.ts';

/** `states[n]` says whether the test holds after the change of age `n`. Today, at 0, it does not. */
async function search(states: boolean[], thorough: boolean) {
  const changes = states.slice(1).map((_, age) => ({ age }));
  const read = new Set();
  const at = async (index) => read.add(index) && states[index];
  const turn = await findTurn(changes, { before: ({ age }) => at(age + 1), after: ({ age }) => at(age) }, thorough);
  return { age: turn?.age, reads: read.size };
}

test('a thorough search finds a change that broke the claim whenever there is one', async () => {
  const property = fc.asyncProperty(fc.array(fc.nat(12), { minLength: 1, maxLength: 200 }), async (dice) => {
    const states = [false, ...dice.map((die) => die === 0)];
    const { age } = await search(states, true);
    expect(age === undefined ? states.includes(true) : states[age] || !states[age + 1]).toBe(false);
  });
  await fc.assert(property, { seed: 17 });
});

test.each([0, 1, 499, 998, 999])('a single break at %i of 1,000 changes takes few reads', async (broken) => {
  const { age, reads } = await search(
    Array.from({ length: 1001 }, (_, at) => at > broken),
    false,
  );
  expect([age, reads < 32]).toEqual([broken, true]);
});
