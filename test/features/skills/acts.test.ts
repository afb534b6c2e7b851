import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skill } from '../../support/project.ts';
import { handWritten, learned, skillsOf, statesOf, Transcript, withSkills, writeHome } from '../../support/skills.ts';

function tried(...files) {
  const project = withSkills(...files);
  new Transcript(project).requests(150, ['idle', 'mine', 'other']).save();
  return project;
}

test('promise 6: archiving previews, moves whole folders beside the skills, says why in the log, and can be undone', () => {
  const sidecar = '{"created_by":"agent","calls":0,"theirs":[1]}';
  const project = tried(learned('idle'), handWritten('mine'), {
    '.claude/skills/idle/.sidecar.json': sidecar,
    '.claude/skills/mine/notes.tmp': 'keep me',
  });
  const status = () => project.git('status', '--porcelain', '-uall');
  const before = status();
  expect(project.run('skills', 'archive').stdout).toContain('mine is dormant, and stays: it was written by hand');
  expect(status()).toBe(before);

  expect(project.json('skills', 'archive', '--execute').plan).toEqual([
    { op: 'move', path: '.claude/skills/idle', to: '.claude/skills-archive/idle' },
  ]);
  expect(project.read('.claude/skills-archive/idle/.sidecar.json')).toBe(sidecar);
  expect(project.read('.claude/skills/mine/notes.tmp')).toBe('keep me');
  expect(statesOf(project)).toEqual({ idle: 'archived', mine: 'dormant' });
  expect(project.run('log').stdout).toContain('Archived idle (never used or read in 150 requests)');
  expect(project.findings()).toEqual([]);
  project.run('undo');
  expect(status()).toBe(before);
});

test('a restored skill starts a new probation', () => {
  const project = tried(learned('idle'));
  project.run('skills', 'archive', '--execute');
  expect(project.run('skills', 'restore', 'idle').status).toBe(0);
  new Transcript(project).requests(20, ['idle']).save();
  expect(skillsOf(project).idle).toMatchObject({ state: 'probation', opportunity: 20 });
});

test('nothing is ever written over', () => {
  const project = tried(learned('idle'), { '.claude/skills-archive/idle/SKILL.md': skill('idle', 'The first.') });
  expect(project.json('skills', 'restore', 'idle')).toMatchObject({ exit: 3, error: { code: 'target-exists' } });
  project.run('skills', 'archive', '--execute');
  expect(project.read('.claude/skills-archive/idle/SKILL.md')).toContain('The first.');
  project.run('skills', 'restore', 'idle~2');
  expect(project.read('.claude/skills/idle/SKILL.md')).toBe(skill('idle'));
});

test('what AutoHarness archived is listed, and can be restored', () => {
  const project = tried(learned('old', {}, '.claude/skills/.archive'));
  expect(statesOf(project)).toEqual({ old: 'archived' });
  project.run('skills', 'restore', 'old');
  expect(project.read('.claude/skills/old/SKILL.md')).toBe(skill('old'));
});

test('promise 5: adopting keeps the history, and a pin holds until it is taken out', () => {
  const policy = '{\r\n\t// Ours.\r\n\t"version": 1\r\n}\r\n';
  const project = tried(handWritten('mine'), { 'harness-gc.json': policy });
  project.run('skills', 'adopt', 'mine');
  expect(skillsOf(project).mine).toMatchObject({ managed: true, state: 'dormant', opportunity: 150 });
  expect(project.read('harness-gc.json')).toContain('{\r\n\t// Ours.\r\n\t"version": 1,\r\n');
  project.run('skills', 'pin', 'mine');
  expect(project.json('skills', 'archive').plan).toEqual([]);
  project.run('skills', 'unpin', 'mine');
  expect(project.json('skills', 'archive').plan).toHaveLength(1);
});

test('a linked skill goes only by name, with its links, and what mentions it is listed', () => {
  const project = tried(learned('idle', {}, '.agents/skills'), {
    '.claude/skills/idle': { link: '../../.agents/skills/idle' },
  });
  expect(project.json('skills', 'archive').result.kept).toEqual([
    { name: 'idle', reason: expect.stringContaining('linked') },
  ]);
  project.write({ 'CLAUDE.md': '# Notes\n\nRun /idle first.\n' });
  const { plan, notes } = project.json('skills', 'archive', 'idle', '--execute');
  expect(plan.map(({ path }) => path).sort()).toEqual(['.agents/skills/idle', '.claude/skills/idle']);
  expect(notes).toContain('idle is mentioned in CLAUDE.md:3.');
  project.run('skills', 'restore', 'idle');
  expect(project.read('.claude/skills/idle/SKILL.md')).toBe(skill('idle'));
});

test('muting sets an override for Claude Code and a policy for Codex, and keeps the other settings', () => {
  const project = tried(handWritten('mine'), handWritten('other', '.agents/skills'), {
    '.claude/settings.local.json': '{ "model":"x" }\n',
  });
  expect(project.run('skills', 'mute', 'mine', 'other').status).toBe(0);
  expect(JSON.parse(project.read('.claude/settings.local.json'))).toEqual({
    model: 'x',
    skillOverrides: { mine: 'user-invocable-only' },
  });
  expect(project.read('.claude/settings.local.json')).toContain('{ "model":"x"');
  expect(project.read('.agents/skills/other/agents/openai.yaml')).toContain('allow_implicit_invocation: false');
  expect(Object.values(skillsOf(project)).map(({ tokens }) => tokens)).toEqual([0, 0]);
  expect(project.json('skills', 'mute', 'mine').executed).toBe(false);
});

test('a global skill is archived in the home folder, and undone there', () => {
  const project = withSkills();
  writeHome(project, handWritten('mine'));
  expect(project.json('skills', 'archive', 'mine', '--execute').executed).toBe(true);
  expect(fs.readdirSync(join(project.home, '.claude/skills-archive'))).toEqual(['mine']);
  expect(project.run('undo').status).toBe(0);
  expect(fs.readdirSync(join(project.home, '.claude/skills'))).toEqual(['mine']);
});

test('a wrong or ambiguous name changes nothing', () => {
  const project = tried(handWritten('mine'));
  expect(project.json('skills', 'archive', 'mien', '--execute').error).toMatchObject({
    code: 'unknown-skill',
    hint: 'Did you mean "mine"?',
  });
  writeHome(project, handWritten('mine'));
  expect(project.json('skills', 'archive', 'mine', '--execute').error.hint).toBe(
    'Give one of: .claude/skills/mine, ~/.claude/skills/mine',
  );
});

test('the index has the managed skills, by category', () => {
  const project = tried(learned('idle'), learned('other'), handWritten('mine'), {
    '.claude/skills/other/SKILL.md': skill('other', 'Do it.', 'category: build\n'),
  });
  expect(project.run('skills', 'index').stdout).toBe(
    'build:\n- other (project): About other\ngeneral:\n- idle (project): About idle\n',
  );
});

test('unmute takes a mute back, and both accept --execute', () => {
  const project = tried(handWritten('mine'), handWritten('other', '.agents/skills'));
  for (const act of ['mute', 'unmute']) {
    expect(project.json('skills', act, 'mine', 'other', '--execute').executed).toBe(true);
    expect(Object.values(skillsOf(project)).map(({ tokens }) => tokens > 0)).toEqual(Array(2).fill(act === 'unmute'));
  }
  expect(project.json('skills', 'unmute', 'mine', 'other').executed).toBe(false);
});

test('muting a skill never mutes the global one of its name', () => {
  const project = tried(handWritten('mine'));
  writeHome(project, handWritten('mine'));
  expect(project.json('skills', 'mute', '.claude/skills/mine')).toMatchObject({
    exit: 3,
    error: { code: 'cannot-mute' },
  });
});

test('an export into a missing folder says what to do', () => {
  expect(withSkills().run('skills', 'export', '--output', 'team/a.json').stderr).toContain('Make that folder first');
});

test('a committed skill that no session has seen is not said to be judged by 0 people', () => {
  const project = withSkills(learned('deploy'));
  project.git('init', '-q');
  project.commit('Add a skill');
  expect(project.run('skills', 'archive', 'deploy').stdout).toContain('judged without a transcript of this project');
});
