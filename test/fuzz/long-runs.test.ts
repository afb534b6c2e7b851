import { expect, test } from 'vitest';
import { unlessRefused } from './fuzz.ts';
import { PARSERS } from './parsers.ts';

/** At this length a linear parser takes a moment, and a quadratic one far longer than a test may. */
const LENGTH = 1_000_000;

test.each([
  ['front matter', '---\nname: a\na', ' ', '\n---\n'],
  ['front matter', '---\nname: [a', ' ', ']\n---\n'],
  ['front matter', '---\nname: a: b', '\t', '\n---\n'],
  ['reflections', '## 2026-01-01 a', '1', ''],
  ['reflections', '- **Date**: 2026-01-01\n- **Task**: ', '-', ''],
  ['a Promoted line', '2026-01-01 → HARNESS.md: a', ' ', ''],
  ['justfile', '', 'a', ''],
  ['JavaScript', '', '<script>,', ''],
  ['definitions', '', 'a', ''],
  ['definitions', 'argv case a', '\n', ''],
  ['versions', '', '\n', ''],
  ['versions', '', ' ', ''],
  ['secrets', '"env": {', 'a', ''],
])('%s: %j and then a long run of %j is read to its end', async (name, head, unit, tail) => {
  const text = `${head}${unit.repeat(LENGTH / unit.length)}!x${tail}`;
  expect(await unlessRefused(() => PARSERS.find((parser) => parser.name === name)?.read(text))).toBeDefined();
});
