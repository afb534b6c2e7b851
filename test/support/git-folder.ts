// Thousands of fixtures are repositories, so what needs no git process is done without one.

import fs from 'node:fs';
import { join } from 'node:path';

interface Place {
  root: string;
  git(...args: string[]): string;
}

/** Files with their content, and folders without. Each folder comes before what it holds. */
type Template = [path: string, content?: Buffer][];

const templates = new Map<string, Template>();

/** As `git init` in a new folder, without the sample hooks. The first of each kind is git's, and the others copy it. */
export function initRepository(place: Place, kind: 'plain' | 'bare' = 'plain') {
  const folder = kind === 'bare' ? place.root : join(place.root, '.git');
  const template = templates.get(kind);
  if (template) {
    for (const [path, content] of template)
      if (content) fs.writeFileSync(join(folder, path), content);
      else fs.mkdirSync(join(folder, path), { recursive: true });
    return;
  }
  place.git('init', '-q', '--template=', ...(kind === 'bare' ? ['--bare'] : []));
  for (const name of ['hooks', 'info']) fs.mkdirSync(join(folder, name));
  fs.writeFileSync(join(folder, 'info/exclude'), '');
  const paths = ['', ...fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()];
  templates.set(
    kind,
    paths.map((path) =>
      fs.statSync(join(folder, path)).isFile() ? [path, fs.readFileSync(join(folder, path))] : [path],
    ),
  );
}

/** The commit of the current branch, if that has a file of its own in this folder. */
export function looseHead(folder: string) {
  const read = (path: string) => (fs.existsSync(join(folder, path)) ? fs.readFileSync(join(folder, path), 'utf8') : '');
  const branch = /^ref: (.+)/.exec(read('HEAD'))?.[1];
  return branch && /^[0-9a-f]{40,}/.exec(read(branch))?.[0];
}
