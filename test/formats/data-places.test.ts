import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutServerValues } from '../../src/core/secrets/server-values.ts';
import { TextFile } from '../../src/core/text/text-file.ts';
import { placeText, removalOf } from '../../src/formats/data-places.ts';

test('removing any members of a JSON file leaves valid JSON with the others', async () => {
  const lists = fc.array(fc.array(fc.boolean(), { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(lists, fc.constantFrom(0, 2, '\t'), async (doomed, indent) => {
    const entries = doomed.map((list, at) => [`e${at}`, list.map((goes, index) => ({ goes, index }))]);
    const file = new TextFile(
      'a.json',
      Buffer.from(JSON.stringify({ hooks: Object.fromEntries(entries), z: 1 }, null, indent)),
    );
    const keys = entries.flatMap(([key, list]) =>
      list.filter(({ goes }) => goes).map(({ index }) => ['hooks', key, index]),
    );
    const spans = (await removalOf(file, keys, 1)).sort((a, b) => b.start - a.start);
    const text = spans.reduce((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), file.text);
    const kept = entries
      .map(([key, list]) => [key, list.filter(({ goes }) => !goes)])
      .filter(([, list]) => list.length > 0);
    expect(JSON.parse(text)).toEqual({ hooks: Object.fromEntries(kept), z: 1 });
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test('a removal that would take a comment along is not offered', async () => {
  const file = new TextFile('a.json', Buffer.from('{"a": [1, // why\n 2]}'));
  expect(await removalOf(file, [['a', 0]], 0)).toBeUndefined();
});

test.each([
  '{"env": {\n"A": "hidden}", "B": "hidden"\n}, "command": "shown"}',
  'command = "shown"\nenv = { A = "hidden" }\nhttp_headers.B = \'hidden\'\n',
  '[mcp_servers.a.env]\nA = "hidden"\n\n[mcp_servers.b]\ncommand = "shown"\n',
])('the values of env and headers are masked in %j', (text) => {
  const masked = withoutServerValues(text);
  expect([masked.includes('hidden'), masked.includes('shown'), masked.split('\n').length]).toEqual([
    false,
    true,
    text.split('\n').length,
  ]);
});

test.each([
  ['config.toml', '# [servers.docs]\n# command = "run.sh"\n[servers.docs]\ncommand = "run.sh"\n'],
  [
    'config.yml',
    '# servers: docs has a command\nservers:\n  # docs: { command: run.sh }\n  docs: { command: run.sh }\n',
  ],
])('a value in %s is not placed in a comment', async (name, text) => {
  const { start } = await placeText(new TextFile(name, Buffer.from(text)), ['servers', 'docs', 'command'], 'run.sh');
  expect(start).toBe(text.lastIndexOf('run.sh'));
});
