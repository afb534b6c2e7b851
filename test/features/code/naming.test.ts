import { expect, test } from 'vitest';
import { statusOf } from '../../support/code.ts';
import { json, repository } from '../../support/project.ts';

const files = (...names: string[]) => Object.fromEntries(names.map((name) => [`src/${name}`, '\n']));
const found = (project) => project.findings('--only', 'naming-drift').map((line) => line.split('naming-drift ')[1]);
const KEBAB = ['add-item.ts', 'drop-item.ts', 'list-items.ts', 'pay-bill.ts'];

test("a name departs from its folder's style, and its test is not blamed too", () => {
  const project = repository(files(...KEBAB, 'cart.ts', '[id].ts', 'CartView.tsx', 'en-US.ts'));
  expect(statusOf(project, 'naming-drift').status).toBe('passed');
  project.write(files('parseXMLFile.ts', 'parseXMLFile.test.ts'));
  expect(found(project)).toEqual(['parseXMLFile.ts -> parse-xml-file.ts']);
});

test('no style is dominant among few names, or mixed ones', () => {
  expect(found(repository(files(...KEBAB.slice(1), 'oneName.ts')))).toEqual([]);
  expect(found(repository(files(...KEBAB, 'oneName.ts', 'twoNames.ts')))).toEqual([]);
});

test('classes, hooks and platforms have names of their own kind', () => {
  const project = repository({
    ...files(
      'addItem.ts',
      'dropItem.ts',
      'listItems.ts',
      'payBill.ts',
      'A1.tsx',
      'Ab.tsx',
      'Bc.tsx',
      'Cd.tsx',
      'De.tsx',
      'useCart.tsx',
    ),
    ...files(...KEBAB.map((name) => name.replace('.ts', '.go')), 'open-port_linux.go'),
    'src/Cart.ts': 'export class Cart {}\n',
  });
  expect(found(project)).toEqual([]);
});

test('a declared style, in the policy or in the instructions', () => {
  const project = repository(files('add_item.py', 'cart.py', 'DropItem.py'));
  expect(found(project)).toEqual([]);
  expect(found(project.write({ 'AGENTS.md': '- File names are snake_case, classes are PascalCase.\n' }))).toEqual([
    'DropItem.py -> drop_item.py',
  ]);
  expect(found(project.write({ 'harness-gc.json': json({ naming: { src: 'PascalCase' } }) }))).toEqual([
    'add_item.py -> AddItem.py',
    'cart.py -> Cart.py',
  ]);
});
