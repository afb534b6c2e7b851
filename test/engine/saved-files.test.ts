import { expect, test } from 'vitest';
import { repository, source } from '../support/project.ts';

const FILES = {
  '.claude/settings.json':
    '{\n  "hooks": {\n    "Stop": [{ "hooks": [{ "type": "command", "command": "sh old/a.sh" }] }]\n  }\n}\n',
  '.mcp.json': '{\n  "mcpServers": {\n    "a": { "command": "node", "args": ["old/b.js"] }\n  }\n}\n',
  '.claude/rules/a.md': '---\npaths: old/*.js\n---\nÄ rule.\n',
  '.claude/skills/a/SKILL.md': '---\nname: a\ndescription: Use when: né\n---\nA\n',
};
const inJson = (change) => (text) => (text.startsWith('{') ? change(text) : text);

test.each([
  ['plain', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['comments', inJson((text) => text.replace('{\n', '{ // ours /* all */\n'))],
  ['trailing commas', inJson((text) => text.replace('\n  }\n', ',\n  },\n'))],
])('settings, rules and skills saved with %s are read and mended in their own form', (form, save) => {
  const saved = (change) =>
    Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, Buffer.from(save(change(text)))]));
  const project = repository({ ...saved((text) => text), 'old/a.sh': source('a'), 'old/b.js': source('b') });
  project.move('old', 'new');
  const isMisread = (finding: string) => /warning (?:broken-hook|broken-mcp-server|host-gap)/.test(finding);
  const findings = project.findings();
  expect(findings.filter(isMisread)).toHaveLength({ 'UTF-16': 4, comments: 2, 'trailing commas': 2 }[form] ?? 0);
  expect(findings.filter((one) => !isMisread(one))).toEqual([
    '.claude/rules/a.md:2 error dead-glob old/*.js -> new/*.js (safe)',
    '.claude/settings.json:3 error broken-hook old/a.sh -> new/a.sh (safe)',
    '.claude/skills/a/SKILL.md:3 warning invalid-skill description (safe)',
    '.mcp.json:3 error broken-mcp-server old/b.js -> new/b.js (safe)',
  ]);
  project.run('fix', '--execute');
  const mended = saved((text) => text.replace('old/', 'new/').replace(/Use when.*/, '"$&"'));
  for (const [path, bytes] of Object.entries(mended)) expect(project.bytes(path)).toEqual(bytes);
});
