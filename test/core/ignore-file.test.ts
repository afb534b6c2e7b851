import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { readIgnoreFile } from '../../src/core/snapshot/ignore-file.ts';

const joined = (parts: string[], joint: string) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((some) => some.join(joint));

test('leaving out the rules that a path cannot match changes no verdict', () => {
  const rule = joined(['out', 'ab', '.log', '/', '*', '**', '?', '!', '#', ' ', '\\', '[ab]', '[', '-', 'é'], '');
  const path = joined(['out', 'a', 'ab', 'b.log', 'out.log', '!ab', '#out', 'ab ', 'é'], '/');
  const property = fc.property(fc.array(rule), path, fc.constantFrom('', '/'), (rules, name, end) => {
    const text = rules.join('\r\n');
    const { ignored, unignored } = ignore({ ignorecase: false, allowRelativePaths: true })
      .add(text)
      .test(name + end);
    expect(readIgnoreFile(text).test(name + end)).toMatchObject({ ignored, unignored });
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});
