import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, repository } from '../support/project.ts';

const SKILL = '---\nname: ship\ndescription: Ships\n---\nEdit `src/theirs.ts`, and read [this](references/steps.md).\n';

function withUserSkill(folder: string) {
  const project = repository({ 'CLAUDE.md': '# Fine\n', 'src/a.ts': '' });
  project.write({ [`../${folder}/skills/ship/SKILL.md`]: SKILL, [`../${folder}/skills/ship/references/STEPS.md`]: '' });
  return { project, skill: join(project.sandbox, folder, 'skills/ship/SKILL.md') };
}

const FINDING =
  '~/.claude/skills/ship/SKILL.md:5 warning invalid-skill references/steps.md -> references/STEPS.md (review)';

test("the user's files are read only with --user, and mended and restored like any other", () => {
  const { project, skill } = withUserSkill('home/.claude');
  expect(project.findings()).toEqual([]);
  expect(project.findings('--user')).toEqual([FINDING]);

  const [{ id }] = project.json('check', '--user').findings;
  expect(project.json('fix', '--user', '--finding', id, '--execute').plan).toEqual([
    { op: 'edit', path: '~/.claude/skills/ship/SKILL.md' },
  ]);
  expect(fs.readFileSync(skill, 'utf8')).toBe(SKILL.replace('steps', 'STEPS'));
  project.run('undo');
  expect(fs.readFileSync(skill, 'utf8')).toBe(SKILL);
});

test('CLAUDE_CONFIG_DIR is honoured, and a saved plan reaches it only with --user', () => {
  const { project, skill } = withUserSkill('elsewhere');
  project.env.CLAUDE_CONFIG_DIR = join(project.sandbox, 'elsewhere');
  const [{ id }] = project.json('check', '--user').findings;
  project.run('fix', '--user', '--finding', id, '--save-plan', '../plan.json');
  expect(project.run('apply', '../plan.json').status).toBe(3);
  expect(fs.readFileSync(skill, 'utf8')).toBe(SKILL);
  expect(project.run('apply', '--user', '../plan.json').status).toBe(0);
  expect(fs.readFileSync(skill, 'utf8')).toContain('STEPS');
});

test('a skill that is linked in from a dotfiles folder is reported at its real place', () => {
  const { project } = withUserSkill('home/dotfiles');
  project.write({ '../home/.claude/skills/ship': { link: join(project.home, 'dotfiles/skills/ship') } });
  expect(project.findings('--user')).toEqual([FINDING.replace('.claude', 'dotfiles')]);
});

test.each([
  ['a name of its own', 'src', () => 'work'],
  [
    'a path so long that its name is cut',
    'deep/'.repeat(40),
    (root: string) => `${root.replace(/[^A-Za-z\d]/g, '-').slice(0, 200)}-1x2y3z`,
  ],
])("Claude Code's memory is found for a project with %s", (_, folder, nameOf) => {
  const project = new Project({ [`${folder}/CLAUDE.md`]: '# Fine\n' });
  const name = nameOf(project.path(folder));
  project.write({ [`../config/projects/${name}/memory/MEMORY.md`]: '- [Gone](gone.md) — lost\n' });
  // Claude Code ignores a name of over 64 characters.
  Object.assign(project.env, {
    CLAUDE_CONFIG_DIR: join(project.sandbox, 'config'),
    CLAUDE_CODE_PROJECT_DIR_NAME: name,
  });
  expect(project.findings('--user', '-C', folder)).toEqual([expect.stringContaining(`${name}/memory/MEMORY.md:1`)]);
});
