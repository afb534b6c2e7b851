import { expect, test } from 'vitest';
import { fileMatcher } from '../../src/core/policy/ignores.ts';
import { repository, source } from '../support/project.ts';

function linesReported(...lines: string[]) {
  const project = repository({ 'CLAUDE.md': lines.join('\n').replaceAll('§', '`src/a.ts`'), 'src/a.ts': source('a') });
  project.move('src', 'lib');
  return project.json('check', '--only', 'documentation').findings.map(({ line }) => line);
}

test('a comment covers the next line or block, or the line that it stands in', () => {
  const reported = linesReported(
    '<!-- harness-gc-ignore -->',
    '§',
    '',
    '§',
    '',
    '<!-- harness-gc-ignore stale-path: kept as a warning to others -->',
    '',
    '```sh',
    'cat src/a.ts',
    '```',
    '<!-- harness-gc-ignore stale-link -->',
    '§',
    '',
    '<!-- harness-gc-ignore -->',
    '| § |',
    '|---|',
    '| § |',
    '',
    '- § <!-- harness-gc-ignore -->',
    '- §',
    '<!-- harness-gc-ignore -->',
    '- §',
    '- §',
    '',
    '`<!-- harness-gc-ignore -->` §',
  );
  expect(reported).toEqual([4, 12, 20, 23, 25]);
});

test('a file is silenced for all checks, or for the ones named', () => {
  expect(linesReported('§', '', '<!-- harness-gc-ignore-file -->')).toEqual([]);
  expect(linesReported('<!-- harness-gc-ignore-file stale-path -->', '§', '[a](src/a.ts)')).toEqual([3]);
  expect(linesReported('```', '<!-- harness-gc-ignore-file -->', '```', '§')).toEqual([4]);
});

test.each([
  ['<!--harness-gc-ignore-->', undefined],
  ['<!--- harness-gc-ignore --->', undefined],
  ['<!--harness-gc-ignore-file stale-path-->', undefined],
  ['<!-- harness-gc-ignore machine-made, and in memories -->', undefined],
  ['<!-- harness-gc-ignore stale-paht -->', '"stale-paht", which is no check; did you mean stale-path?'],
  ['<!-- harness-gc-ignore-file dead-path: on purpose -->', '"dead-path", which is no check'],
  ['<!-- harness-gc-ignore documentaton -->', 'did you mean documentation?'],
  ['<!-- harness-gc-ignore-next-line -->', 'silences nothing'],
  ['<!-- harness-gc: disable -->', 'silences nothing'],
])('%s silences, or its slip is named and the line is left alone', (comment, slip) => {
  const project = repository({ 'CLAUDE.md': `${comment}\nSee \`src/a.ts\`.\n`, 'src/a.ts': source('a') });
  project.move('src/a.ts', 'src/b.ts');
  const { findings } = project.json('fix', '--execute');
  expect(findings.map(({ evidence }) => evidence.at(-1).text)).toEqual(slip ? [expect.stringContaining(slip)] : []);
  expect(project.read('CLAUDE.md')).toContain('src/a.ts');
});

test('a file pattern may have backslashes for slashes', () => {
  const covers = (pattern: string) => ['web/v1/AGENTS.md', 'web/[id]/AGENTS.md'].map(fileMatcher(pattern));
  for (const pattern of ['web\\v1', ' web/v1 ', '.\\web\\v1\\', '**\\v1\\*.md'])
    expect(covers(pattern)).toEqual([true, false]);
  expect(covers('web/\\[id\\]')).toEqual([false, true]);
});

test('a pattern that misses its files through a slip is refused, and one whose files are gone is not', () => {
  const project = repository({ 'docs/old/CLAUDE.md': '`src/a.ts`\n', 'src/a.ts': source('a'), BUILD: '' });
  project.move('src', 'lib');
  const errorWith = (...ignore: unknown[]) =>
    project.write({ 'harness-gc.json': JSON.stringify({ ignore }) }).json('fix', '--execute').error?.message;
  expect(errorWith('Docs/Old')).toBe('harness-gc.json:1:12: "Docs/Old" matches no file: letter case counts.');
  expect(errorWith({ file: '**/claude.md' })).toContain('letter case counts');
  expect(errorWith(project.path('docs/old'))).toContain('it is an absolute path');
  expect(errorWith('C:\\work\\shop\\docs')).toContain('it is an absolute path');
  expect(errorWith('docs/old, docs/older')).toContain('a comma');
  expect(errorWith('/docs/old', 'Docs/Old', 'build', '/tmp/notes/CLAUDE.md', 'gone', '*.{a,b}')).toBeUndefined();
  expect(project.read('docs/old/CLAUDE.md')).toBe('`src/a.ts`\n');
});
