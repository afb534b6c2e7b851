import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PathIndex } from '../../../src/core/snapshot/path-index.ts';
import { CommitLog } from '../../../src/system/git/commit-log.ts';

const pathOf = (...names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 6 }).map((segments) => segments.join('/'));

test('however many paths share a name, those with an ending are the ones that a search finds', () => {
  const files = fc.array(pathOf('a', 'b', 'ab'), { minLength: 300, maxLength: 400 });
  fc.assert(
    fc.property(files, pathOf('a', 'b', 'ab', ''), (paths, tail) => {
      const index = new PathIndex(paths);
      const all = [...index.files, ...index.folders];
      expect(index.endingWith(tail)).toEqual(all.filter((path) => path === tail || path.endsWith(`/${tail}`)));
    }),
    { seed: 1 },
  );
});

test('the log names the same commits before and after it indexes its paths', () => {
  const log = new CommitLog(Buffer.from('\x01c 3 C\0\nM\0é.ts\0\x01b 2 B\0\x01a 1 A\0\nA\0x\0A\0é.ts\0'));
  for (let asked = 0; asked < 100; asked++)
    expect(['é.ts', 'x', 'none'].map((path) => log.touching(path))).toEqual([[0, 2], [2], []]);
});
