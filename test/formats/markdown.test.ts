import { GFM, parser } from '@lezer/markdown';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextFile } from '../../src/core/text/text-file.ts';
import { parseMarkdown } from '../../src/formats/markdown/markdown.ts';

const inline = fc.constantFrom(
  'word',
  '`a/b.ts`',
  '``a ` b``',
  '[t](a/b.md)',
  '[`c`](<a b.md> "t")',
  '![i](a(1).png)',
  '\\`',
  '*em*',
  '`[x](y)`',
);
const line = fc.array(inline, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(' '));
const { blocks } = fc.letrec<{ blocks: string; block: string }>((tie) => ({
  blocks: fc.array(tie('block'), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('\n\n')),
  block: fc.oneof(
    { maxDepth: 2 },
    fc.array(line, { minLength: 1, maxLength: 2 }).map((lines) => lines.join('\n')),
    line.map((text) => `## ${text}`),
    line.map((text) => `${text}\n===`),
    fc.tuple(fc.constantFrom('```', '~~~~'), line).map(([fence, text]) => `${fence}sh\n# ${text}\n\n${text}\n${fence}`),
    line.map((text) => `| a | b |\n|---|:-:|\n| ${text} | x |`),
    line.map((text) => `> ${text}\n> ${text}`),
    line.map((text) => `<!-- ${text}\n\n# no heading -->`),
    fc.tuple(fc.constantFrom('- ', '1. '), line, tie('blocks')).map(([marker, text, inner]) => {
      return `${marker}${text}\n\n${inner.replace(/^(?=.)/gm, ' '.repeat(marker.length))}`;
    }),
  ),
}));

function ours(text: string) {
  const { blocks, inlinesOf } = parseMarkdown(new TextFile('a.md', Buffer.from(text)));
  return blocks.flatMap((block) => [
    ...(block.kind === 'heading' || block.kind === 'code'
      ? [`${block.kind} ${block.extent.start}-${block.extent.end}`]
      : []),
    ...inlinesOf(block).flatMap((found) => {
      if (found.kind === 'link') return `link ${text.slice(found.target.start, found.target.end)}`;
      return found.kind === 'code' ? `span ${found.start}-${found.end}` : [];
    }),
  ]);
}

function reference(text: string) {
  const found: string[] = [];
  parser
    .configure(GFM)
    .parse(text)
    .iterate({
      enter({ name, from, to }) {
        if (name.includes('Heading')) found.push(`heading ${from}-${to}`);
        if (name === 'FencedCode') found.push(`code ${from}-${to}`);
        if (name === 'InlineCode') found.push(`span ${from}-${to}`);
        if (name === 'URL') found.push(`link ${text.slice(from, to).replace(/^<|>$/g, '')}`);
      },
    });
  return found;
}

test('headings, fences, code spans and links are where a CommonMark parser finds them', () => {
  fc.assert(
    fc.property(blocks, (text) => {
      expect(ours(text)).toEqual(reference(text));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('any text gives blocks that are in order and inside it', () => {
  const scrap = fc.constantFrom(
    '\n',
    '\n',
    ' ',
    '    ',
    '\t',
    '- ',
    '1. ',
    '>',
    '#',
    '```',
    '~~~',
    '|',
    '---',
    '[',
    '](',
    ')',
    ':',
    '<!--',
    '-->',
    'a',
    '`',
  );
  fc.assert(
    fc.property(fc.array(scrap, { maxLength: 40, size: 'max' }), (scraps) => {
      const text = scraps.join('');
      const { blocks, inlinesOf } = parseMarkdown(new TextFile('a.md', Buffer.from(text)));
      const offsets = blocks.flatMap((block) => [
        block.start,
        ...inlinesOf(block).flatMap(({ start, end }) => [start, end]),
        block.end,
      ]);
      expect([0, ...offsets, text.length]).toEqual([0, ...offsets, text.length].sort((a, b) => a - b));
    }),
    { seed: 2, numRuns: 2000 },
  );
});

// `F` is a fence, and `|` a line break.
test.each([
  ['Fmarkdown|plan||F|steps|F||end|F||after', ['plan||F|steps|F||end']],
  ['Fmd|plan:|F|steps|F|F||after', ['plan:|F|steps|F']],
  ['Fmarkdown|plan||F|then||F|code|F||after', ['plan|', 'code']],
  ['Fmarkdown|plan||F|then|F|code|F||after', ['plan|', 'code']],
  ['Fmarkdown|plan|F||then||F|code|F||after', ['plan', 'code']],
])('a fence without a language inside a Markdown sample: %s', (text, samples) => {
  const expand = (short: string) => short.replaceAll('F', '```').replaceAll('|', '\n');
  const file = new TextFile('a.md', Buffer.from(expand(text)));
  const code = parseMarkdown(file).blocks.filter(({ kind }) => kind === 'code');
  expect(code.map((block) => file.slice(block))).toEqual(samples.map(expand));
});
