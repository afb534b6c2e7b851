import fs from 'node:fs';
import { isAbsolute, join, sep } from 'node:path';
import { compareText, unique } from '../collections.ts';
import { messageOf, UserError } from '../errors.ts';
import { type Place, PROJECT, type Roots } from '../plan/plan.ts';
import { nearestExistingFolder } from './disk.ts';
import { forbiddenPlace } from './refusals.ts';
import { ROOT_LOCK } from './root-lock.ts';
import { shown } from './step.ts';

/** Windows ignores final dots and spaces and has short names. macOS ignores some invisible characters. */
const GIT_FOLDER = /^(?:\.git|git~1)[. ]*(?::.*)?$/i;
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** The caller's roots, and the rules for what may be written inside them. */
export class WriteScope {
  /** With every link resolved. */
  readonly roots: Roots;
  readonly project: string;
  private readonly stateFolder: string | undefined;
  private readonly innermostFirst: [string, string][];

  constructor(roots: Roots, stateFolder: string | undefined, real = realFolder) {
    this.roots = Object.fromEntries(Object.entries(roots).map(([name, folder]) => [name, real(folder)]));
    this.innermostFirst = Object.entries(this.roots).sort(([, a], [, b]) => b.length - a.length);
    this.project = this.folderOf({ root: PROJECT, path: '' });
    this.stateFolder = stateFolder !== undefined && fs.existsSync(stateFolder) ? real(stateFolder) : stateFolder;
  }

  /** In the order in which every run takes them, so that no two wait for each other. */
  get lockFolders(): string[] {
    return unique(Object.values(this.roots).map((folder) => join(folder, ROOT_LOCK))).sort(compareText);
  }

  folderOf(place: Place): string {
    const folder = Object.hasOwn(this.roots, place.root) ? this.roots[place.root] : undefined;
    if (folder === undefined) throw forbiddenPlace(shown(place), 'is in a root that this command was not given');
    return folder;
  }

  /** Follows no link. */
  fileOf(place: Place): string {
    const segments = segmentsOf(place);
    return join(this.folderOf(place), ...segments);
  }

  /** The place of a file whose links are resolved. Throws, naming `asked`, unless it may be written. */
  placeOf(file: string, asked: Place): Place {
    const [root, folder] = this.innermostFirst.find(([, one]) => isBelow(file, one)) ?? [];
    if (root === undefined || folder === undefined) throw forbiddenPlace(shown(asked), 'leads outside the project');
    const path = file.slice(folder.length + Number(!folder.endsWith(sep)));
    const segments = path.split(sep);
    if (segments.some(isGitFolder)) throw forbiddenPlace(shown(asked), 'is inside .git');
    const state = this.stateFolder;
    const isState = state !== undefined && isBelow(state, folder) && isBelow(`${file}${sep}any`, state);
    if (isState || segments[0] === ROOT_LOCK) throw forbiddenPlace(shown(asked), "is among harness-gc's own records");
    return { root, path: sep === '/' ? path : segments.join('/') };
  }
}

/** Throws unless each is a plain name, so that the path stays in its root. */
export function segmentsOf(place: Place): string[] {
  const segments = place.path.split('/');
  const isOdd = (it: string): boolean => ['', '.', '..'].includes(it) || it.includes('\0') || it.includes(sep);
  if (isAbsolute(place.path) || segments.some(isOdd)) throw forbiddenPlace(shown(place), 'is outside the project');
  return segments;
}

/** For a path that the user named, which need not be in a root. */
export function refuseInsideGit(path: string): void {
  const existing = fs.existsSync(path) ? path : nearestExistingFolder(path);
  const segments = [path, realFolder(existing)].flatMap((it) => it.split(sep));
  if (segments.some(isGitFolder)) throw forbiddenPlace(path, 'is inside .git');
}

function isGitFolder(name: string): boolean {
  return GIT_FOLDER.test(name.replace(INVISIBLE, ''));
}

function isBelow(file: string, folder: string): boolean {
  return file !== folder && file.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

function realFolder(folder: string): string {
  try {
    return fs.realpathSync.native(folder);
  } catch (cause) {
    throw new UserError(`${folder} cannot be reached: ${messageOf(cause)}. No files were modified.`, {
      code: 'root-missing',
      hint: 'Bring that folder back, then run the command again.',
      cause,
    });
  }
}
