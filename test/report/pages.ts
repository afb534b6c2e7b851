import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type Project, repository, source } from '../support/project.ts';

export function saved(project: Project, ...args: string[]) {
  const file = join(project.sandbox, 'page.html');
  const { status, stderr } = project.run(...args, '--format', 'html', '--output', file);
  expect([0, 1], stderr).toContain(status);
  return file;
}

/** The cells of the tables in a section, without a browser. */
export function rowsOf(file: string, id: string) {
  return [...sectionOf(file, id).matchAll(/<tr>(<th scope="row">.*?)<\/tr>/g)].map(([, row]) =>
    row
      .split(/<\/t[hd]>/)
      .slice(0, -1)
      .map((cell) => cell.replace(/<.*?>/g, '')),
  );
}

export function sectionOf(file: string, id: string) {
  return new RegExp(`<section id="${id}".*?</section>`, 's').exec(fs.readFileSync(file, 'utf8'))[0];
}

/** One reference goes stale in February, two more in March, and one is mended in April. */
export function decaying() {
  const names = ['a', 'b', 'c'];
  const project = repository({
    'CLAUDE.md': names.map((name) => `See \`src/${name}.ts\`.\n`).join(''),
    ...Object.fromEntries(names.map((name) => [`src/${name}.ts`, source(name)])),
  });
  project.wait(31).move('src/a.ts', 'lib/a.ts');
  project.wait(31).commit('Drop two', { 'src/b.ts': null, 'src/c.ts': null });
  project.wait(31).commit('Mend one', { 'CLAUDE.md': 'See `src/a.ts`.\nSee `src/b.ts`.\n' });
  return project;
}
