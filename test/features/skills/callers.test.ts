import { expect, test } from 'vitest';
import { json } from '../../support/project.ts';
import { handWritten, learned, skillsOf, statesOf, Transcript, withSkills, writeHome } from '../../support/skills.ts';

test('a path into a skill keeps it where it is run, and not where it is only listed', () => {
  const run = {
    Jenkinsfile: "sh '.claude/skills/a/check.sh'",
    '.circleci/config.yml': 'working_directory: .claude/skills/b',
    'scripts/release.py': 'run(".claude/skills/c/notes.py")',
    'web/build.ps1': '& ..\\.claude\\skills\\d\\build.ps1',
  };
  const listed = {
    '.prettierignore': '.claude/skills/e/',
    'CHANGELOG.md': 'Added .claude/skills/e/run.sh',
    'skills-lock.json': json({ path: 'skills/e/SKILL.md' }),
    'tox.ini': 'commands = .claude/skills/e-two/run.sh',
  };
  const names = ['a', 'b', 'c', 'd', 'e'];
  const project = withSkills(...names.map((name) => learned(name)), run, listed);
  new Transcript(project).requests(150, names).save();
  expect(statesOf(project)).toEqual({ a: 'kept', b: 'kept', c: 'kept', d: 'kept', e: 'dormant' });
});

test.each([
  ['', 1],
  ['About it ', 0],
])('Codex offers a skill by name only where it describes none (%j)', (description, opportunity) => {
  const project = withSkills(handWritten('bare', '.agents/skills'), handWritten('other', '.agents/skills'));
  const fileOf = (name: string) => `(file: ${project.path(`.agents/skills/${name}/SKILL.md`)})`;
  const text = `<skills_instructions>\n- bare: ${fileOf('bare')}\n- other: ${description}${fileOf('other')}\n`;
  const records = [
    { type: 'session_meta', payload: { id: 'a', cwd: project.root } },
    { type: 'response_item', payload: { type: 'message', role: 'developer', content: [{ text }] } },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Go on' } },
  ];
  writeHome(project, { '.codex/sessions/rollout-a.jsonl': records.map((one) => `${JSON.stringify(one)}\n`).join('') });
  expect(skillsOf(project).bare.opportunity).toBe(opportunity);
});
