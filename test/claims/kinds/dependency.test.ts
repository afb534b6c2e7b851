import { expect, test } from 'vitest';
import { staleDependency } from '../../../src/claims/checks/stale-dependency.ts';
import { gradesOf } from '../../support/claims.ts';
import { json, repository } from '../../support/project.ts';

const pkg = (...names: string[]) => ({
  'package.json': json({ dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) }),
});
const [START, DROP] = [pkg('dayjs', '@tanstack/react-query', 'got'), pkg()];

test.each([
  ['is still there', 'Dates use `dayjs`.', [START], []],
  ['is named in code', 'Dates use `dayjs`.', [START, DROP], ['warning dayjs']],
  ['is named in bold', '- **dayjs**: dates', [START, DROP], ['warning dayjs']],
  ['is named as a product', 'Daten holt React Query.', [START, DROP], ['warning React Query']],
  ['is an everyday word', 'You got this far.', [START, DROP], []],
  ['opens a sentence as an everyday word', 'Got a question? Ask.', [START, DROP], []],
  [
    'moved to another package',
    'Dates use `dayjs`.',
    [START, { ...DROP, 'web/package.json': START['package.json'] }],
    [],
  ],
  ['is still locked', 'Dates use `dayjs`.', [START, { ...DROP, 'yarn.lock': 'dayjs@^1.0.0:\n' }], []],
  ['is still configured', 'Dates use `dayjs`.', [START, { ...DROP, '.dayjsrc': '{}\n' }], []],
  ['is still used', 'Dates use `dayjs`.', [START, { ...DROP, 'a.js': 'window.dayjs();\n' }], []],
  [
    'lives on in a comment',
    'Dates use `dayjs`.',
    [START, { ...DROP, 'a.js': '// As dayjs did.\n' }],
    ['warning dayjs'],
  ],
  ['is being replaced', 'We are migrating off `dayjs`.', [START, DROP], []],
  ['is forbidden', 'Never import `dayjs`.', [START, DROP], ['info dayjs']],
  [
    'is on a line that was edited later',
    'Dates use `dayjs`.',
    [START, DROP, { 'CLAUDE.md': 'Wozu `dayjs`? Date reicht.\n' }],
    ['info dayjs'],
  ],
  ['was named after it left', 'Be brief.', [START, DROP, { 'CLAUDE.md': 'Dates use `dayjs`.\n' }], []],
  [
    'went with its manifest',
    'Jobs run on Celery.',
    [{ 'requirements.txt': 'celery\n' }, { 'requirements.txt': null }],
    ['warning Celery'],
  ],
  [
    'was a submodule',
    'Fetch the themes submodule.',
    [{ '.gitmodules': '[submodule "a"]\n\tpath = site/themes\n' }, { '.gitmodules': null }],
    ['warning themes submodule'],
  ],
])('a dependency that %s', async (_, text, history, expected) => {
  expect(await gradesOf(staleDependency, history, text)).toEqual(expected);
});

test('a dependency is missed before its removal is committed', () => {
  const project = repository({ 'CLAUDE.md': 'Dates use Day.js and `got`.\n', ...START });
  expect(project.findings()).toEqual([]);
  const { findings } = project.write(pkg('got')).json('check');
  expect(findings).toMatchObject([
    { check: 'stale-dependency', message: 'this names Day.js, but package.json no longer has dayjs' },
  ]);
});
