import { expect, test } from 'vitest';
import { CHECKS, loadChecks } from '../../src/doors/checks.ts';

test('a check that loads on use is listed under its own id and category', async () => {
  const nameOf = ({ id, category }: { id: string; category: string }) => `${category}/${id}`;
  expect((await loadChecks()).map(nameOf)).toEqual(CHECKS.map(nameOf));
});
