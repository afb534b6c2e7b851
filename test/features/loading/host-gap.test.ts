import fs from 'node:fs';
import { expect, test } from 'vitest';
import { json, repository, skill } from '../../support/project.ts';

const ONLY = ['--only', 'host-gap'];
const SERVERS = json({ mcpServers: { docs: { url: 'http://127.0.0.1:1' } } });

function closeAll(project) {
  const picks = project.json('check', ...ONLY).findings.flatMap(({ id }) => ['--finding', id]);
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
    'CLAUDE.md': 'Indent with tabs.\n',
    '.claude/skills/a/SKILL.md': skill('a'),
    '.claude/skills/b/SKILL.md': skill('b'),
    '.codex/config.toml': '[mcp_servers.docs]\nurl = "http://127.0.0.1:1"\n',
    '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nA\n',
    '.mcp.json': SERVERS,
  });
  expect(project.findings()).toEqual([
    '.claude/skills/a/SKILL.md:1 warning host-gap Codex (review)',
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
