import { expect, test } from 'vitest';
import { stalePath } from '../../../src/claims/checks/stale-path.ts';
import { gradesOf } from '../../support/claims.ts';
import { source } from '../../support/project.ts';

const WRITTEN = 'Be brief. All the rates for the shop are in `lib/tax.py` and nowhere else. Test them.';

test.each([
  ['Be brief. All the rates for\nthe shop are in\n`lib/tax.py` and\nnowhere else. Test them.', 'error'],
  ['- Be brief.\n- All the rates for the shop\n  are in `lib/tax.py` and nowhere else.\n- Test them.', 'error'],
  ['> Be brief. All the rates for the shop\n> are in `lib/tax.py` and nowhere else.', 'error'],
  ['Be very brief.\nAll the rates\nfor the shop are in `lib/tax.py`\nand nowhere else.', 'error'],
  ['Be brief. All the fees for the shop are in\n`lib/tax.py` and nowhere else. Test them.', 'warning'],
  ['- `lib/tax.py`', 'warning'],
])('new layout is no edit, and new words are: %j', async (later, severity) => {
  const history = [
    { 'lib/tax.py': source('tax'), 'lib/cart.py': source('cart') },
    { 'lib/tax.py': null },
    { 'CLAUDE.md': `${later}\n` },
  ];
  expect(await gradesOf(stalePath, history, WRITTEN)).toEqual([`${severity} lib/tax.py`]);
});
