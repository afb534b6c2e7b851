import fs from 'node:fs';
import { expect, test } from 'vitest';
import { json, repository } from '../support/project.ts';

function bakery() {
  const project = repository({
    'CLAUDE.md': 'Call `proveDough()` first. Styles use Tailwind CSS 3.\n',
    'package.json': json({ name: 'bakery', main: 'src/main.ts', dependencies: { tailwindcss: '^3.4.0' } }),
    'src/main.ts': "import { bake } from './oven.ts';\n\nbake();\n",
    'src/oven.ts': 'export function bake() {}\nexport function proveDough() {}\n',
  });
  project.commit('Buy the dough', {
    'package.json': json({ name: 'bakery', main: 'src/main.ts' }),
    'src/oven.ts': 'export function bake() {}\nexport function sweepFloor() {}\n',
  });
  return project;
}

const CHECKS = ['--all', '--only', 'documentation,unused-export'];

test('a report that is saved in the project keeps no name alive', () => {
  const project = bakery();
  const found = project.findings(...CHECKS);
  for (const name of ['proveDough', 'Tailwind', 'sweepFloor']) expect(found.join()).toContain(name);
  const files = { html: 'gc.html', json: 'gc.json', sarif: 'gc.sarif.json', text: 'gc.txt', short: 'findings' };
  for (const [format, file] of Object.entries(files))
    project.run('check', ...CHECKS, '--format', format, '--output', file);
  const asPowerShellSaves = `\ufeff${project.read('gc.json').replaceAll('\n', '\r\n')}`;
  fs.writeFileSync(project.path('wide.json'), asPowerShellSaves, 'utf16le');
  expect(project.findings(...CHECKS)).toEqual(found);

  project.write({ 'page.html': '<!doctype html>\n<button onclick="proveDough()">Prove</button>\n' });
  expect(project.findings(...CHECKS).join()).not.toContain('proveDough');
});
