import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, type Project, repository, source } from '../support/project.ts';
import {
  handWritten,
  hook,
  learned,
  optIn,
  skillsOf,
  startHook,
  Transcript,
  withDeadlines,
  withSkills,
  workersDone,
  writeHome,
} from '../support/skills.ts';

const start = (project, payload = {}) => hook(project, 'session-start', payload);
const pause = () => new Promise((resolve) => setTimeout(resolve, 50));

function withDormant(...files) {
  const project = withSkills(learned('idle'), learned('busy'), ...files);
  new Transcript(project).requests(150, ['idle', 'busy', 'mine', 'shared']).typed('busy').save();
  return project;
}

test.each([
  ['nothing', ''],
  ['no JSON', 'hello'],
  ['bytes', new Uint8Array([0, 255, 254])],
  ['a list', '[1]'],
  ['wrong types', '{"cwd":5,"source":{},"workspace_roots":"x"}'],
  ['a folder that is gone', '{"cwd":"/no/such/folder"}'],
  ['5 MB', ' '.repeat(5 << 20)],
])('given %s, a hook exits with 0 and is silent when all is well', async (_, input) => {
  const project = repository({ 'CLAUDE.md': 'Be brief.\n' });
  for (const event of ['session-start', 'prompt', 'stop', 'session-end'])
    expect(hook(project, event, input)).toMatchObject({ status: 0, stdout: '', stderr: '' });
  await workersDone(project);
});

test('no wrong argument, open stdin or broken set-up makes it fail', async () => {
  const project = repository({ 'harness-gc.json': '{ "skills": ' });
  for (const args of [['hook'], ['hook', 'stop', '--what'], ['-C', 'gone', 'hook', 'session-start']])
    expect(project.run(...args).status).toBe(0);
  expect(await startHook(project, 'session-start')).toMatchObject({
    status: 0,
    message: expect.stringContaining('harness-gc.json:1'),
  });
  project.write({ 'harness-gc.json': null });
  project.env.HARNESS_GC_STATE = `${process.execPath}/state`;
  expect(start(project)).toMatchObject({ status: 0, stdout: '' });
});

test('the agent is warned of proven stale instructions, for as long as they are stale', async () => {
  const project = repository({ 'CLAUDE.md': 'Read `src/auth.ts` first.\n', 'src/auth.ts': source('auth') });
  const context = async () => {
    await pause();
    return start(project).context;
  };
  expect(await context()).toBe('');
  project.move('src/auth.ts', 'src/identity.ts');
  expect(await context()).toContain('- CLAUDE.md:1: src/auth.ts was moved to src/identity.ts');
  expect(await context()).toContain('src/auth.ts was moved');
  fs.writeFileSync(project.path('CLAUDE.md'), 'Read `src/identity.ts`.\n');
  expect(await context()).toBe('');
  project.write({ 'src/deep/CLAUDE.md': 'See @gone.md\n', ...learned('fresh') });
  expect(await context()).toContain('- fresh (project)');
  writeHome(project, learned('own'));
  expect(await context()).toContain('- own (global)');
});

test('it speaks only of the files that this host has loaded, and counts what is accepted there', () => {
  const files = ['CLAUDE.md', 'AGENTS.md', 'docs/style.md', 'web/CLAUDE.md', 'web/AGENTS.md', '.claude/commands/go.md'];
  const pages = Object.fromEntries(files.map((file) => [file, 'Read `src/auth.ts` first.\n']));
  pages['CLAUDE.md'] += '\n@docs/style.md\n';
  const project = repository({ ...pages, 'src/auth.ts': source('auth'), 'src/mail.ts': source('mail') });
  project.move('src/auth.ts', 'src/identity.ts');
  const named = (payload: object) => start(project, payload).context.match(/(?<=^- )[^:]+/gm);
  expect(named({})).toEqual(['CLAUDE.md', 'docs/style.md']);
  expect(named({ cwd: project.path('web') })).toEqual(['CLAUDE.md', 'docs/style.md', 'web/CLAUDE.md']);
  expect(named({ transcript_path: null })).toEqual(['AGENTS.md']);
  expect(named({ transcript_path: null, cwd: project.path('web') })).toEqual(['AGENTS.md', 'web/AGENTS.md']);

  project.commit('Say more', { 'docs/style.md': 'Read `src/auth.ts` first.\n\nThen `src/mail.ts`.\n' });
  project.run('baseline');
  expect(start(project).context).toBe('');
  project.move('src/mail.ts', 'src/post.ts');
  expect(start(project).context).toMatch(/:\n- docs\/style.md:3: .*\nNot listed: 2 accepted in the baseline.$/);
});

test('an unchanged project needs no second look', async () => {
  const project = withDormant();
  writeHome(project, { '.claude.json': '{}' });
  await pause();
  const { context } = start(project);
  new Transcript(project).requests(3, ['idle']).save();
  writeHome(project, { '.claude/history.jsonl': '{}', '.claude.json': '{ }', 'notes.txt': '' });

  project.env.NODE_OPTIONS = `--require ${project.sandbox}/no-workers.cjs`;
  fs.writeFileSync(
    join(project.sandbox, 'no-workers.cjs'),
    "if (process.argv.includes('--as-worker')) process.exit(1);",
  );
  expect(start(project).context).toBe(context);
  fs.rmSync(join(project.home, '.claude/projects'), { recursive: true });
  expect(skillsOf(project).idle.opportunity).toBe(154);
});

test('a hook answers by its deadline, however slow the work is', async () => {
  const project = withDormant();
  const [slow, release] = ['slow.cjs', 'release'].map((name) => join(project.sandbox, name));
  fs.writeFileSync(
    slow,
    `while (process.argv.includes('--as-worker') && !require('fs').existsSync(${JSON.stringify(release)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);`,
  );
  project.env.NODE_OPTIONS = `--require ${slow}`;
  expect(withDeadlines(project, () => hook(project, 'session-end'))).toMatchObject({ status: 0, stdout: '' });
  fs.writeFileSync(release, '');
  await workersDone(project);
  expect(fs.existsSync(join(project.state, 'skill-evidence.jsonl'))).toBe(true);
});

test('overdue rules are named until they have run', () => {
  const project = repository({ 'CLAUDE.md': 'Read `a.ts`.\n', 'a.ts': '' });
  project.run('init');
  expect(start(project).context).toMatch(/overdue.*\n- .* \(weekly, never run here\)/);
  project.run('run', '--execute', '--no-commit');
  expect(start(project).context).toBe('');
});

test("without the user's opt-in it only reports, once, and a repository cannot opt in", () => {
  const project = withDormant();
  expect(start(project).message).toContain('1 skill had a fair trial');
  expect(start(project)).toMatchObject({ message: '', context: expect.stringContaining('- idle (project)') });
  project.write({ 'harness-gc.json': json({ unattended: ['skills'] }) });
  start(project);
  expect(fs.existsSync(project.path('.claude/skills/idle'))).toBe(true);
});

test('with it, a later startup archives first and builds the index after', () => {
  const project = withDormant(handWritten('mine'), learned('shared'));
  project.git('add', '.claude/skills/shared');
  project.git('commit', '-qm', 'Share a skill');
  optIn(project, 'skills');
  for (const source of ['startup', 'resume', 'compact', 'clear'])
    expect(start(project, { source }).context).toContain('- idle (project)');

  const { context, message, reloadSkills } = start(project);
  expect(context).toBe(
    'Learned skills, by category:\ngeneral:\n- busy (project): About busy\n- shared (project): About shared',
  );
  expect(message).toContain(
    'Archived idle (never used or read in 151 requests). To bring one back: harness-gc skills restore idle',
  );
  expect(reloadSkills).toBe(true);
  expect(fs.readdirSync(project.path('.claude/skills'))).toEqual(['busy', 'mine', 'shared']);
  expect(start(project)).toMatchObject({ message: '', reloadSkills: undefined });
});

test('Codex gets no key that it does not know', () => {
  const project = withDormant();
  optIn(project, 'skills');
  start(project);
  expect(start(project, { transcript_path: null })).toMatchObject({
    message: expect.stringContaining('Archived idle'),
    reloadSkills: undefined,
  });
});

test('beside AutoHarness, its skills and its index are left to it', () => {
  const project = withDormant({ '.claude/settings.json': json({ enabledPlugins: { 'autoharness@somewhere': true } }) });
  optIn(project, 'skills');
  expect([start(project).context, start(project).context]).toEqual(['', '']);
  expect(fs.existsSync(project.path('.claude/skills/idle'))).toBe(true);
});

test('twenty hooks at once lose no count, and archive nothing twice', { timeout: 120_000 }, async () => {
  const project = withDormant();
  optIn(project, 'skills');
  start(project);
  const answers = await Promise.all(
    Array.from({ length: 20 }, () => {
      new Transcript(project).requests(4, ['busy']).typed('busy').save();
      return startHook(project, 'session-start', {});
    }),
  );
  await workersDone(project);
  expect(answers.filter(({ status, message }) => status !== 0 || /could not|cannot/.test(message))).toEqual([]);
  fs.rmSync(join(project.home, '.claude/projects'), { recursive: true });
  // Each of the twenty may have given way to another.
  start(project);
  expect(skillsOf(project).busy).toMatchObject({ opportunity: 251, uses: 21 });
  expect(fs.readdirSync(project.path('.claude/skills-archive'))).toEqual(['idle']);
  expect(project.json('log').result.runs).toHaveLength(1);
});

/** Has the idle skill moved away just before a call of `fs` for which `condition`, an expression over `path`, holds. */
function moveIdleBefore(project: Project, call: string, condition: string) {
  const [skill, preload] = [project.path('.claude/skills/idle'), join(project.sandbox, 'mover.cjs')];
  fs.writeFileSync(
    preload,
    `const fs = require('node:fs');
    const original = fs.${call};
    fs.${call} = (path, ...rest) => {
      if (${condition} && fs.existsSync(${JSON.stringify(skill)}))
        fs.renameSync(${JSON.stringify(skill)}, ${JSON.stringify(join(project.sandbox, 'moved'))});
      return original(path, ...rest);
    };`,
  );
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  return skill;
}

test.each(['SKILL.md', '.sidecar.json', 'data.bin'])(
  'a skill that another hook moves just before its %s is read is no trouble',
  (name) => {
    const project = withDormant({ '.claude/skills/idle/data.bin': 'Read only for the plan' });
    optIn(project, 'skills');
    start(project);
    const skill = moveIdleBefore(project, 'openSync', `String(path).endsWith(${JSON.stringify(`idle/${name}`)})`);
    const { message, context } = start(project);
    expect(fs.existsSync(skill)).toBe(false);
    expect([message, context]).toEqual(['', 'Learned skills, by category:\ngeneral:\n- busy (project): About busy']);
  },
);

test('a skill that another hook moves while its privacy is looked at is no trouble', () => {
  const project = withDormant();
  optIn(project, 'skills');
  start(project);
  const skill = moveIdleBefore(project, 'readdirSync', "new Error().stack.includes('leavesOf')");
  expect([start(project).message, fs.existsSync(skill)]).toEqual(['', false]);
});

test.for([
  ['a name that is no UTF-8', 'idle/caf\xe9', 'its name is not valid UTF-8'],
  ['an archive in other letter case', '../Skills-Archive', 'differs only in letter case'],
])('%s is not taken for another hook at work', ([, name, reason], { skip }) => {
  if (process.platform !== 'linux') skip('other systems allow no such name');
  const project = withDormant();
  optIn(project, 'skills');
  start(project);
  fs.writeFileSync(Buffer.concat([Buffer.from(`${project.path('.claude/skills')}/`), Buffer.from(name, 'latin1')]), '');
  expect(start(project).message).toMatch(new RegExp(`idle could not be archived\\. .*${reason}`));
});

test("a session's end reports repeated reflections, and with the opt-in merges them", async () => {
  const entry = (date: string) =>
    `- **Date**: ${date}\n- **Agent**: a\n- **Task**: Mend the import job\n- **Surprise**: The staging database rejects connections without a client certificate\n- **Proposal**: none\n- **Improvement**: none\n`;
  const log = `# Reflection Log\n\n---\n\n${entry('2026-03-01')}\n---\n\n${entry('2026-03-01')}`;
  const project = repository({ 'REFLECTION_LOG.md': log });
  const endThenStart = async () => {
    hook(project, 'session-end');
    await workersDone(project);
    return start(project).message;
  };
  expect(await endThenStart()).toMatch(/REFLECTION_LOG.md:\d+: .*reflections consolidate --session/);
  expect(await endThenStart()).toBe('');
  expect(project.git('status', '--porcelain')).toBe('');

  optIn(project, 'reflections');
  const message = await endThenStart();
  expect(project.read('REFLECTION_LOG.md').match(/Surprise/g)).toHaveLength(1);
  project.run('undo', /harness-gc undo (\S+)/.exec(message)[1]);
  expect(project.git('status', '--porcelain')).toBe('');
});
