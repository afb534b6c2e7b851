import fs from 'node:fs';
import { expect, test } from 'vitest';
import { json, repository, skill } from '../../support/project.ts';
import { said } from '../../support/settings.ts';

const ONLY = ['--only', 'host-gap'];
const SERVERS = json({ mcpServers: { docs: { type: 'http', url: 'http://127.0.0.1:1' } } });

function closeAll(project) {
  const picks = project.json('check', '--all', ...ONLY).findings.flatMap(({ id }) => ['--finding', id]);
  expect(project.json('fix', ...picks, '--execute').executed).toBe(true);
  expect(project.findings()).toEqual([]);
}

test('imports bridge what Claude Code and Gemini CLI miss', () => {
  const project = repository({
    'AGENTS.md': 'Indent with tabs.\n',
    'CLAUDE.md': 'Use plan mode.',
    '.gemini/settings.json': '{}',
    'web/AGENTS.md': 'Use hooks.\n',
    'api/AGENTS.md': 'Version routes.\n',
  });
  expect(project.findings()).toEqual([
    'AGENTS.md:1 warning host-gap Claude Code (review)',
    'AGENTS.md:1 warning host-gap Gemini CLI (review)',
    'api/AGENTS.md:1 warning host-gap Claude Code (review)',
  ]);
  closeAll(project);
  expect(['CLAUDE.md', 'GEMINI.md', 'web/CLAUDE.md'].map((path) => project.read(path))).toEqual([
    'Use plan mode.\n\n@AGENTS.md\n',
    '@./AGENTS.md\n',
    '@AGENTS.md\n',
  ]);
});

test('links bridge instructions, skills and servers, and undo removes them', () => {
  const project = repository({
    'CLAUDE.md': 'Ask the MCP server docs.\n',
    '.claude/skills/a/SKILL.md': skill('a'),
    '.claude/skills/b/SKILL.md': skill('b'),
    '.codex/config.toml': '[mcp_servers.docs]\nurl = "http://127.0.0.1:1"\n',
    '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nA\n',
    '.mcp.json': SERVERS,
  });
  expect(project.findings('--all', ...ONLY)).toEqual([
    '.claude/skills/a/SKILL.md:1 info host-gap Codex (review)',
    '.mcp.json:3 warning host-gap Cursor (review)',
    'CLAUDE.md:1 warning host-gap Codex (review)',
  ]);
  closeAll(project);
  expect(
    ['AGENTS.md', '.agents/skills', '.cursor/mcp.json'].map((path) => fs.readlinkSync(project.path(path))),
  ).toEqual(['CLAUDE.md', '../.claude/skills', '../.mcp.json']);
  project.run('undo');
  expect([project.git('status', '--porcelain'), fs.existsSync(project.path('.agents'))]).toEqual(['', false]);
});

test.each([
  ['one host', { 'CLAUDE.md': 'A rule.\n', '.claude/skills/a/SKILL.md': skill('a'), '.mcp.json': SERVERS }],
  ['no CLAUDE.md in the way', { 'AGENTS.md': 'A rule.\n', '.claude/settings.json': '{}' }],
  ['a setting', { 'AGENTS.md': 'A rule.\n', '.gemini/settings.json': json({ context: { fileName: ['AGENTS.md'] } }) }],
  [
    'a generated file',
    { 'AGENTS.md': 'A rule.\n', 'CLAUDE.md': '<!-- Generated from AGENTS.md -->\nIn other words.\n' },
  ],
  [
    'a bridge that git ignores',
    { 'CLAUDE.md': 'A.\n', '.agents/skills/a/SKILL.md': skill('a'), '.gitignore': '.claude/skills/\n' },
  ],
])('no gap with %s', (_, files) => {
  expect(repository(files).findings(...ONLY)).toEqual([]);
});

test('a saved plan cannot make a link that leads out of the project', () => {
  const project = repository({ 'CLAUDE.md': 'A rule.\n', '.codex/config.toml': '' });
  project.run('fix', '--finding', project.json('check').findings[0].id, '--save-plan', '../plan.json');
  const plan = project.read('../plan.json');
  project.write({ '../plan.json': plan.replace(/"link": ?"CLAUDE.md"/, '"link": "../home"') });
  expect([project.run('apply', '../plan.json').status, project.git('status', '--porcelain')]).toEqual([3, '']);
  project.write({ '../plan.json': plan });
  expect(project.run('apply', '../plan.json').status).toBe(0);
});

const GUIDE = Array.from({ length: 60 }, (_, at) => `- Oil bearing ${at} of the mill before the harvest.\n`).join('');
const COPIED = '- Every sack is weighed twice before it leaves the mill.\n';

test.each([
  ['a guide of its own', GUIDE, 'info host-gap Claude Code'],
  ["a tool's block", `<!-- tool:start -->\n${GUIDE}<!-- tool:end -->\n`, 'warning host-gap Claude Code (review)'],
  ['the opposite order', '- Never use yarn.\n', 'warning host-gap Claude Code'],
  ['a copied sentence', `${COPIED}- Be brief.\n`, 'warning host-gap Claude Code'],
])('a CLAUDE.md with %s', (_, text, expected) => {
  const project = repository({ 'AGENTS.md': `- Use yarn.\n- Sweep up.\n${COPIED}`, 'CLAUDE.md': text });
  expect(project.findings(...ONLY, '--all')).toEqual([`AGENTS.md:1 ${expected}`]);
});

test('beside a guide of its own, Claude Code misses a nested AGENTS.md only if it gets another', () => {
  const project = repository({ 'CLAUDE.md': GUIDE, 'api/AGENTS.md': 'Version routes.\n' });
  expect(project.findings(...ONLY)).toEqual([]);
  project.write({ 'web/AGENTS.md': 'Use hooks.\n', 'web/CLAUDE.md': '@AGENTS.md\n' });
  expect(project.findings(...ONLY)).toEqual(['api/AGENTS.md:1 warning host-gap Claude Code (review)']);
});

test('a nested AGENTS.md is not missed if a rule or a chain of links leads to it', () => {
  const project = repository({
    'CLAUDE.md': '@AGENTS.md\n',
    'AGENTS.md': 'Read [the API notes](api/AGENTS.md).\n',
    'api/AGENTS.md': 'Read [the notes on routes](routes/AGENTS.md).\n',
    'api/routes/AGENTS.md': 'Version routes.\n',
    'web/AGENTS.md': 'Use hooks.\n',
  });
  expect(project.findings(...ONLY)).toEqual(['web/AGENTS.md:1 warning host-gap Claude Code (review)']);
  project.write({ '.claude/rules/web.md': '---\npaths: ["web/**"]\n---\nRead web/AGENTS.md first.\n' });
  expect(project.findings(...ONLY)).toEqual([]);
});

test('a host whose files were left behind misses nothing, until they are touched again', () => {
  const project = repository({
    'CLAUDE.md': 'A.\n',
    '.claude/skills/a/SKILL.md': skill('a'),
    '.codex/config.toml': '',
  });
  for (let at = 0; at < 10; at++) project.commit('Reword', { 'CLAUDE.md': `Rule ${at}.\n` });
  expect(project.findings(...ONLY)).toEqual([]);
  project.commit('Tune', { '.codex/config.toml': '# Tuned\n' });
  expect(project.findings(...ONLY)).toEqual(['CLAUDE.md:1 warning host-gap Codex (review)']);
});

test('a host misses a server only if it has much of the list', () => {
  const servers = (...names) =>
    json({ mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])) });
  const project = repository({
    '.claude/settings.json': '{}',
    '.mcp.json': servers('maps', 'mail'),
    '.gemini/settings.json': '{}',
    '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nA\n',
  });
  expect(project.findings(...ONLY)).toEqual([]);
  project.write({ '.gemini/settings.json': servers('mail') });
  expect(project.findings(...ONLY)).toEqual(['.mcp.json:3 warning host-gap Gemini CLI']);
});

test.each([
  ['Answer in Czech.', ['warning: Codex reads this file in place of web/AGENTS.md, and so gets nothing of that one']],
  ['Oil the wheel.\n\nAnswer in Czech.', []],
])('an override with %j', async (text, findings) => {
  expect(await said('host-gap', { 'web/AGENTS.md': 'Oil the wheel.', 'web/AGENTS.override.md': text })).toEqual(
    findings,
  );
});
