import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextFile } from '../../src/core/text/text-file.ts';
import { PATIENCE, runs, textsOf, unlessRefused } from './fuzz.ts';
import { PARSERS } from './parsers.ts';

/** Every span and offset in a result that is not inside a text of this length. */
function strays(result: unknown, length: number) {
  const all = new Set([result]);
  const found: unknown[] = [];
  for (const value of all) {
    if (!(value instanceof Object) || value instanceof TextFile) continue;
    for (const inner of value instanceof Map || value instanceof Set ? value.values() : Object.values(value))
      all.add(inner);
    const { offset, start = offset, end = start } = value as Record<string, unknown>;
    if (typeof start === 'number' && !(start >= 0 && start <= Number(end) && Number(end) <= length))
      found.push({ start, end });
  }
  return found;
}

test.for(PARSERS)(
  '$name: any text is read or clearly refused, and every position is inside it',
  PATIENCE,
  async (parser) => {
    const { scraps, frames = [['', '']], read } = parser;
    const property = fc.asyncProperty(fc.constantFrom(...frames), textsOf(scraps), async ([head, tail], middle) => {
      const text = head + middle + tail;
      expect(strays(await unlessRefused(() => read(text)), text.length)).toEqual([]);
    });
    await fc.assert(property, runs(500));
  },
);
