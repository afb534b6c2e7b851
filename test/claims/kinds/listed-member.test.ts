import { expect, test } from 'vitest';
import { stalePath } from '../../../src/claims/checks/stale-path.ts';
import { gradesOf } from '../../support/claims.ts';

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
  ['is a plain word', list('', ''), REMOVED, []],
])('a listed name that %s', async (_, text, history, expected) => {
  expect(await gradesOf(stalePath, history, text)).toEqual(expected);
});
