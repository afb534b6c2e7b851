// Copies of what a snapshot does not list. Whatever led to the project leads to its copy, so nothing writes back.

import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { literal } from '../../core/text/pattern.ts';
import { below } from '../machine.ts';

/** A virtual environment has the project's path in its launchers, and in the records of editable installs. */
const NAMES_THE_PROJECT = /venv[\\/](?:bin[\\/][^\\/]+|.*(?:\.pth|\.egg-link|__editable__[^\\/]*\.py))$/;

/** A folder and its copy. */
export interface Mirror {
  root: string;
  folder: string;
}

/** The text, with the copy's path wherever it has the project's. */
export function redirected(text: string, { root, folder }: Mirror): string {
  return text.replace(new RegExp(`(?<![\\w.-])${literal(root)}(?![^\\\\/\\s:;'"\`)])`, 'g'), () => folder);
}

/** Makes the link `from` again at `to`. One that leads out of all the mirrors keeps its target. */
export function copyLink(from: string, to: string, mirrors: Mirror[]): void {
  const target = targetOf(from);
  const [inCopy] = mirrors.flatMap(({ root, folder }) => {
    const inner = below(root, target);
    return inner === undefined ? [] : join(folder, inner);
  });
  link(inCopy ?? target, to, from);
}

export function targetOf(link: string): string {
  return resolve(dirname(link), fs.readlinkSync(link));
}

/** Windows lets anyone make a junction, but only to a folder. Other systems ignore the type. */
export function link(target: string, place: string, like = target): void {
  const isFile = process.platform === 'win32' && fs.statSync(like, { throwIfNoEntry: false })?.isFile();
  fs.symlinkSync(target, place, isFile ? 'file' : 'junction');
}

export function copyFile(from: string, to: string, project: Mirror): void {
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  if (NAMES_THE_PROJECT.test(to)) {
    const bytes = fs.readFileSync(to);
    if (bytes.includes(project.root) && !bytes.includes(0)) fs.writeFileSync(to, redirected(bytes.toString(), project));
  }
  const { atime, mtime } = fs.statSync(from);
  fs.utimesSync(to, atime, mtime);
}

export function copyFolder(tree: Mirror, project: Mirror, inner = ''): void {
  fs.mkdirSync(join(tree.folder, inner), { recursive: true });
  for (const entry of fs.readdirSync(join(tree.root, inner), { withFileTypes: true })) {
    const [from, to] = [join(tree.root, inner, entry.name), join(tree.folder, inner, entry.name)];
    if (entry.isDirectory()) copyFolder(tree, project, join(inner, entry.name));
    else if (entry.isSymbolicLink()) copyLink(from, to, [tree, project]);
    else if (entry.isFile()) copyFile(from, to, project);
  }
}

/** A `node_modules` of links to the installed packages. Workspaces lead into the copy, and caches start empty. */
export function linkPackages(tree: Mirror, project: Mirror, inner = ''): void {
  fs.mkdirSync(join(tree.folder, inner), { recursive: true });
  for (const entry of fs.readdirSync(join(tree.root, inner), { withFileTypes: true })) {
    const [from, to] = [join(tree.root, inner, entry.name), join(tree.folder, inner, entry.name)];
    if (entry.isSymbolicLink()) copyLink(from, to, [tree, project]);
    else if (entry.isFile()) copyFile(from, to, project);
    else if (entry.name.startsWith('@')) linkPackages(tree, project, entry.name);
    else if (!/^\.(?:.*cache|.*te?mp|vite)$/.test(entry.name)) link(from, to);
  }
}
