import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, json, repository, source } from '../../support/project.ts';
import { BEFORE, movedFile } from './moved.ts';

test('--output replaces a report of any format, and one with a header even on another machine', () => {
  const { project } = movedFile();
  for (const format of ['text', 'github', 'json', 'sarif', 'html', 'markdown', 'text']) {
    expect([format, project.run('check', '--format', format, '--output', '../report').status]).toEqual([format, 1]);
    if (format !== 'text' && format !== 'github') fs.rmSync(project.state, { recursive: true, force: true });
  }
  fs.appendFileSync(project.path('../report'), 'My remarks.\n');
  expect(project.run('check', '--output', '../report').status).toBe(3);
});

test('--output replaces nothing else, not with an error either, and the command does not run', () => {
  const { project } = movedFile();
  const files = {
    'harness-gc.json': json({ version: 1, ignore: [] }),
    'NOTES.md': '## harness-gc\n\nRun it weekly.\n',
  };
  project.write({ ...files, 'out.txt': { link: 'NOTES.md' } });
  for (const file of ['harness-gc.json', 'NOTES.md', 'out.txt', '.git/config'])
    expect([file, project.json('fix', '--execute', '--output', file).exit]).toEqual([file, 3]);
  expect(project.json('check', '--no-such-flag', '--output', 'NOTES.md').error.code).toBe('usage');
  expect(project.json('fix', '--save-plan', 'NOTES.md').exit).toBe(3);
  for (const [file, text] of Object.entries({ ...files, 'CLAUDE.md': BEFORE })) expect(project.read(file)).toBe(text);
});

test.skipIf(process.platform === 'win32')('--output may be a pipe', () => {
  const { project } = movedFile();
  const line = '"$0" "$1" check --output /dev/stdout | cat';
  const printed = execFileSync('sh', ['-c', line, process.execPath, BIN], { cwd: project.root, env: project.env });
  expect(printed.toString()).toBe(project.run('check').stdout);
});

test('Markdown fits a comment, with the gravest findings and a count of the rest', () => {
  const links = Array.from({ length: 1200 }, (_, at) => `- [Step ${at}](z/a.ts)\n`).join('');
  const project = repository({ 'AGENTS.md': links, 'z/AGENTS.md': 'See `z/a.ts`.\n', 'z/a.ts': source('a') });
  project.move('z/a.ts', 'z/b.ts');
  project.write({ 'harness-gc.json': json({ severity: { 'stale-link': 'warning' } }) });
  const { stdout } = project.run('check', '--only', 'documentation', '--format', 'markdown');
  const left = Number(/([\d,]+) more findings did not fit/.exec(stdout)?.[1].replace(',', ''));
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toContain('z/b.ts');
  expect(left + stdout.match(/^- \*\*(?:error|warning)/gm).length).toBe(1201);
});
