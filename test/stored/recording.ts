// Sets up a sandbox that an earlier release has left. `scripts/record-stored.mjs` makes the recordings.

import fs from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../support/crewhaus.ts';
import { Project } from '../support/project.ts';
import { skipOnWindows } from '../support/systems.ts';

/** A folder has only a mode. */
type Tree = Record<string, { mode: string; text?: string; base64?: string }>;

const LONG_AGO = new Date('2020-01-01T00:00:00Z');

export const RELEASES = fs.readdirSync(join(import.meta.dirname, 'releases'));

export function recording(release: string, name: string) {
  skipOnWindows('modes and paths as they were recorded');
  const file = join(import.meta.dirname, 'releases', release, `${name}.json`);
  const { sandbox, files, expected }: { sandbox: string; files: Tree; expected: Tree } = JSON.parse(
    fs.readFileSync(file, 'utf8'),
  );
  const project = new Project();
  // Records are named after a hash of the project's path.
  const [oldHash, newHash] = [`${sandbox}/project`, project.root].map(sha256);
  const moved = (text: string) =>
    text
      .replaceAll(sandbox, project.sandbox)
      .replaceAll(oldHash.slice(0, 32), newHash.slice(0, 32))
      .replaceAll(oldHash.slice(0, 16), newHash.slice(0, 16));
  for (const [path, { mode, text, base64 }] of Object.entries(files)) {
    const target = join(project.sandbox, moved(path));
    // Archives and audit chains are hashed, and must open wherever they lie. Only the state and plans name their project.
    const namesProject = /^(?:state\/(?!.*\/originals\/)|[^/]+\.json$)/.test(path);
    if (base64 !== undefined) fs.writeFileSync(target, base64, 'base64');
    else if (text !== undefined) fs.writeFileSync(target, namesProject ? moved(text) : text);
    else fs.mkdirSync(target, { recursive: true });
    fs.chmodSync(target, mode);
    fs.utimesSync(target, LONG_AGO, LONG_AGO);
  }
  for (const path of Object.keys(files).filter((one) => one.endsWith('/run.json')))
    adoptRun(project, join(project.sandbox, moved(path), '..'));
  project.git('init', '-q');
  return { project, expected };
}

/** As if this user had made the run here, a moment ago. */
function adoptRun({ root }: Project, folder: string) {
  const { uid, gid, ino } = fs.statSync(root, { bigint: true });
  const effect = fs
    .readFileSync(join(folder, 'effect.json'), 'utf8')
    .replace(/"uid":\d+,"gid":\d+/g, `"uid":${uid},"gid":${gid}`);
  const run = JSON.parse(fs.readFileSync(join(folder, 'run.json'), 'utf8'));
  const own = { time: new Date().toISOString(), projectInode: String(ino), effectSha256: sha256(effect) };
  fs.writeFileSync(join(folder, 'effect.json'), effect);
  fs.writeFileSync(join(folder, 'run.json'), JSON.stringify({ ...run, ...own }));
}

/** The text of each file but those that match. One that can be run is marked. */
export function textsOf(tree: Tree, except = /^$/) {
  return Object.fromEntries(
    Object.entries(tree)
      .filter(([path, { text }]) => text !== undefined && !except.test(path))
      .map(([path, { mode, text }]) => [path, `${Number.parseInt(mode, 8) & 0o100 ? '(executable) ' : ''}${text}`]),
  );
}

export function treeOf({ root }: Project): Tree {
  const paths = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => !/^\.git\b/.test(path));
  return Object.fromEntries(
    paths.map((path) => {
      const stats = fs.statSync(join(root, path));
      const text = stats.isFile() ? fs.readFileSync(join(root, path), 'utf8') : undefined;
      return [path, { mode: (stats.mode & 0o777).toString(8), text }];
    }),
  );
}
