import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, skill, source } from '../../support/project.ts';

const ONLY = ['--only', 'invalid-skill'];

test('each skill is held to the rules of the hosts that find it', () => {
  const project = repository({
    '.claude/skills/bare/SKILL.md': 'Claude Code needs no front matter.\n',
    '.claude/skills/hint/SKILL.md': skill('hint', 'A', 'argument-hint: [file] [format]\n'),
    '.claude/skills/open/SKILL.md': '---\nname: open\ndescription: A\n\nBody\n',
    '.agents/skills/bare/SKILL.md': 'Codex does.\n',
    '.agents/skills/broken/SKILL.md': skill('broken', 'A', 'tools: [a, b\n'),
    '.github/skills/named/SKILL.md': skill('other'),
  });
  expect(project.findings(...ONLY).map((finding) => finding.split(' invalid-skill')[0])).toEqual([
    '.agents/skills/bare/SKILL.md:1 error',
    '.agents/skills/broken/SKILL.md:4 error',
    '.claude/skills/bare/SKILL.md:1 warning',
    '.claude/skills/open/SKILL.md:1 error',
    '.github/skills/named/SKILL.md:2 warning',
  ]);
  project.write({ '.github/skills/named/SKILL.md': null });
  expect(project.findings(...ONLY).join()).not.toContain('.claude/skills/bare');
});

test('a support file is missing', () => {
  const body =
    'Read [the forms](references/forms.md) and `references/limits.md`.\nRun `scripts/fill.py`.\nWrite `out/report.md`.';
  const project = repository({
    '.claude/skills/pdf/SKILL.md': skill('pdf', body),
    '.claude/skills/pdf/scripts/fill.py': '',
  });
  expect(project.findings()).toEqual([
    '.claude/skills/pdf/SKILL.md:5 warning invalid-skill references/forms.md',
    '.claude/skills/pdf/SKILL.md:5 warning invalid-skill references/limits.md',
  ]);
});

test('skills that lie where no host looks, or lose their name', () => {
  const project = repository({
    '.claude/skills/loose.md': skill('loose'),
    '.claude/skills/group/deep/SKILL.md': skill('deep'),
    '.claude/skills/ship/SKILL.md': skill('ship'),
    '.claude/commands/ship.md': 'Tag and push.\n',
    '.agents/skills/a/SKILL.md': skill('same'),
    '.agents/skills/b/SKILL.md': skill('same', 'Otherwise.'),
  });
  expect(project.json('check', ...ONLY).findings.map(({ message }) => message)).toEqual([
    '2 skills are named same, so a call by name cannot tell them apart',
    '/ship never runs this command: it is shadowed by .claude/skills/ship/SKILL.md',
    'Claude Code does not find the skill in .claude/skills/group/: it looks only one folder deep',
    'no host loads this file as a skill: it must be loose/SKILL.md',
  ]);
});

test("a personal skill shadows the project's", () => {
  const project = repository({ '.claude/skills/ship/SKILL.md': skill('ship') });
  fs.mkdirSync(join(project.home, '.claude/skills/ship'), { recursive: true });
  fs.writeFileSync(join(project.home, '.claude/skills/ship/SKILL.md'), skill('ship', 'My way.'));
  expect(project.findings()).toEqual([]);
  expect(project.findings('--user')).toEqual(['.claude/skills/ship/SKILL.md:1 warning invalid-skill SKILL.md']);
});

test('a subagent lacks a key, or preloads a skill that is gone', () => {
  const project = repository({
    '.claude/agents/a.md': skill('a', 'Review.', 'skills:\n  - style\n  - audit\n  - kit:lint\n'),
    '.claude/agents/README.md': 'Our subagents.\n',
    '.claude/skills/style/SKILL.md': source('style'),
    '.claude/skills/audit/SKILL.md': source('audit'),
  });
  expect(project.findings()).toEqual([]);
  project.move('.claude/skills/style', '.claude/skills/house-style');
  project.commit('Drop audit', {
    '.claude/skills/audit/SKILL.md': null,
    '.claude/agents/b.md': '---\nname: b\n---\nB\n',
  });
  expect(project.findings()).toEqual([
    '.claude/agents/a.md:5 error invalid-skill style -> house-style (safe)',
    '.claude/agents/a.md:6 error invalid-skill audit',
    '.claude/agents/b.md:1 error invalid-skill b.md',
  ]);
});

test('a script or page that never came with the skill', () => {
  const project = repository({
    '.claude/skills/a/SKILL.md': skill('a', 'Run `scripts/extract.py`.\n\nSee references/fields.md'),
  });
  expect(project.findings().map((finding) => finding.replace(/^\S+ /, ''))).toEqual([
    'warning invalid-skill scripts/extract.py',
    'warning invalid-skill references/fields.md',
  ]);
});

test('Codex needs a description and no name, and another host in use needs both', () => {
  const project = repository({
    '.agents/skills/glaze/SKILL.md': '---\ndescription: Mixes a glaze\n---\nStir.\n',
    '.agents/skills/fire/SKILL.md': '---\nlicense: MIT\n---\nWait.\n',
  });
  const messages = () => project.json('check', ...ONLY).findings.map(({ message }) => message);
  expect(messages()).toEqual(['Codex skips this skill: it has no description']);
  project.write({ 'opencode.json': '{}' });
  expect(messages()).toEqual([
    'OpenCode skips this skill: it has no name and no description',
    'OpenCode skips this skill: it has no name',
  ]);
});
