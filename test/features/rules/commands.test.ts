import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { token } from '../../core/secrets/samples.ts';
import { treeOf } from '../../support/plans.ts';
import { type Files, json, repository } from '../../support/project.ts';
import { FIXING, harness, isRunning, rule, statuses } from '../../support/rules.ts';
import { skipOnWindows } from '../../support/systems.ts';

function withScript(script: string, fields: Record<string, string> = {}, files: Files = {}) {
  skipOnWindows('programs that start with #!');
  const project = repository({
    'HARNESS.md': harness(rule('Own', { Tool: '`./tools/own.sh`', ...fields })),
    'tools/own.sh': `#!/bin/sh\n${script}\n`,
    'notes.txt': 'one\ntwo\n',
    ...files,
  });
  fs.chmodSync(project.path('tools/own.sh'), 0o755);
  project.commit('Make it executable');
  return project;
}

test('a command runs only when trusted, and only as it was approved', () => {
  const project = withScript('. "$(dirname "$0")/lib.sh"', {}, { 'tools/lib.sh': 'touch "$HOME/ran"\n' });
  const ran = () => {
    fs.rmSync(join(project.home, 'ran'), { force: true });
    const [{ status, reason }] = project.json('run', '--execute').result.rules;
    return [status, reason, fs.existsSync(join(project.home, 'ran'))];
  };
  expect(ran()).toEqual(['skipped', 'its command needs your approval: run `harness-gc trust`', false]);
  expect(project.json('trust').result.commands).toEqual([
    { command: './tools/own.sh', scripts: ['tools/lib.sh', 'tools/own.sh'], status: 'trusted' },
  ]);
  expect(ran()).toEqual(['passed', undefined, true]);
  project.write({ 'notes.txt': 'other\n' });
  expect(ran()[2]).toBe(true);
  project.write({ 'tools/lib.sh': 'touch "$HOME/ran" # changed\n' });
  expect(ran()).toEqual(['skipped', expect.stringContaining('has changed since you approved it'), false]);
});

test('trust covers the task behind a command, and nothing else of its manifest', () => {
  const scripts = { docs: 'npm run inner', inner: 'node tools/a.js', other: 'true' };
  const project = repository({
    'HARNESS.md': harness(rule('Own', { Tool: 'npm run docs' })),
    'package.json': json({ scripts }),
    'tools/a.js': '',
  });
  const statusAfter = (files: Files) => {
    project.run('trust');
    return project.write(files).json('trust', '--dry-run').result.commands[0].status;
  };
  expect(statusAfter({ 'package.json': json({ version: '2.0.0', scripts: { ...scripts, other: 'false' } }) })).toBe(
    'trusted',
  );
  expect(statusAfter({ 'package.json': json({ scripts: { ...scripts, predocs: 'false' } }) })).toBe('changed');
  expect(statusAfter({ 'tools/a.js': '1' })).toBe('changed');
});

test('a script that an earlier command rewrites does not run', () => {
  const project = withScript('true');
  project.commit('Add a rule', {
    'HARNESS.md': harness(
      rule('First', { Tool: '`echo "exit 0" | tee -a tools/*`' }),
      rule('Own', { Tool: './tools/own.sh' }),
    ),
  });
  project.run('trust');
  expect(statuses(project.json('run', '--execute'))).toEqual({ First: 'passed', Own: 'failed' });
});

test('a command that is not to fix runs in place only with --execute, and the files that it changes are named', () => {
  const project = withScript(
    'echo three >> notes.txt; touch new.txt ignored.log; rm old.txt; echo Done',
    {},
    { 'old.txt': '', '.gitignore': '*.log\n' },
  );
  const before = treeOf(project.root, 'all');
  expect(project.json('run', '--trust').result.rules).toMatchObject([
    { changedFiles: [], output: ['Done'], notes: [expect.stringContaining('would change new.txt, notes.txt')] },
  ]);
  expect(treeOf(project.root, 'all')).toEqual(before);
  expect(project.json('run', '--trust', '--execute').result.rules).toMatchObject([
    { status: 'passed', changedFiles: ['new.txt', 'notes.txt', 'old.txt'], output: ['Done'] },
  ]);
  expect(project.run('run', '--trust', '--execute').stdout).toContain('its command changed new.txt, notes.txt');
});

test.each([{}, FIXING])('promise 1: no variable, link or installed package leads a preview back, with %j', (fields) => {
  const script = `set -e; grep -q local .env; test -f build/out.js; test -f vendor/lib/a.txt
echo 1 >> "$WORKSPACE/.env"; echo 2 >> build/latest; echo 3 >> node_modules/self/.env; echo 4 >> shared.cfg
echo 5 >> "$(cat .venv/lib/self.pth)/.env"; git tag made; rm -r build vendor/lib/a.txt`;
  const project = withScript(script, fields, { '.gitignore': '.env\nbuild\nnode_modules\n.venv\n*.cfg\n' });
  project.write({
    '.env': 'local\n',
    '../shared.cfg': '',
    'shared.cfg': { link: join(project.sandbox, 'shared.cfg') },
    'build/out.js': '',
    'build/latest': { link: project.path('build/out.js') },
    'node_modules/self': { link: project.root },
    '.venv/lib/self.pth': project.root,
    'vendor/lib/a.txt': '',
  });
  project.git('init', '-q', 'vendor/lib');
  project.env.WORKSPACE = project.root;
  const before = treeOf(project.root, 'all');
  expect(statuses(project.json('run', '--trust'))).toEqual({ Own: 'passed' });
  expect([treeOf(project.root, 'all'), project.git('tag'), project.read('../shared.cfg')]).toEqual([before, '', '']);
});

test("the project's own path means the copy in a command, and a script that has it is named", () => {
  const project = withScript('');
  const preview = (Tool: string) =>
    project.write({ 'HARNESS.md': harness(rule('Own', { Tool })) }).json('run', '--trust').result.rules[0];
  expect(preview(`\`echo 3 >> ${project.path('notes.txt')}\``)).toMatchObject({ status: 'passed', changedFiles: [] });
  project.write({ 'tools/own.sh': `echo 3 >> ${project.path('notes.txt')}` });
  expect(preview('`sh tools/own.sh`').changedFiles).toEqual(['notes.txt']);
});

test.each([
  ['is up to date with an ignored input', 'sort parts/* > notes.txt', 'one\ntwo\n', []],
  ['would commit an ignored input', 'sort parts/* > notes.txt', 'one\n', ['review']],
  ['needs no ignored input', 'sort parts/*.txt > notes.txt', 'old\n', ['safe']],
])('a generator that %s', (_, script, text, fixes) => {
  const files = { '.gitignore': '*.local\n', 'parts/a.txt': 'one\n', 'parts/b.local': 'two\n', 'notes.txt': text };
  const project = withScript(script, FIXING, files);
  expect(project.json('run', '--trust', '--execute').findings.map(({ fix }) => fix)).toEqual(fixes);
  expect(project.git('show', 'HEAD:notes.txt')).toBe(fixes[0] === 'safe' ? 'one' : text.trim());
});

test.each([
  ['../yard', {}],
  ['near', { near: { link: '../yard' } }],
])('a generator that reads %s, outside the project, does not get its loss committed', (folder, files) => {
  const project = withScript(`(echo one; cat ${folder}/b.txt) > notes.txt; exit 0`, FIXING, files);
  project.write({ '../yard/b.txt': 'two\n' });
  expect(project.json('run', '--trust', '--execute').findings.map(({ fix }) => fix)).toEqual(['review']);
  expect(project.read('notes.txt')).toBe('one\ntwo\n');
});

test('a fix needs review when ignored files were too large to copy, unless they are a cache', () => {
  const project = withScript('echo new > notes.txt', FIXING, { '.gitignore': 'data\n', 'data/huge': '' });
  fs.truncateSync(project.path('data/huge'), 2 ** 29);
  expect(project.json('run', '--trust').findings).toMatchObject([
    { fix: 'review', evidence: [{}, { text: 'the copy lacked data, which it may need' }] },
  ]);
  expect(project.write({ 'data/CACHEDIR.TAG': '' }).json('run', '--trust').findings).toMatchObject([{ fix: 'safe' }]);
});

test('promise 18: a failing command gives its places or its last words, without secrets', () => {
  const places = withScript('echo "notes.txt:2:3: stale step"; echo "gone.txt:1: no such file"; exit 1').json(
    'run',
    '--trust',
  );
  expect(places.result.rules[0].output).toEqual(['gone.txt:1: no such file']);
  expect(places).toMatchObject({
    exit: 1,
    findings: [{ check: 'command', file: 'notes.txt', line: 2, column: 3, message: 'stale step' }],
  });
  const { findings } = withScript(`printf '\\033[31mbad\\033[0m ${token()}\\n' >&2; exit 3`).json('run', '--trust');
  expect(findings).toMatchObject([
    {
      file: 'HARNESS.md',
      line: 5,
      message: '"./tools/own.sh" ended with status 3',
      evidence: [{ text: expect.stringMatching(/^bad \[REDACTED:\S+\]$/) }],
    },
  ]);
});

test.each([
  ['scripts/gone.sh docs', 'tool not found: scripts/gone.sh'],
  ['no-such-program --strict', 'tool not found: no-such-program'],
  ['sh -c "$(echo no-such-program)"', expect.stringMatching(/^tool not found/)],
])('%s has failed', (Tool, reason) => {
  expect(repository({ 'HARNESS.md': harness(rule('Own', { Tool })) }).json('run', '--trust')).toMatchObject({
    exit: 2,
    result: { rules: [{ status: 'failed', reason }] },
  });
});

test.each([
  ['at the time limit', 'sleep 300 & echo $! > "$HOME/pid"; trap "" TERM; wait', 'failed'],
  ['when the command ends', 'sleep 300 & echo $! > "$HOME/pid"', 'passed'],
  ['at the limit of output', 'sleep 300 & echo $! > "$HOME/pid"; yes', 'failed'],
])('the whole process group ends %s', async (_, script, status) => {
  const project = withScript(script);
  expect(statuses(project.json('run', '--trust', '--timeout', script.includes('trap') ? '2' : '50'))).toEqual({
    Own: status,
  });
  const pid = fs.readFileSync(join(project.home, 'pid'), 'utf8').trim();
  await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
});

test.each(['INT', 'TERM', 'HUP'])('the whole process group ends when we get SIG%s', async (signal) => {
  const project = withScript(`sleep 300 & echo $! > "$HOME/pid"; kill -${signal} "$(cat "$HOME/us")"; wait`);
  project.write({ '../us.cjs': "require('fs').writeFileSync(process.env.HOME + '/us', String(process.pid));" });
  Object.assign(project.env, { NODE_OPTIONS: '--require ../us.cjs', TMPDIR: project.sandbox });
  expect(project.run('run', '--trust').status).toBeNull();
  expect(fs.readdirSync(project.sandbox).filter((name) => name.startsWith('harness-gc-'))).toEqual([]);
  const pid = fs.readFileSync(join(project.home, 'pid'), 'utf8').trim();
  await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
});

test('promises 1 and 12: a command that is to fix runs on a copy, and its difference is the plan', () => {
  const script = `git ls-files --error-unmatch notes.txt && test -z "$(git remote)" || exit 9
printf 'one\\n2\\n' > notes.txt; rm -f old.txt; mkdir -p made; echo new > made/new.txt; chmod +x plain.sh; touch build.log`;
  const project = withScript(script, FIXING, { 'old.txt': 'old\n', 'plain.sh': '', '.gitignore': '*.log\n' });
  const before = treeOf(project.root, 'all');
  const { plan, findings } = project.json('run', '--trust');
  expect(treeOf(project.root, 'all')).toEqual(before);
  expect(findings).toMatchObject([{ fix: 'safe', message: '"./tools/own.sh" would change 4 files' }]);
  expect(plan.map(({ op, path }) => `${op} ${path}`).sort()).toEqual([
    'chmod plain.sh',
    'create made/new.txt',
    'edit notes.txt',
    'remove old.txt',
  ]);

  project.run('run', '--trust', '--execute');
  expect(project.git('show', '--format=', '--name-status', 'HEAD')).toBe(
    'A\tmade/new.txt\nM\tnotes.txt\nD\told.txt\nM\tplain.sh',
  );
  expect([project.git('status', '--porcelain', '--ignored'), statuses(project.json('run', '--trust'))]).toEqual([
    '',
    { Own: 'passed' },
  ]);
  project.run('undo');
  expect(project.git('diff', 'HEAD~', '--stat', '--', 'notes.txt', 'plain.sh')).toBe('');
  expect(project.read('old.txt')).toBe('old\n');
});

test.each([
  [
    'fails as it fixes, and then passes',
    'grep -q fixed notes.txt && exit 0; echo fixed >> notes.txt; exit 1',
    ['safe'],
  ],
  ['changes something again', 'echo more >> notes.txt', ['review']],
  ['still fails', 'echo fixed > notes.txt; exit 1', ['review', undefined]],
  ['empties a file', ': > notes.txt', ['review']],
  ['lacks a program on the way', 'no-such-program; echo fixed > notes.txt', ['review']],
  ['dies for lack of a program', 'grep -q one notes.txt || exit 0; no-such-program > notes.txt', []],
  [
    'moves a file to where git ignores it',
    'mkdir -p attic; echo "*" > attic/.gitignore; mv notes.txt attic; true',
    ['review'],
  ],
  ['fails and changes nothing', 'exit 1', [undefined]],
])('a command that %s', (_, script, fixes) => {
  const project = withScript(script, FIXING);
  const { findings, plan } = project.json('run', '--trust', '--execute');
  expect(findings.map(({ fix }) => fix).sort()).toEqual(fixes);
  expect(plan).toHaveLength(fixes[0] === 'safe' ? 1 : 0);
});

test('promise 15: no link leads from the copy to a file outside', () => {
  const project = withScript('echo changed > out; echo changed > in', FIXING, { in: { link: 'notes.txt' } });
  const canary = join(project.sandbox, 'canary');
  fs.writeFileSync(canary, 'safe\n');
  project.commit('Link', { out: { link: canary } });
  expect(project.json('run', '--trust', '--execute').findings).toMatchObject([
    { fix: 'review', evidence: [{ text: 'on a copy, it changed notes.txt' }, {}] },
  ]);
  expect(fs.readFileSync(canary, 'utf8')).toBe('safe\n');
});

test('promise 1: the copy has the times of the files, and packages of its own', () => {
  const script =
    'test -f node_modules/a/index.js && rm -r node_modules/a/* && touch .venv/lib/new; find notes.txt -mtime +90 -delete 2>&1; true';
  const project = withScript(script, FIXING, {
    '.gitignore': 'node_modules\n.venv\n',
    'node_modules/a/index.js': '',
    '.venv/lib/old': '',
  });
  fs.utimesSync(project.path('notes.txt'), 1e9, 1e9);
  const before = treeOf(project.root, 'all');
  expect(project.json('run', '--trust').plan).toEqual([{ op: 'remove', path: 'notes.txt' }]);
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test.each([
  ['bash "$PWD/tools/a.sh"', 'tools/a.sh'],
  ['$(git rev-parse --show-toplevel)/tools/own.sh', 'tools/own.sh'],
  ['ls | xargs tools/own.sh', 'tools/own.sh'],
  ['sh < tools/a.sh', 'tools/a.sh'],
  ['for one in tools/a*.sh; do sh $one; done', 'tools/a.sh'],
  ['sh -c "python3 -m tools.b" || true', 'tools/b.py'],
  ['node tools/c', 'tools/c.js'],
])('trust in %s covers %s', (line, script) => {
  const project = withScript('', { Tool: `\`${line}\`` }, { 'tools/a.sh': '', 'tools/b.py': '', 'tools/c.js': '' });
  expect(project.json('trust').result.commands[0].scripts).toEqual([script]);
});

test('of two fixes for one line, the second waits and its rule stays due', () => {
  const project = withScript('echo 1 > notes.txt');
  const fixing = (text: string) =>
    rule(text, { ...FIXING, Frequency: 'quarterly', Tool: `\`echo ${text} > notes.txt\`` });
  project.commit('Rules', { 'HARNESS.md': harness(fixing('a'), fixing('b')) });
  expect(project.json('run', '--trust', '--execute').notes[0]).toContain('must wait');
  expect(project.json('rules').result.rules.map(({ due }) => due)).toEqual([false, true]);
});
