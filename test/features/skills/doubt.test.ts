import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, repository, skill } from '../../support/project.ts';
import {
  handWritten,
  hook,
  learned,
  optIn,
  skillsOf,
  statesOf,
  Transcript,
  withSkills,
  writeHome,
} from '../../support/skills.ts';

const start = (project) => hook(project, 'session-start').message;

function withGlobal() {
  const project = withSkills();
  writeHome(project, learned('oncall'));
  optIn(project, 'skills');
  new Transcript(project).requests(310, ['oncall']).save();
  return project;
}

test('a global skill in a linked repository of dotfiles is committed', () => {
  const project = withGlobal();
  const dotfiles = join(project.home, 'dotfiles');
  project.git('init', '-q', dotfiles);
  fs.renameSync(join(project.home, '.claude'), join(dotfiles, 'claude'));
  fs.symlinkSync(join(dotfiles, 'claude'), join(project.home, '.claude'), 'junction');
  expect(start(project) + start(project)).not.toContain('Archived');
  expect(skillsOf(project).oncall).toMatchObject({ state: 'dormant', committed: true });
});

test('another project holds a global skill, and one that was never searched may', () => {
  const project = withGlobal();
  const other = repository({ 'CLAUDE.md': 'Always use the oncall skill.\n' });
  new Transcript(project, other.root).requests(1, ['oncall']).save();
  expect(start(project) + start(project)).not.toContain('Archived');
  project.run('-C', other.root, 'skills');
  expect(start(project)).toBe('');
  expect(skillsOf(project).oncall).toMatchObject({ state: 'kept', mentions: [other.path('CLAUDE.md:1')] });
  other.write({ 'CLAUDE.md': 'Be brief.\n' });
  project.run('-C', other.root, 'skills');
  expect(start(project)).toContain('Archived oncall');
});

test('uses and views outlive their worktree', () => {
  const project = withSkills(learned('deploy'), learned('read'));
  const worktree = join(project.sandbox, 'worktree');
  project.git('worktree', 'add', '-q', worktree);
  new Transcript(project, worktree)
    .requests(5, ['deploy', 'read'])
    .tool('Skill', { skill: 'deploy' })
    .tool('Read', { file_path: join(worktree, '.claude/skills/read/SKILL.md') })
    .save();
  new Transcript(project).requests(120, ['deploy', 'read']).save();
  project.git('worktree', 'remove', worktree);
  expect(statesOf(project)).toEqual({ deploy: 'kept', read: 'spared' });
});

test("uses outlive the name of the project's folder, and those of a living project stay its own", () => {
  const project = withSkills(learned('deploy'));
  const renamed = join(project.sandbox, 'renamed');
  new Transcript(project).requests(120, ['deploy']).typed('deploy').save();
  new Transcript(project, renamed).requests(100, ['deploy']).save();
  fs.cpSync(project.root, renamed, { recursive: true });
  expect(skillsOf(project, '-C', renamed).deploy).toMatchObject({ state: 'dormant', uses: 0 });
  Object.assign(project, { root: renamed });
  fs.rmSync(join(project.sandbox, 'project'), { recursive: true });
  expect(skillsOf(project).deploy).toMatchObject({ state: 'kept', opportunity: 100, uses: 1 });
});

test.each(['was seen to be absent', 'has a new anchor'])('a skill that %s gets its own probation', (how) => {
  const project = withSkills(learned('deploy'));
  optIn(project, 'skills');
  new Transcript(project).requests(120, ['deploy']).save();
  expect(start(project)).toContain('fair trial');
  if (how.includes('absent')) {
    start(project.write({ '.claude/skills/deploy': null }));
    project.write(learned('deploy'));
  } else project.write({ ...learned('deploy', { anchor: 500 }), '.claude/autoharness/requests': '500' });
  expect(project.findings('--user', '--only', 'dormant-skill')).toEqual([]);
  expect(start(project)).toBe('');
  new Transcript(project).requests(20, ['deploy']).save();
  expect(skillsOf(project).deploy).toMatchObject({ state: 'probation', opportunity: 20 });
});

test('a new skill keeps the requests that came after the last look', () => {
  const project = withSkills();
  project.run('skills');
  new Transcript(project.write(learned('deploy'))).requests(120, ['deploy']).save();
  expect(skillsOf(project).deploy).toMatchObject({ state: 'dormant', opportunity: 120 });
});

test('an undone archive forgets no use, and a restore says what it forgot', () => {
  const project = withSkills(learned('deploy'), learned('idle'));
  new Transcript(project).requests(120, ['deploy', 'idle']).typed('deploy').save();
  project.run('skills', 'archive', 'deploy', 'idle', '--execute');
  expect(project.json('skills').result.others).toEqual([]);
  project.run('undo');
  new Transcript(project).requests(100, ['deploy']).save();
  expect(skillsOf(project)).toMatchObject({ deploy: { state: 'kept', uses: 1 }, idle: { state: 'probation' } });
  project.run('skills', 'archive', 'deploy', '--execute');
  project.run('skills', 'restore', 'deploy');
  new Transcript(project).requests(100, ['deploy']).save();
  expect(skillsOf(project).deploy.reason).toBe('never used or read in 100 requests since it was restored');
});

test("a hook's script, a task, a skill's own page and a capital letter all hold a skill", () => {
  const names = ['hooked', 'tasked', 'paged', 'deploy', 'idle'];
  const command = 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/x.sh';
  const project = withSkills(...names.map((name) => learned(name)), {
    '.claude/settings.json': json({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } }),
    '.claude/hooks/x.sh': 'bash .claude/skills/hooked/run.sh\n',
    'package.json': json({ scripts: { idle: 'bash .claude/skills/tasked/run.sh' } }),
    '.claude/skills/used/SKILL.md': skill('used', 'See [the steps](docs/ref.md).'),
    '.claude/skills/used/docs/ref.md': 'Run /paged\n',
    'AGENTS.md': 'Use the Deploy skill.\n',
  });
  new Transcript(project)
    .requests(120, [...names, 'used'])
    .typed('used')
    .save();
  expect(project.json('skills', 'archive').result.archived.map(({ name }) => name)).toEqual(['idle']);
  expect(project.json('skills', 'archive', 'hooked', 'tasked').notes).toEqual([
    'hooked is mentioned in .claude/hooks/x.sh:1.',
    'tasked is mentioned in package.json:3.',
  ]);
});

test("a nested repository's sessions are not the project's", () => {
  const project = withSkills(learned('deploy'));
  project.git('init', '-q', 'inner');
  new Transcript(project, project.path('inner')).requests(120, ['deploy']).save();
  expect(project.json('skills').result).toMatchObject({ requests: 0, hosts: [], skills: [{ state: 'unknown' }] });
  writeHome(project, handWritten('mine'));
  expect(project.run('skills').stdout).toContain('Observed, in other projects only: Claude Code.');
});

test("one machine's verdict on a committed skill is not called a fair trial", () => {
  const project = repository(learned('deploy'));
  new Transcript(project).requests(120, ['deploy']).save();
  expect(start(project)).toContain('1 skill that teammates may use went unused or nearly so on this machine');
  expect(project.run('skills').stdout).toContain('Committed, and judged by the sessions of only 1 person: deploy.');
});

test('without a state folder, a start says that the counts are lost, and not what it should say once', () => {
  const project = withSkills(learned('deploy'));
  new Transcript(project).requests(120, ['deploy']).save();
  fs.writeFileSync(project.state, '');
  const message = start(project);
  expect(message).toContain('The counts were not kept');
  expect(message).not.toContain('fair trial');
});
