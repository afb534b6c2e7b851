import { expect, test } from 'vitest';
import { stalePath } from '../../../src/claims/checks/stale-path.ts';
import { bareRepository, gradesOf } from '../../support/claims.ts';
import { Project } from '../../support/project.ts';

const JOBS = { 'jobs/mail.py': 'a\n', 'jobs/bill.py': 'b\n', 'jobs/sweep.py': 'c\n' };
const FOURTH = { 'jobs/archive.py': 'd\n' };
const list = (ending: string, mark = '`') =>
  `## In \`jobs/\`\n\n${['mail', 'bill', 'sweep', 'archive'].map((name) => `- ${mark}${name}${ending}${mark}: nightly`).join('\n')}`;
const REMOVED = [{ ...JOBS, ...FOURTH }, { 'jobs/archive.py': null }];

test.each([
  ['is there', list('.py'), [{ ...JOBS, ...FOURTH }], []],
  ['never was there', list('.py'), [JOBS], ['warning archive.py']],
  ['is ignored by git', list('.py'), [{ ...JOBS, '.gitignore': 'archive.py\n' }], []],
  ['is in another folder', list('.py'), [{ ...JOBS, 'tools/archive.py': 'd\n' }], []],
  ['has no extension, and was removed', list(''), REMOVED, ['warning archive']],
  ['has no extension, and never was a file', list(''), [JOBS], []],
  [
    'was removed, and has a namesake',
    list('.py'),
    [{ ...REMOVED[0], 'web/archive.py': 'e\n' }, REMOVED[1]],
    ['warning archive.py'],
  ],
  ['moved deeper into its folder', list(''), [REMOVED[0], { ...REMOVED[1], 'jobs/old/archive.py': 'd\n' }], []],
  ['was one of three bare names', '## In `jobs/`\n\n- `mail`: a\n- `bill`: b\n- `archive`: c', REMOVED, []],
  ['follows its folder on one line', '- `jobs/`: mail, bill, sweep, archive', REMOVED, ['warning archive']],
  ['may be a topic of its folder', '- `jobs/`: mail, archive', REMOVED, []],
  [
    'moved out of the folder on its line',
    '- `jobs/`: mail, TaxRun',
    [
      { ...JOBS, 'jobs/TaxRun.py': 't\n' },
      { 'jobs/TaxRun.py': null, 'tax/TaxRun.py': 't\n' },
    ],
    ['warning TaxRun'],
  ],
  [
    'left the root',
    '- **api/**: a\n- **web/**: b\n- **cli/**: c',
    [
      { 'api/a.py': 'a', 'web/b.py': 'b', 'cli/c.py': 'c' },
      { 'cli/c.py': null, 'all/cli/c.py': 'c' },
    ],
    ['warning cli/'],
  ],
  ['lives on as a skill', list(''), [REMOVED[0], { ...REMOVED[1], 'skills/archive/SKILL.md': 'd\n' }], []],
  [
    'was one of three folders',
    '## In `app/`\n\n- **api/**: a\n- **web/**: b\n- **cli/**: c',
    [{ 'app/api/a.py': 'a', 'app/web/b.py': 'b', 'app/cli/c.py': 'c' }, { 'app/cli/c.py': null }],
    ['warning cli/'],
  ],
  ['is a plain word', list('', ''), REMOVED, []],
])('a listed name that %s', async (_, text, history, expected) => {
  expect(await gradesOf(stalePath, history, text)).toEqual(expected);
});

test('a shallow clone does not say that no commit had it', () => {
  const origin = bareRepository([{ ...REMOVED[0], 'CLAUDE.md': list('.py') }, { 'jobs/archive.py': null }]);
  const clone = new Project();
  clone.git('clone', '-q', '--depth', '1', `file://${origin.root}`, '.');
  expect(clone.run('check').stdout).toContain('= history is not here to say whether it once existed');
});
