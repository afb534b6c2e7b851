import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { BIN, Project } from '../../support/project.ts';
import { BEFORE, movedFile, NOW } from './moved.ts';

const COMMANDS = ['check', 'fix', 'undo', 'log', 'apply', 'explain', 'init', 'rules', 'run'];

test.each([
  ['CLAUDE.md', 'Unknown command "CLAUDE.md".', 'To check a path, run: harness-gc check CLAUDE.md'],
  ['fixx', 'Unknown command "fixx".', 'Did you mean "fix"? To check a path, run: harness-gc check fixx'],
  ['--all fix', '"fix" must come before its own flags.', 'Start with: harness-gc fix'],
  ['fix --exectue', "Unknown option '--exectue'.", 'Did you mean --execute? See: harness-gc fix --help'],
  [
    'fix --execute --dry-run',
    "Option '--execute' cannot be used with option '--dry-run'.",
    'See: harness-gc fix --help',
  ],
  [
    'check --at HEAD --staged',
    "Option '--at <rev>' cannot be used with option '--staged'.",
    'See: harness-gc check --help',
  ],
  ['skills mtue a', 'Unknown command "skills mtue".', 'Did you mean "mute"?'],
  ['fleet', '"fleet" needs a subcommand.', 'Choose from: check, worker.'],
  ['store amend', "Missing required argument 'id'.", 'See: harness-gc store amend --help'],
  ['rules add --colour', "Unknown option '--colour'.", 'See: harness-gc rules add --help'],
  ['skills pin a --evidence team', '"skills pin" takes no --evidence.', 'It is for "skills" and "skills archive".'],
  ['store help zz', 'Unknown command "zz".', 'See: harness-gc store --help'],
  ['apply', "Missing required argument 'plan'.", 'See: harness-gc apply --help'],
  ['-C missing', 'missing is not a folder.', 'Give -C the folder of a project.'],
  ['--now 2026-02-30', '--now "2026-02-30" is not an ISO time.', 'Write it as 2026-03-02 or 2026-03-02T14:30:00Z.'],
  ['--now 1', '--now "1" is not an ISO time.', 'Write it as 2026-03-02 or 2026-03-02T14:30:00Z.'],
])('%s is a usage error, in text and in JSON', (line, message, hint) => {
  const project = new Project({ 'CLAUDE.md': BEFORE });
  expect(project.run(...line.split(' '))).toEqual({ status: 2, stdout: '', stderr: `error: ${message}\n${hint}\n` });
  expect(project.json(...line.split(' '))).toMatchObject({
    exit: 2,
    stderr: '',
    version: 1,
    error: { code: 'usage', message, hint },
  });
});

test('a format has to be one that the command has', () => {
  const project = new Project();
  expect(project.run('fix', '--format', 'sarif').stderr).toBe(
    'error: This command has no format "sarif".\nChoose from: text, json, prompt.\n',
  );
  expect(project.json('check', '--format', 'text')).toEqual({
    exit: 2,
    stderr: '',
    version: 1,
    checks: [],
    findings: [],
    error: { code: 'usage', message: '--json contradicts --format text.', hint: 'Give one of the two.' },
  });
});

test('any line with --json gives one object and no stack trace', () => {
  const { project } = movedFile();
  const flags = [
    '--only',
    '--skip',
    '--since',
    '--at',
    '--finding',
    '--fail-on',
    '--now',
    '-C',
    '--staged',
    '--',
    '-x',
  ];
  const words = fc.array(fc.constantFrom(...flags, '', 'HEAD', 'CLAUDE.md', 'nothing', '../..', 'é \n'), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.constantFrom(...COMMANDS), words, (command, rest) => {
      const { status, stdout, stderr } = project.run('--json', command, ...rest);
      const { version, error } = JSON.parse(stdout);
      expect({ version, stderr, hasFailed: error !== undefined }).toEqual({
        version: 1,
        stderr: '',
        hasFailed: Number(status) > 1,
      });
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('common flags go before or after the command, and the bare command is check', () => {
  const { project } = movedFile();
  const elsewhere = new Project();
  const common = ['-C', project.root, '--format', 'json', ...NOW];
  const expected = project.run('check', '--json', ...NOW);
  expect([elsewhere.run(...common, 'check'), elsewhere.run('check', ...common), elsewhere.run(...common)]).toEqual(
    Array(3).fill(expected),
  );
});

test('--output takes the result, relative to -C, and a failure too', () => {
  const { project } = movedFile();
  const { stdout } = project.run('--json');
  const elsewhere = new Project();
  const toFile = ['-C', project.root, '--json', '--output', 'out.json'];
  expect(elsewhere.run(...toFile)).toEqual({ status: 1, stdout: '', stderr: '' });
  expect(project.read('out.json')).toBe(stdout);

  expect(elsewhere.run(...toFile, '--now', 'soon').stderr).toContain('is not an ISO time');
  expect(JSON.parse(project.read('out.json')).error.code).toBe('usage');
});

test('an output that cannot be written stops a fix before it changes anything', () => {
  const { project } = movedFile();
  const { exit, error } = project.json('fix', '--execute', '--output', 'missing/out.json');
  expect([exit, error.code, project.read('CLAUDE.md')]).toEqual([2, 'output-unwritable', BEFORE]);
});

test('a reader that has gone away changes nothing but the output', async () => {
  const { project } = movedFile();
  const child = spawn(process.execPath, [BIN], { cwd: project.root, env: project.env });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
});

test('--version', () => {
  expect(new Project().run('--version')).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
});

test.each(['check', 'store amend', 'skills'])('the help of %s has its examples', (words) => {
  const project = new Project();
  const { status, stdout, stderr } = project.run(...words.split(' '), '--help');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout.match(/^Examples:\n {2}harness-gc .*/gm)).toEqual([expect.stringContaining(`harness-gc ${words}`)]);
  expect(project.run(...words.replace(/\w+$/, 'help $&').split(' ')).stdout).toBe(stdout);
});

test('explain lists the checks, explains one, and corrects a slip', () => {
  const project = new Project();
  const { id, category, summary, explanation } = project.json('explain', 'stale-path').result;
  expect(project.run('explain', id).stdout).toBe(`${id} (${category})\n\n${summary}\n\n${explanation.trim()}\n`);
  expect(project.run('explain').stdout).toContain(summary);
  expect(project.run('explain', 'stale-pth')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'error: Unknown check "stale-pth".\nDid you mean "stale-path"?\n',
  });
});

test.each(['retire', 'retention sweep', 'knowledge sync'])('%s cannot run outside a harness', (line) => {
  expect(new Project().json(...line.split(' '))).toMatchObject({ exit: 2, error: { code: 'no-harness' } });
});

test.each([
  ['init', 0, undefined],
  ['rules add Runbooks --what Scripts', 0, undefined],
  ['reflections add --task Move --surprise Eviction', 0, undefined],
  ['reflections promote none', 2, 'unknown-entry'],
  ['trust', 0, undefined],
  ['undo', 3, 'nothing-to-undo'],
  ['apply none.json', 2, 'plan-unreadable'],
  ['store unarchive none', 2, 'no-store'],
  ['store amend none', 2, 'no-store'],
])('%s acts at once, and takes --execute all the same', (line, exit, code) => {
  const answer = new Project({ 'CLAUDE.md': BEFORE }).json(...line.split(' '), '--execute');
  expect([answer.exit, answer.error?.code]).toEqual([exit, code]);
});

test('the help has the everyday commands first, each on one line, and then the flags', () => {
  const [commands] = new Project().run('--help').stdout.split('\nOptions:\n  -V, --version');
  const groups = commands.trimEnd().split('\n\n').slice(2);
  expect(groups.map((group) => group.replace(/\n +(\S+).*/g, ' $1'))).toEqual([
    'Find and fix: check fix undo baseline ignore explain help',
    'Find more, and load less: review trim skills',
    'Automate: init run rules trust fleet',
    'Past runs and saved plans: log erase apply',
    'Started by agents and editors: mcp lsp hook',
    'For other systems: reflections store retention knowledge retire',
  ]);
});

test('explain lists the checks of a category', () => {
  const { checks } = new Project().json('explain', 'dead-code').result;
  expect(checks.map(({ id }) => id)).toEqual(['orphaned-file', 'unused-export']);
});

test.each([
  ['check --only dead-glob', 'no rule files, such as those in .claude/rules'],
  ['reflections read', 'To start one: harness-gc reflections add'],
  ['store housekeeping', "only for Twining's store"],
  ['explain fitness', 'To run them: harness-gc check --only fitness'],
])('%s tells a new user what is the case', (line, words) => {
  const { stdout, stderr } = new Project({ 'CLAUDE.md': BEFORE }).run(...line.split(' '));
  expect(stdout + stderr).toContain(words);
});
