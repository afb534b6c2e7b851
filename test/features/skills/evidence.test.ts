import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ThisUser } from '../../../src/features/skills/personal.ts';
import { CHECKOUT, Project } from '../../support/project.ts';
import { handWritten, learned, skillsOf, Transcript, withSkills, writeHome } from '../../support/skills.ts';

const SAMPLES = join(CHECKOUT, '../shared/samples/transcripts');

describe.skipIf(!fs.existsSync(SAMPLES))('real transcripts', () => {
  const [head = [], ...rows] = fs.existsSync(SAMPLES)
    ? fs
        .readFileSync(join(SAMPLES, 'index.tsv'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => line.split('\t'))
    : [];
  const tally = (keys: string[]) =>
    [...new Set(keys)]
      .sort()
      .map((key) => `${key}=${keys.filter((one) => one === key).length}`)
      .join(',') || '-';

  test.each(rows.map((row) => Object.fromEntries(head.map((key, at) => [key, row[at]]))))('$folder', (row) => {
    const project = new Project();
    const top = row.host === 'codex' ? '.codex/sessions/2026/01/01' : '.claude/projects/-p';
    fs.cpSync(join(SAMPLES, row.folder), join(project.home, top), { recursive: true });
    const user = new ThisUser(project.root, project.env);
    const { exposures, contacts, unread } = user.usage([]);
    const entries = [...user.log().listings.values()].flat();
    const views = contacts.filter(({ channel, path }) => channel === 'view' && path.endsWith('/SKILL.md'));
    const uses = contacts.filter(({ channel }) => !['view', 'agent'].includes(channel));
    expect({
      unread,
      requests: exposures.reduce((sum, { requests }) => sum + requests, 0),
      uses: tally(uses.map(({ name, channel }) => `${name}/${channel}`)),
      views: tally(views.map(({ path }) => basename(dirname(path)))),
      listed: new Set(entries.map(([name]) => name)).size,
      nameOnly: new Set(entries.filter(([, isDescribed]) => !isDescribed).map(([name]) => name)).size,
    }).toEqual({
      unread: [],
      requests: Number(row.requests),
      uses: row.uses_by_skill,
      views: row.views_by_folder,
      listed: Number(row.listed_names),
      nameOnly: Number(row.name_only_names),
    });
  });
});

test('a transcript counts the same however it arrives, and after the host has deleted it', () => {
  const project = withSkills(learned('deploy'));
  const session = new Transcript(project).requests(3, ['deploy']).typed('deploy');
  const { file } = session.tool('Skill', { skill: 'deploy' }, true).tool('Skill', { skill: 'deploy' }).save();
  const whole = fs.readFileSync(file);
  fs.writeFileSync(file, '');
  for (let at = 0; at < whole.length; at += 211) {
    fs.appendFileSync(file, whole.subarray(at, at + 211));
    new ThisUser(project.root, project.env).usage([]);
  }
  expect(skillsOf(project).deploy).toMatchObject({ opportunity: 4, uses: 2 });
  fs.rmSync(file);
  expect(skillsOf(project).deploy).toMatchObject({ opportunity: 4, uses: 2 });
  expect(fs.readFileSync(join(project.state, 'skill-evidence.jsonl'), 'utf8')).not.toContain('private');
});

test('a fork repeats its parent, which counts once', () => {
  const project = withSkills(learned('deploy'));
  const parent = new Transcript(project).requests(49, ['deploy']).typed('deploy').save();
  const fork = new Transcript(project);
  fork.records.push(...parent.records);
  fork.requests(7).save();
  expect(skillsOf(project).deploy).toMatchObject({ opportunity: 57, uses: 1 });
});

test('bad lines are passed over, CRLF changes nothing, and a torn log loses no count', () => {
  const project = withSkills(learned('deploy'));
  const { file } = new Transcript(project).requests(5, ['deploy']).save();
  fs.writeFileSync(file, `\uFEFF${fs.readFileSync(file, 'utf8').replaceAll('\n', '\r\n{"user":\r\n[1]\r\n\r\n')}`);
  expect(skillsOf(project).deploy.opportunity).toBe(5);
  fs.appendFileSync(join(project.state, 'skill-evidence.jsonl'), '{"version":1,"requests":[{"ho');
  new Transcript(project).requests(2, ['deploy']).save();
  expect([skillsOf(project).deploy.opportunity, skillsOf(project).deploy.opportunity]).toEqual([7, 7]);
});

test('a transcript that cannot be read is named, and adds no opportunity', () => {
  const project = withSkills(learned('deploy'));
  writeHome(project, { '.codex/sessions/2026/01/01/rollout-a.jsonl.zst': 'not compressed at all' });
  const { notes, result } = project.json('skills');
  expect(notes).toEqual([expect.stringMatching(/^1 transcript could not be read, such as .*rollout-a/)]);
  expect(result.skills[0].state).toBe('unknown');
});

test('Codex: root aliases, a mention, and a read through the exec wrapper, under CODEX_HOME', () => {
  const project = withSkills(...['named', 'opened', 'idle'].map((name) => handWritten(name, '.agents/skills')));
  const top = project.path('.agents/skills');
  const message = (role: string, text: string) => ['response_item', { type: 'message', role, content: [{ text }] }];
  const entries = ['named', 'opened', 'idle'].map((name) => `- ${name}: About it (file: r0/${name}/SKILL.md)`);
  const records = [
    ['session_meta', { id: 'a', cwd: project.root }],
    message('developer', `<skills_instructions>\n### Skill roots\n- \`r0\` = \`${top}\`\n${entries.join('\n')}\n`),
    ...[1, 2].flatMap((turn) => [
      ['event_msg', { type: 'task_started', turn_id: `t${turn}` }],
      ['event_msg', { type: 'user_message', message: 'try $idle' }],
    ]),
    message('user', `<skill>\n<name>named</name>\n<path>${top}/named/SKILL.md</path>`),
    [
      'response_item',
      {
        type: 'custom_tool_call',
        name: 'exec',
        call_id: 'c',
        input: 'await tools.exec_command({cmd: "cat .agents/skills/opened/SKILL.md"})',
      },
    ],
  ];
  project.env.CODEX_HOME = join(project.home, 'moved');
  writeHome(project, {
    'moved/archived_sessions/rollout-a.jsonl': records
      .map(([type, payload]) => `${JSON.stringify({ type, payload })}\n`)
      .join(''),
  });
  expect(
    Object.values(skillsOf(project)).map(({ name, opportunity, channels }) => [name, opportunity, channels]),
  ).toEqual([
    ['idle', 2, {}],
    ['named', 2, { mention: 1 }],
    ['opened', 2, { read: 1 }],
  ]);
});

test("teammates' exports hold only counts, and merge once", () => {
  const [mine, theirs] = [1, 2].map(() => withSkills(learned('deploy'), learned('idle')));
  new Transcript(mine).requests(120, ['deploy', 'idle']).save();
  new Transcript(theirs).requests(29, ['deploy', 'idle']).typed('deploy').save();
  expect(skillsOf(mine).deploy.state).toBe('dormant');
  const [own, other] = [mine, theirs].map((project) => project.run('skills', 'export').stdout);
  expect(other).not.toMatch(/private|\/|2026/);
  mine.write({ 'team/a.json': other, 'team/a again.json': `\uFEFF${other}`, 'team/me.json': own });
  expect(mine.json('skills', '--evidence', 'team').result).toMatchObject({
    people: 2,
    skills: [
      { name: 'deploy', state: 'kept', opportunity: 150, uses: 1 },
      { name: 'idle', state: 'dormant', opportunity: 150 },
    ],
  });
  mine.write({ 'team/b.json': '{"skills": 3}' });
  expect(mine.json('skills', 'archive', '--evidence', 'team', '--execute')).toMatchObject({
    exit: 2,
    error: { code: 'invalid-evidence' },
  });
});
