import { expect, test } from 'vitest';
import { WITHHELD } from '../../../src/core/secrets/unknown.ts';
import { json, type Project, repository, source } from '../../support/project.ts';
import { harness, install, rule } from '../../support/rules.ts';

const CYCLES = 'Circular dependency detection';
const filesIn = (folder: string, extension: string, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/m${at}.${extension}`, '\n']));
const written = (project: Project) =>
  Object.fromEntries(project.json('init').result.rules.map((one) => [one.name, one]));

test('the rules on documents find what check found, and all Markdown where there are no instructions', () => {
  const stale = 'Read `src/old.ts` first.\n';
  const project = repository({ 'CLAUDE.md': stale, 'docs/a.md': stale, 'src/old.ts': source('a') });
  project.move('src/old.ts', 'src/new.ts');
  const ids = (command: string) => project.json(command).findings.map(({ id }) => id);
  expect(project.run('init').stdout).toContain('For all Markdown, add --docs');
  expect([ids('run').length, ids('run')]).toEqual([1, ids('check')]);
  expect(project.run('run').stdout).not.toContain('did not run');

  project.commit('Drop the instructions', { 'CLAUDE.md': null, 'HARNESS.md': null });
  expect(written(project)['Documentation freshness'].beyondCheck).toBe('all Markdown');
  expect(project.json('run').findings).toMatchObject([{ file: 'docs/a.md' }]);
});

test('a dead link that two rules see is one finding, and is counted once when it is set aside', () => {
  const skill = '---\nname: knots\ndescription: Ties knots.\n---\nSee [one](bowline.md).\n\nAnd [two](hitch.md).\n';
  const project = repository({ 'CLAUDE.md': 'Be brief.\n', '.claude/skills/knots/SKILL.md': skill });
  const { findings } = project.json('check');
  expect([findings.length, project.json('run').findings]).toEqual([2, findings]);
  project.run('ignore', findings[0].id, '--reason', 'Made at install');
  project.run('baseline');
  expect(project.run('run').stdout).toContain('0 findings · 1 accepted in the baseline · 1 silenced');
});

test.each([
  [
    'TypeScript, with shell scripts and one Ruby recipe',
    { ...filesIn('src', 'ts', 12), ...filesIn('bin', 'sh', 9), 'brew/a.rb': '\n' },
    '',
  ],
  ['Java, with a few Python scripts', { ...filesIn('src', 'java', 12), ...filesIn('scripts', 'py', 3) }, undefined],
  ['Rust, with a website', { ...filesIn('src', 'rs', 40), ...filesIn('site', 'ts', 12) }, undefined],
  ['Swift, with helpers for agents', { 'App.swift': '\n', ...filesIn('.claude/tools', 'py', 12) }, undefined],
  [
    'Rust and TypeScript side by side',
    { ...filesIn('apps/core', 'rs', 12), ...filesIn('apps/web', 'ts', 12) },
    'apps/web ',
  ],
])('the rule on cycles in a project of %s', (_, files, paths) => {
  const { result, notes } = repository(files).json('init');
  expect(result.rules.find(({ name }) => name === CYCLES)?.tool).toBe(
    paths === undefined ? undefined : `\`harness-gc check ${paths}--only import-cycle\``,
  );
  expect(notes).toEqual(paths === '' ? [] : [expect.stringContaining('imports cannot be read in')]);
});

test('a rule that was written by hand does not pass on code that it cannot read', () => {
  const project = repository({
    'HARNESS.md': harness(
      rule(CYCLES),
      rule('Dead code'),
      rule('Tools', { Tool: 'harness-gc check tools --only import-cycle' }),
    ),
    ...filesIn('src', 'java', 5),
    ...filesIn('tools', 'py', 2),
  });
  expect(project.json('run', CYCLES, 'Tools').result.rules).toMatchObject([
    { status: 'skipped', reason: expect.stringContaining('a small part of this code') },
    { status: 'passed', notes: ['it reads only tools'] },
  ]);
  project.commit('Tangle', { 'tools/m0.py': 'import m1\n', 'tools/m1.py': 'import m0\n' });
  expect(project.json('run', CYCLES, 'Dead code')).toMatchObject({
    result: { rules: [{ status: 'findings' }, { status: 'skipped' }] },
    notes: [expect.stringContaining('5 of 7 source files (.java)')],
  });
});

test('init says which rules need the network or trust', () => {
  const project = repository({
    'package.json': json({ devDependencies: { prettier: '3.0.0' } }),
    ...filesIn('src', 'ts', 2),
  });
  const { stdout } = project.run('init');
  expect(stdout).toMatch(/^Dependency currency .* needs the network\nStyle drift .* needs trust\n/m);
  expect(stdout).toMatch(/Expect findings that `check` did not show from .*"Dead code"/);
});

test("a Rust project's rule on dependencies is not about its website, and waits for a scanner that reads Cargo.lock", () => {
  const project = repository({
    'Cargo.lock': '\n',
    'site/package.json': json({ dependencies: { a: '1.0.0' } }),
    ...filesIn('src', 'rs', 5),
  });
  const before = project.json('init');
  const hasScanner = before.result.rules.some(({ name }) => name === 'Known vulnerabilities');
  expect(before.result.rules.map(({ name }) => name)).not.toContain('Dependency currency');
  expect(before.notes.some((note) => note.includes('only osv-scanner reads Cargo.lock'))).toBe(!hasScanner);
  install(project.write({ 'HARNESS.md': '' }), 'osv-scanner', '#!/bin/sh\n');
  expect(written(project)['Known vulnerabilities'].needs).toEqual(['network', 'osv-scanner']);
});

test.each([
  ['run', ['run', '--execute'], true],
  ['the user', ['fix', '--execute'], true],
  ['nobody', ['fix', '--execute'], false],
])('undo names the commit that stays, when %s made one', (who, words, isCommitted) => {
  const project = repository({ 'CLAUDE.md': 'Read `src/old.ts` first.\r\n', 'src/old.ts': source('a') });
  project.move('src/old.ts', 'src/new.ts');
  project.run(...words);
  if (who === 'the user') project.commit('Mend');
  const head = project.git('rev-parse', '--short', 'HEAD');
  const lines = project.run('undo').stdout.trimEnd().split('\n');
  expect(lines.slice(2)).toEqual(isCommitted ? [expect.stringContaining(`The commit ${head} stays`)] : []);
  expect([project.git('rev-parse', '--short', 'HEAD'), project.read('CLAUDE.md')]).toEqual([
    head,
    'Read `src/old.ts` first.\r\n',
  ]);
});

test('the line that a scanner of the project points at is not shown', () => {
  const project = repository({
    'HARNESS.md': harness(rule('Scan', { Tool: '`sh scan.sh`' })),
    'scan.sh': 'echo doors.txt:2: a door code\nexit 1\n',
    'doors.txt': 'Doors\nfront tulip\n',
  });
  const { stdout } = project.run('run', '--trust');
  expect([stdout.includes('--> doors.txt:2'), stdout.includes('tulip')]).toEqual([true, false]);
});

test.each([
  ['below a change', 's/Doors/Gates/', ['-Doors', '+Gates', ` ${WITHHELD}`, ' back', ' side']],
  ['that a fix changes', 's/front/main/', [' Doors', `-${WITHHELD}`, `+${WITHHELD}`, ' back', ' side']],
  ['above a change', 's/side/end/', [' Doors', ` ${WITHHELD}`, ' back', '-side', '+end']],
])('nor is such a line %s shown in a diff', (_, edit, diff) => {
  const project = repository({
    'HARNESS.md': harness(
      rule('Scan', { Tool: '`sh scan.sh`' }),
      rule('Tidy', { Tool: '`sh tidy.sh`', 'Auto-fix': 'true' }),
    ),
    'scan.sh': 'echo doors.txt:2: a door code\nexit 1\n',
    'tidy.sh': `text=$(sed '${edit}' doors.txt) && echo "$text" > doors.txt\n`,
    'doors.txt': 'Doors\nfront tulip\nback\nside\n',
  });
  const { stdout } = project.run('run', '--trust');
  expect(stdout).toContain(diff.join('\n'));
  expect(stdout).not.toContain('tulip');
});
