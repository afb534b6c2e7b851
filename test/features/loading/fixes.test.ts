import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { json, repository, skill } from '../../support/project.ts';

const hooks = (event: string, command: string) =>
  json({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

test('a similar name is suggested, and is no fix', () => {
  const project = repository({
    'CLAUDE.md': '@docs/conventons.md\n',
    'docs/conventions.md': 'Sweep up.\n',
    '.claude/rules/web.md': '---\npaths: "views/*.html"\n---\nClose each tag.\n',
    'site/views/a.html': '',
    '.claude/settings.json': hooks('SesionStart', 'bash hooks/weigh-sacks.sh'),
    'tools/weigh-sacks.sh': '',
    '.mcp.json': json({ mcpServers: { mill: { command: 'node', args: ['mill-server.js'] } } }),
    'tools/mill-server.js': '',
  });
  const { findings } = project.json('check', '--only', 'harness');
  expect(findings.map(({ suggestion, fix }) => [suggestion, fix])).toEqual(
    ['**/views/*.html', 'SessionStart', 'tools/weigh-sacks.sh', 'tools/mill-server.js', 'docs/conventions.md'].map(
      (suggestion) => [suggestion, undefined],
    ),
  );
});

test.each([
  ['sh /home/kim/mill/tools/weigh.sh', true],
  ['sh "/Users/kim/my work/mill/tools/weigh.sh" --all', true],
  ["sh '/home/kim/mill/tools/weigh.sh'", false],
  ['sh /home/kim/mill/tools/weigh.sh /home/kim/mill/sacks', false],
])("a hook in one person's checkout: %s", (command, hasFix) => {
  const project = repository({ '.claude/settings.json': hooks('Stop', command), 'tools/weigh.sh': 'echo weighed\n' });
  const [{ id, fix }] = project.json('check', '--only', 'broken-hook').findings;
  expect(fix).toBe(hasFix ? 'review' : undefined);
  if (!hasFix) return;
  project.run('fix', '--finding', id, '--execute');
  const mended = JSON.parse(project.read('.claude/settings.json')).hooks.Stop[0].hooks[0].command;
  const env = { PATH: process.env.PATH, CLAUDE_PROJECT_DIR: project.root };
  expect(execFileSync('sh', ['-c', mended], { cwd: project.path('tools'), env, encoding: 'utf8' })).toBe('weighed\n');
});

test('a shadowed command loses nothing if the skill has its text', () => {
  const steps = 'Open the sluice.\n\nStart the stones.\n';
  const project = repository({
    '.claude/commands/mill.md': steps,
    '.claude/skills/mill/SKILL.md': skill('mill', steps),
  });
  expect(project.findings()).toEqual([]);
  project.write({ '.claude/commands/mill.md': 'Sweep the floor.\n' });
  expect(project.findings()).toEqual(['.claude/commands/mill.md:1 warning invalid-skill mill.md']);
});
