import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Project, repository, source } from '../support/project.ts';

const TEXT =
  '---\ndescription: é\n---\n# Café\n\n| A | B |\n|---|---|\n| é | `src/a.ts` |\n\n[up](#café) `npm run old`\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const SAVED_AS = {
  CRLF: (text: string) => Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: (text: string) => Buffer.from(text.replaceAll('\n', '\r')),
  BOM: (text: string) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text: string) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16 BE': (text: string) => utf16(`\ufeff${text}`).swap16(),
  'UTF-16 with no mark': utf16,
  'Latin-1': (text: string) => Buffer.from(text, 'latin1'),
};

test.each(Object.entries(SAVED_AS))(
  'a file saved as %s gives the same findings, and is mended in kind',
  (form, save) => {
    const scripts = (name: string) => save(`{\n"scripts": { "${name}": "tsc" }\n}\n`);
    const project = repository({ 'CLAUDE.md': save(TEXT), 'package.json': scripts('old'), 'src/a.ts': source('a') });
    project.write({ 'package.json': scripts('new') }).move('src', 'lib');
    expect(project.findings()).toEqual([
      ...(form.startsWith('UTF-16') ? ['CLAUDE.md:1 warning host-gap CLAUDE.md'] : []),
      'CLAUDE.md:8 error stale-path src/a.ts -> lib/a.ts (safe)',
      'CLAUDE.md:10 error stale-command old -> new (safe)',
    ]);
    project.run('fix', '--execute');
    expect(fs.readFileSync(project.path('CLAUDE.md'))).toEqual(save(TEXT.replace('src', 'lib').replace('old', 'new')));
  },
);

test.each([
  ['binary', Buffer.from([0x89, 0, 0, 0, 1, 2, 0xff, 0xfe, 0, 0]), /AGENTS\.md is a binary file/],
  ['huge', 'word '.repeat(2_200_000), /AGENTS\.md has 11000000 bytes.*limits\.maxFileBytes/s],
  ['deeply nested', `# A\n${'> '.repeat(101)}x\n`, /AGENTS\.md:2 nests .* 100 levels/],
])('a %s file is refused by name, and the others are still checked', (_, content, message) => {
  const project = repository({ 'AGENTS.md': content, 'CLAUDE.md': '`src/a.ts`\n', 'src/a.ts': source('a') });
  project.move('src', 'lib');
  const { status, stdout, stderr } = project.run('check');
  expect(status).toBe(2);
  expect(stdout + stderr).toMatch(message);
  expect(stdout).toContain('src/a.ts was moved to lib/a.ts');
  expect(stdout + stderr).not.toMatch(/^\s+at |internal error/m);
});

test('a folder with no instruction file says so', () => {
  const project = new Project({ 'README.md': '`src/gone.ts`\n' });
  expect(project.run()).toMatchObject({ status: 0, stdout: expect.stringMatching(/no instruction files/i) });
  expect(project.json('check').checks).toContainEqual({
    id: 'stale-path',
    status: 'skipped',
    reason: 'no instruction files',
  });
});

test('folders with spaces, accents and a leading dash, also as arguments', () => {
  const project = repository({ '-my café/CLAUDE.md': '`src/a.ts`\n', '-my café/src/a.ts': source('a') });
  project.move('-my café/src', '-my café/lib');
  expect(project.run('fix', '--execute', '--', '-my café').status).toBe(0);
  expect(project.read('-my café/CLAUDE.md')).toBe('`lib/a.ts`\n');
});

test('long runs of one mark are read to the end', () => {
  const runs = [
    '[',
    '](',
    '`',
    'a/',
    '.a',
    '<a ',
    '<!--',
    '- a\n',
    '| a ',
    '@a ',
    '"a b" ',
    'cd a && ',
    ' ',
    '`a/b.ts` ',
  ];
  const files = Object.fromEntries(runs.map((run, at) => [`.claude/rules/${at}.md`, `x ${run.repeat(20_000)} x\n`]));
  const { status, stdout } = repository(files).run('check', '--only', 'documentation', '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout).result.filesChecked).toBe(runs.length);
});
