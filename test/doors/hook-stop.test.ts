import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Files, type Project, repository, source } from '../support/project.ts';
import { hook, withDeadlines } from '../support/skills.ts';

const PARTS = ['mast', 'keel', 'helm'];
const GUIDE = `# Boat\n\n${PARTS.map((part) => `The ${part} is in \`src/${part}.ts\`.\n`).join('\n')}`;

function boat(files: Files = {}) {
  const sources = [...PARTS, 'deck'].map((part) => [`src/${part}.ts`, source(part)]);
  return repository({ 'CLAUDE.md': GUIDE, ...Object.fromEntries(sources), ...files });
}

const without = (part: string): Files => ({ [`src/${part}.ts`]: null });

/** The hooks of one session. `stop` gives the parts that the agent is told of. */
function sessionIn(project: Project, id = 'one') {
  const fire = (event: string, payload: object = {}) => hook(project, event, { session_id: id, ...payload });
  return {
    fire,
    start: (source = 'startup') => fire('session-start', { source }),
    prompt: () => expect(fire('prompt')).toMatchObject({ status: 0, stdout: '', stderr: '' }),
    stop(payload: object = {}): string[] {
      const { status, stdout, stderr } = fire('stop', { stop_hook_active: false, ...payload });
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return stdout === '' ? [] : JSON.parse(stdout).reason.match(/(?<=^- \S+ src\/)\w+/gm);
    },
  };
}

function started(project: Project) {
  const session = sessionIn(project);
  session.start();
  return session;
}

test('it names what the agent made stale, once, and not what the person had changed', () => {
  const project = boat().write(without('mast'));
  const session = started(project);
  expect(session.stop()).toEqual([]);
  fs.renameSync(project.path('src/keel.ts'), project.path('src/hull.ts'));
  expect(JSON.parse(session.fire('stop').stdout)).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/stale.*\n- CLAUDE.md:5: src\/keel.ts was moved to src\/hull.ts\nBring/),
  });
  expect(session.stop()).toEqual([]);
  project.write({ 'src/keel.ts': source('keel') });
  expect(session.stop()).toEqual([]);
  project.write({ ...without('keel'), ...without('helm') });
  expect(session.stop()).toEqual(['helm']);
});

test('an agent that mends the instructions with the code hears nothing', () => {
  const project = boat();
  const session = started(project);
  project.write({ ...without('helm'), 'CLAUDE.md': GUIDE.replace(/\nThe helm.*/, '') });
  expect(session.stop()).toEqual([]);
});

test("its commits count, and the person's edits that it commits do not", () => {
  const project = boat().write({ ...without('mast'), 'AGENTS.md': 'Sails are in `src/sail.ts`.\n' });
  const session = started(project);
  project.commit('Drop the keel', without('keel'));
  project.git('checkout', '-qb', 'work');
  project.commit('Drop the helm', without('helm'));
  expect(session.stop()).toEqual(['keel', 'helm']);
});

const BRINGS: Record<string, string[][]> = {
  'a merge': [['merge', '-q', '--no-edit', 'theirs']],
  'a rebase': [['rebase', '-q', 'theirs']],
  'a pull': [['pull', '-q', '--rebase', '.', 'theirs']],
  'a pick': [['cherry-pick', 'theirs']],
  'a visit to another branch': [
    ['checkout', '-q', 'theirs'],
    ['checkout', '-q', 'main'],
  ],
};

test.each(Object.keys(BRINGS))("what %s brings is not the agent's, and its work before and after still is", (name) => {
  const project = boat();
  project.git('checkout', '-qb', 'theirs');
  project.commit('Drop the mast', without('mast'));
  project.git('checkout', '-q', 'main');
  const session = started(project);
  project.commit('Drop the keel', without('keel'));
  for (const args of BRINGS[name]) project.git(...args);
  project.write(without('helm'));
  expect(session.stop()).toEqual(['keel', 'helm']);
});

test('a checkout, a stash, a squash and a merge that has stopped are no break', () => {
  const project = boat();
  project.commit('Drop the mast', without('mast'));
  project.git('checkout', '-qb', 'theirs');
  project.commit('Drop the keel', { ...without('keel'), 'src/deck.ts': 'theirs\n' });
  project.git('checkout', '-q', 'main');
  project.write({ 'CLAUDE.md': GUIDE.replace(/\nThe mast.*/, '') });
  const session = started(project);
  project.git('stash', '-q');
  project.git('checkout', '-q', 'theirs');
  expect(session.stop()).toEqual([]);
  project.git('checkout', '-q', 'main');
  project.git('reset', '-q', '--soft', 'HEAD~');
  expect(session.stop()).toEqual([]);
  project.commit('Squash', { 'src/deck.ts': 'ours\n' });
  expect(() => project.git('merge', '-q', 'theirs')).toThrow();
  expect(session.stop()).toEqual([]);
  project.commit('Merge', { 'src/deck.ts': 'both\n' });
  expect(session.stop()).toEqual([]);
});

test("a rebase that has stopped at the person's commit is no break", () => {
  const project = boat();
  project.git('branch', 'work');
  project.commit('Paint the deck', { 'src/deck.ts': 'red\n' });
  project.git('checkout', '-q', 'work');
  project.commit('Drop the keel', { ...without('keel'), 'src/deck.ts': 'blue\n' });
  const session = started(project);
  expect(() => project.git('rebase', '-q', 'main')).toThrow();
  expect(session.stop()).toEqual([]);
  project.write({ 'src/deck.ts': 'both\n' }).git('add', '-A');
  project.git('-c', 'core.editor=true', 'rebase', '--continue');
  project.write(without('helm'));
  expect(session.stop()).toEqual(['helm']);
});

test("the person's edits between turns are theirs, while an interruption or a compaction loses nothing", () => {
  const project = boat();
  const session = started(project);
  session.prompt();
  expect(session.stop()).toEqual([]);
  project.write(without('mast'));
  session.prompt();
  project.write(without('keel'));
  session.prompt();
  session.start('compact');
  expect(session.stop()).toEqual(['keel']);
});

/** A session of Claude Code. `call` writes the agent's answer to the transcript, with these tools. */
function withTranscript(project: Project) {
  const session = sessionIn(project);
  const payload = { transcript_path: join(project.home, 'session.jsonl') };
  const record = (type: string, content: unknown) =>
    fs.appendFileSync(payload.transcript_path, `${JSON.stringify({ type, message: { content } })}\n`);
  return {
    record,
    call: (...names: string[]) =>
      record('assistant', [{ type: 'text', text: 'So' }, ...names.map((name) => ({ type: 'tool_use', name }))]),
    prompt: () => session.fire('prompt', payload),
    stop: () => session.stop(payload),
  };
}

test('what others change while an agent only reads is not told to it, also when it was interrupted', () => {
  const project = boat();
  const session = withTranscript(project);
  session.call('Bash');
  session.prompt();
  session.call('Read', 'Grep');
  project.write(without('mast'));
  expect(session.stop()).toEqual([]);

  session.prompt();
  session.call();
  project.write(without('keel'));
  session.prompt();
  session.call('Read', 'mcp__files__remove');
  project.write(without('helm'));
  expect(session.stop()).toEqual(['helm']);
});

test('a transcript that lags, or a task in the background, excuses nothing', () => {
  const project = boat();
  const session = withTranscript(project);
  session.prompt();
  session.record('user', 'Drop the mast');
  project.write(without('mast'));
  expect(session.stop()).toEqual(['mast']);
  project.write(without('keel'));
  session.record('user', '<task-notification>done</task-notification>');
  session.call();
  expect(session.stop()).toEqual(['keel']);
});

test("where git is too slow for the prompt's hook, the person's earlier edits are still theirs", () => {
  const project = boat({ 'lib/oar.ts': source('oar'), 'lib/rope.ts': '', 'AGENTS.md': 'Row with `lib/oar.ts`.\n' });
  const session = started(project);
  project.write({ 'lib/oar.ts': null });
  const { PATH } = project.env;
  fs.writeFileSync(join(project.sandbox, 'git'), '#!/bin/sh\nexec sleep 3\n', { mode: 0o755 });
  project.env.PATH = `${project.sandbox}:${PATH}`;
  withDeadlines(project, session.prompt);
  project.env.PATH = PATH;
  project.write(without('helm'));
  const { reason } = JSON.parse(session.fire('stop').stdout);
  expect(reason.match(/^- \S+ \S+/gm)).toEqual(['- CLAUDE.md:7: src/helm.ts']);
});

test('it never keeps an agent twice in a row, and says the rest after the next turn', () => {
  const project = boat();
  const session = started(project);
  project.write(without('mast'));
  expect([session.stop({ stop_hook_active: true }), session.stop({ loop_count: 1 })]).toEqual([[], []]);
  session.prompt();
  expect(session.stop()).toEqual(['mast']);
});

test('an answer that came too late goes with the next prompt, once', () => {
  const project = boat();
  const session = started(project);
  const preload = join(project.sandbox, 'late.cjs');
  fs.writeFileSync(
    preload,
    "if (process.argv.includes('--as-worker')) Date.now = ((now) => () => now() + 600_000)(Date.now);",
  );
  project.write(without('mast')).env.NODE_OPTIONS = `--require ${preload}`;
  expect(session.stop()).toEqual([]);
  expect(JSON.parse(session.fire('prompt').stdout).hookSpecificOutput).toEqual({
    hookEventName: 'UserPromptSubmit',
    additionalContext: expect.stringContaining('- CLAUDE.md:3: src/mast.ts'),
  });
  expect(session.stop()).toEqual([]);
  session.prompt();
});

test('each session has its own memory, which ends with it', () => {
  const project = boat({ 'notes.txt': '' }).write({ 'notes.txt': 'Not committed' });
  const [first, second] = [started(project), sessionIn(project, 'two')];
  project.write(without('mast'));
  second.start();
  expect([second.stop(), first.stop()]).toEqual([[], ['mast']]);
  const kept = () => fs.readdirSync(join(project.state, 'cache-v1')).filter((name) => name.startsWith('turn-'));
  expect(kept()).toHaveLength(2);
  first.fire('session-end', { cwd: project.home });
  expect(kept()).toHaveLength(1);
});

test('with no start on record, what is older than the transcript was there before', async () => {
  const project = boat({ 'lib/oar.ts': source('oar'), 'lib/rope.ts': '', 'AGENTS.md': 'Row with `lib/oar.ts`.\n' });
  const pause = () => new Promise((resolve) => setTimeout(resolve, 30));
  project.write({ 'lib/oar.ts': null });
  await pause();
  const transcript = join(project.home, 'session.jsonl');
  fs.writeFileSync(transcript, '');
  await pause();
  project.write(without('helm'));
  const { reason } = JSON.parse(sessionIn(project).fire('stop', { transcript_path: transcript }).stdout);
  expect(reason.match(/^- \S+ \S+/gm)).toEqual(['- CLAUDE.md:7: src/helm.ts']);
});

test('a failure is silent, and what cannot be remembered is not said', () => {
  const project = boat();
  const session = started(project);
  project.write({ ...without('mast'), 'harness-gc.json': '{ "ignore": ' });
  expect(session.stop()).toEqual([]);
  project.write({ 'harness-gc.json': null });
  project.env.HARNESS_GC_STATE = `${process.execPath}/state`;
  expect(session.stop()).toEqual([]);
  project.env.HARNESS_GC_STATE = project.state;
  expect(session.stop()).toEqual(['mast']);
});

test("a turn that changes nothing starts no worker, and no turn runs the repository's filters", () => {
  const project = boat({ '.gitattributes': '*.ts filter=spy\n' });
  const [trace, preload] = ['trace', 'preload.cjs'].map((name) => join(project.sandbox, name));
  for (const key of ['clean', 'process']) project.git('config', `filter.spy.${key}`, `touch '${trace}'; cat`);
  project.git('config', 'filter.spy.required', 'true');
  project.write({ 'src/deck.ts': source('DECK'), 'draft.txt': 'Mine' });
  const session = started(project);
  const spy = `require('node:fs').writeFileSync(${JSON.stringify(trace)}, '')`;
  fs.writeFileSync(preload, `if (process.argv.includes('--as-worker')) ${spy};`);
  project.env.NODE_OPTIONS = `--require ${preload}`;
  session.prompt();
  expect([session.stop(), fs.existsSync(trace)]).toEqual([[], false]);
  project.write(without('mast'));
  expect([session.stop(), fs.existsSync(trace)]).toEqual([['mast'], true]);
});
