import { expect, test } from 'vitest';
import { overlay } from '../../src/core/snapshot/overlay.ts';
import { walkWorkingTree } from '../../src/core/snapshot/working-tree.ts';
import { readText } from '../../src/core/text/text-file.ts';
import { create, edit, move, remove } from '../support/plans.ts';
import { Project } from '../support/project.ts';

async function planned() {
  const base = walkWorkingTree(new Project({ same: 'same', edited: 'old', moved: 'moved', gone: 'gone' }).root);
  const operations = [edit('edited', 0, 'old', 'new'), move('moved', 'here'), remove('gone'), create('long', '123456')];
  return { base, after: await overlay(base, operations) };
}

test('an overlay takes the parsed text of an unchanged file from its base, and of no other', async () => {
  const { base, after } = await planned();
  expect(await readText(base, 'same', 9)).toBe(await readText(after, 'same', 9));
  expect((await readText(base, 'edited', 9)).text).toBe('old');
  expect((await readText(after, 'edited', 9)).text).toBe('new');
});

test('a search of an overlay sees the files as the plan leaves them', async () => {
  const { after } = await planned();
  const peek = (path: string) => {
    const bytes = after.peek?.(path, 5);
    return bytes && Buffer.from(bytes).toString();
  };
  expect(['same', 'edited', 'here'].map(peek)).toEqual(['same', 'new', 'moved']);
  expect(['moved', 'gone', 'long'].map(peek)).toEqual([undefined, undefined, undefined]);
});
