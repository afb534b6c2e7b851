import fc from 'fast-check';
import { UserError } from '../../src/core/errors.ts';
import { TextFile } from '../../src/core/text/text-file.ts';

/** `HARNESS_GC_TEST_FUZZ=100` tries 100 times as many inputs. `HARNESS_GC_TEST_SEED` picks others. */
const SCALE = Number(process.env.HARNESS_GC_TEST_FUZZ ?? 1);
export const PATIENCE = { timeout: 120_000 * SCALE };

export function runs(count: number) {
  return { seed: Number(process.env.HARNESS_GC_TEST_SEED ?? 1), numRuns: count * SCALE };
}

export const fileOf = (text: string, path = 'a.md') => new TextFile(path, Buffer.from(text));

/** What every format must put up with. */
const ODD = [
  '\n',
  '\n',
  ' ',
  '  ',
  '\t',
  'a',
  '1',
  'é',
  '😀',
  '\u00a0',
  '\u2028',
  '\\',
  '"',
  "'",
  '__proto__',
  'constructor',
];

/** Random bytes seldom get past a parser's first line. Scraps of its own syntax do. */
export function textsOf(scraps: string[], maxLength = 30) {
  const scrap = fc.oneof(
    { arbitrary: fc.constantFrom(...scraps), weight: 3 },
    { arbitrary: fc.constantFrom(...ODD), weight: 1 },
  );
  return fc.array(scrap, { maxLength, size: 'max' }).map((parts) => parts.join(''));
}

/** Undefined for an input that is refused as it should be: with the file's name, and what to do. */
export async function unlessRefused<Value>(read: () => Value): Promise<Awaited<Value> | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof UserError && /\w\.\w|[Mm]akefile|justfile/.test(error.message) && error.hint) return undefined;
    throw error;
  }
}
