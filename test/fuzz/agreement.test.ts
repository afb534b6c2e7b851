// Where a library reads the same format, or we write what we read, the two must agree.

import { parse as parseJavaScript } from '@babel/parser';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { edited } from '../../src/core/apply/content.ts';
import { contentOf } from '../../src/core/content.ts';
import type { Operation } from '../../src/core/plan/plan.ts';
import { redact } from '../../src/core/secrets/redact.ts';
import { decode } from '../../src/core/text/encoding.ts';
import { shellWord } from '../../src/core/text/shell-word.ts';
import { TextFile } from '../../src/core/text/text-file.ts';
import { readJavaScript } from '../../src/features/code/format/javascript.ts';
import { cutOf, entriesIn } from '../../src/features/memory/format/entries.ts';
import { fieldsOf } from '../../src/features/memory/format/entry-fields.ts';
import { entryText } from '../../src/features/memory/format/write.ts';
import { removalOf } from '../../src/formats/data-places.ts';
import { readHarness } from '../../src/formats/harness-md/harness.ts';
import { rulesIn } from '../../src/formats/harness-md/rules.ts';
import { addRules } from '../../src/formats/harness-md/write-rules.ts';
import { jsonEdit } from '../../src/formats/json-edit.ts';
import { readSimpleField } from '../../src/formats/markdown/simple-yaml.ts';
import type { Value } from '../../src/formats/markdown/yaml-fields.ts';
import { commandsIn } from '../../src/formats/shell.ts';
import { leaks, samples } from '../core/secrets/samples.ts';
import { fileOf, PATIENCE, runs, textsOf } from './fuzz.ts';
import { PARSERS, SECRETS, YAML } from './parsers.ts';

const one = fc.constantFrom;
const scrapsOf = (name: string) => PARSERS.find((parser) => parser.name === name)?.scraps ?? [];

function applied({ path, bytes }: TextFile, operations: Operation[]) {
  const edits = operations.flatMap((operation) => (operation.op === 'edit' ? operation.edits : []));
  const appends = operations.flatMap((operation) => (operation.op === 'append' ? [operation.content] : []));
  return new TextFile(path, Buffer.concat([...edited(path, contentOf(bytes), edits)(), ...appends]));
}

test('whatever the simple reader takes for YAML, the full parser reads alike', PATIENCE, () => {
  const plain = (value: Value): unknown =>
    value.kind === 'scalar'
      ? value.text
      : value.kind === 'list'
        ? value.items.map(plain)
        : Object.fromEntries(value.fields.map((field) => [field.key, plain(field.value)]));
  const property = fc.property(
    one('k:', 'k: ', 'k: a', 'k:\n  a', 'k: |\n  ', 'k: >\n  ', 'k:\n  - ', 'k: ['),
    textsOf(YAML, 6),
    one('', ']'),
    (head, rest, tail) => {
      // A field ends before the next line that is not indented. Spaces that end a line mean nothing to us.
      const text = `${head}${rest.replace(/\n(?=[^ \n])/g, '\n  ')}${tail}\n`.replace(/[ \u00a0\u2028]+$/gm, '');
      const simple = readSimpleField(text, { start: 0, end: text.length });
      const full = () => parseYaml(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
      if (simple?.fault) expect(full).toThrow();
      else if (simple) expect(plain(simple.fields[0].value)).toEqual(full().k);
    },
  );
  fc.assert(property, runs(5000));
});

/** JSON as people write it, with comments and white space in every gap. */
const gap = one('', '', ' ', '\n  ', '\r\n\t', ' /* a, b */ ', ' // "c", d\n');
const { jsonc } = fc.letrec<{ jsonc: string; value: string }>((tie) => {
  const listed = (open: string, member: fc.Arbitrary<string>, close: string) =>
    fc
      .tuple(fc.array(fc.tuple(gap, member, gap), { maxLength: 3 }), one('', ','), gap)
      .map(([members, comma, last]) => {
        return (
          open + members.map((parts) => parts.join('')).join(',') + (members.length > 0 ? comma : '') + last + close
        );
      });
  const member = fc
    .tuple(one('"a"', '"b"', '"c"', '"é😀"'), gap, one(':'), gap, tie('value'))
    .map((parts) => parts.join(''));
  return {
    jsonc: listed('{', member, '}'),
    value: fc.oneof(
      { maxDepth: 2 },
      one('1', '1.50', 'null', '"x // y"', '"\\u00e9"'),
      tie('jsonc'),
      listed('[', tie('value'), ']'),
    ),
  };
});

function readJsonc(text: string) {
  const errors = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}

test('an edit of JSON with comments gives the new value, and no edit gives the same bytes', PATIENCE, () => {
  const property = fc.property(jsonc, jsonc, one('a', 'b', 'z'), fc.boolean(), (text, other, dropped, sortsKeys) => {
    const [file, before] = [fileOf(text, 'a.json'), readJsonc(text)];
    const after = { ...before, ...readJsonc(other), [dropped]: undefined };
    expect(readJsonc(applied(file, jsonEdit(file, before, after, { sortsKeys })).text)).toEqual(after);
    expect(jsonEdit(file, before, readJsonc(text))).toEqual([]);
  });
  fc.assert(property, runs(1000));
});

test('a removal from JSON takes that value and no other', PATIENCE, async () => {
  const property = fc.asyncProperty(
    fc.array(jsonc, { maxLength: 4 }),
    fc.array(fc.boolean()),
    gap,
    async (items, going, space) => {
      const file = fileOf(`{"list":[${items.join(`,${space}`)}]}`, 'a.json');
      const spans = await removalOf(
        file,
        items.flatMap((_, at) => (going[at] ? [['list', at]] : [])),
        1,
      );
      if (!spans) return void expect(space + items.join()).toContain('/');
      const cuts = spans.sort((a, b) => a.start - b.start).map((span) => file.replace(span, ''));
      expect(readJsonc(applied(file, cuts).text).list).toEqual(readJsonc(file.text).list.filter((_, at) => !going[at]));
    },
  );
  await fc.assert(property, runs(300));
});

test('of any bytes, a replacement changes only those of its span', PATIENCE, () => {
  const pieces = one(
    [0x61],
    [0x62, 0],
    [0x0a],
    [0x0d],
    [0x0d, 0x0a],
    [0xe9],
    [0xc3, 0xa9],
    [0xf0, 0x9f, 0x98, 0x80],
    [0xf0, 0x9f],
  );
  const mark = one([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  const property = fc.property(mark, fc.array(pieces), fc.nat(), fc.nat(), (head, body, first, second) => {
    const bytes = Buffer.from([...head, ...body.flat()]);
    if (!decode(bytes)) return void expect(() => new TextFile('a.md', bytes)).toThrow('a.md is a binary file');
    const file = new TextFile('a.md', bytes);
    const characters = [...file.text];
    const [start, end] = [first, second]
      .map((at) => characters.slice(0, at % (characters.length + 1)).join('').length)
      .sort((a, b) => a - b);
    const [{ offset, expected, replacement }] = file.replace({ start, end }, 'X').edits;
    const result = Buffer.concat([bytes.subarray(0, offset), replacement, bytes.subarray(offset + expected.length)]);
    // Without a mark, so few bytes may now pass for another encoding.
    if (head.length === 0 && bytes.includes(0)) return;
    if (decode(result))
      expect(new TextFile('a.md', result).text).toBe(`${file.text.slice(0, start)}X${file.text.slice(end)}`);
  });
  fc.assert(property, runs(2000));
});

const DIALECTS = [
  '- **Date**: 2026-01-01\n- **Task**: First',
  '## 2026-01-01 — First\n\n**Surprise:** One',
  '---\ndate: 2026-01-01\ntask: First\n---',
];

test('a reflection with any text is read back as one entry, and its cut leaves the others', PATIENCE, () => {
  const value = textsOf(scrapsOf('reflections'), 8).map((text) => `x${text}`);
  const property = fc.property(one(...DIALECTS), value, value, (first, task, surprise) => {
    const written = entryText({ date: '2026-02-02', task, surprise }, entriesIn(fileOf(first))[0]);
    const file = fileOf([first, written, first].join(first.startsWith('---') ? '\n\n' : '\n\n---\n\n'));
    const entries = entriesIn(file);
    expect(entries.map((entry) => file.slice(entry))).toEqual([first, written, first]);
    expect(fieldsOf(entries[1]).filter(({ key }) => key === 'surprise' || key === 'promoted')).toHaveLength(1);
    const rest = applied(file, [file.replace(cutOf(entries[1], entries[2]), '')]);
    expect(entriesIn(rest).map((entry) => rest.slice(entry))).toEqual([first, first]);
  });
  fc.assert(property, runs(1000));
});

test('a rule with any text is read back as one rule, beside those that were there', PATIENCE, () => {
  const text = textsOf(scrapsOf('HARNESS.md'), 8).map((rest) => `x${rest}`);
  const old = '## Garbage Collection\n\n### Old\n\n- **Frequency**: daily';
  const property = fc.property(one('', '\n', '\n\n## Status\n'), text, (tail, what) => {
    const file = fileOf(old + tail, 'HARNESS.md');
    const operation = addRules(readHarness(file), [{ name: 'New', text: what, frequency: 'monthly' }]);
    const rules = rulesIn(readHarness(applied(file, [operation])));
    expect(rules.map(({ name, frequency }) => `${name} ${frequency}`)).toEqual(['Old daily', 'New monthly']);
  });
  fc.assert(property, runs(500));
});

test('any word that we quote for a shell is read back as that word', PATIENCE, () => {
  const property = fc.property(fc.array(textsOf(scrapsOf('shell'), 4), { maxLength: 3 }), (words) => {
    const commands = commandsIn(['echo', ...words].map(shellWord).join(' '));
    expect(commands.map((command) => command.words.map(({ value }) => value))).toEqual([['echo', ...words]]);
  });
  fc.assert(property, runs(500));
});

test('the imports of a module are those that Babel finds', PATIENCE, () => {
  const statement = one(
    'import "./a";',
    "import * as b from './b';",
    'import type { C } from "./c";',
    'import d, {\n  e, // from "./no"\n} from "./d";',
    'export { f as g } from "./f";',
    'export * from "./h";',
    '// import "./no";\n',
    '/* import "./no"; */',
    'x = \'import "./no";\';',
    `x = \`\nimport "./no";\n\${\`\\\`\${1}\`}\`;`,
    'x = /["`]/.test(x) / 2;',
    'x = x / 2; x = "/";',
    'x = "\\\\";',
  );
  const property = fc.property(fc.array(fc.tuple(statement, one('\n', '\n\n', ' '))), (parts) => {
    const text = parts.flat().join('');
    const { body } = parseJavaScript(text, {
      sourceType: 'module',
      plugins: ['typescript'],
      errorRecovery: true,
    }).program;
    const theirs = body.flatMap((node) => ('source' in node && node.source ? node.source.value : []));
    expect(
      readJavaScript('a.ts', text)
        .imports.map(({ specifier }) => specifier)
        .sort(),
    ).toEqual(theirs.sort());
  });
  fc.assert(property, runs(500));
});

test('a key of a known issuer is masked whatever stands around it, and masking again changes nothing', PATIENCE, () => {
  const keys = samples(1).filter(({ confidence }) => confidence === 'certain');
  const around = textsOf(SECRETS, 8);
  const property = fc.property(around, one(...keys), around, (before, { text, secret }, after) => {
    const masked = redact(`${before} ${text} ${after}`);
    expect([leaks(secret, masked), redact(masked)]).toEqual([[], masked]);
  });
  fc.assert(property, runs(1000));
});
