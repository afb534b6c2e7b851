import { nameOf, parentOf, stemOf } from '../core/paths.ts';
import { PUT_AWAY, RECORD_FOLDER, RECORD_NAME, RECORD_STATUS, TEMPLATE_FOLDER } from './word-lists.ts';

const VENDOR_FOLDER = /^(?:node_modules|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|\.system|skills?-archive)$/i;
const FIXTURE_FOLDER = /^(?:_*(?:[\w-]+[-_])?fixtures?_*|test[-_]?data|__snapshots__)$/i;
const DATE = /(?:^|\D)(?:19|20)\d\d[-_]?[01]\d[-_]?[0-3]\d(?:\D|$)/;

/** Vendored code, test fixtures and archived skills. `within` is a folder that the user named, whose own name does not count. */
export function isForeign(path: string, within = ''): boolean {
  const inner = path.slice(within.length);
  if (!/vendor|party|fixture|test[-_]?data|node_modules|__snapshots__|\.system|-archive/i.test(inner)) return false;
  const isVendored = parentOf(inner)
    .split('/')
    .some((folder) => VENDOR_FOLDER.test(folder));
  return isVendored || foldersOf(inner).some((folder) => FIXTURE_FOLDER.test(folder));
}

const LOADED = '(?:skills|agents|commands|rules)';
const IS_PUT_AWAY = new RegExp(PUT_AWAY, 'i');
const SHELF = new RegExp(
  `(?:^|/)[._]?(?:${PUT_AWAY}[-_.]${LOADED}|${LOADED}[-_.]${PUT_AWAY}|archive[ds]?|backups?)/`,
  'i',
);

/** A folder of things that were put away. */
export function isShelved(folder: string): boolean {
  return IS_PUT_AWAY.test(folder) && SHELF.test(`${folder}/`);
}

const RETIRED = new RegExp(`(?:^|/)[._]*${PUT_AWAY}(?:/|$)`, 'i');

/** It is, or lies in, something with a name such as `old` or `backup`. */
export function isRetired(path: string): boolean {
  return RETIRED.test(path);
}

/** A word in the name of a file that stands in for another, as a template or a relic does. */
export function isStandIn(word: string): boolean {
  return TEMPLATE_FOLDER.test(word) || isRetired(word);
}

/** Changelogs, decisions, and pages that are named for a day or a release tell of their own time. */
export function isRecord(path: string): boolean {
  return (
    RECORD_NAME.test(stemOf(path).replace(/(?<=[a-z])(?=[A-Z])/g, '-')) ||
    DATE.test(path) ||
    /\d\.\d+\.\d/.test(nameOf(path)) ||
    foldersOf(path).some((name) => RECORD_FOLDER.test(name))
  );
}

/** A design or a plan says so in its head, or shows it by its ticked boxes. */
export function readsAsRecord(text: string): boolean {
  return RECORD_STATUS.test(text.slice(0, 1200)) || (text.match(/^\s*[-*] \[[xX]\]/gm)?.length ?? 0) >= 8;
}

/** The outermost template or example folder around a path. */
export function templateAround(path: string): string | undefined {
  const depth = foldersOf(path).findIndex((folder) => TEMPLATE_FOLDER.test(folder));
  return depth === -1 ? undefined : path.split('/', depth + 1).join('/');
}

/** A skill or a group of rules may be about templates or fixtures without being one, so its name is left blank. */
function foldersOf(path: string): string[] {
  const folders = parentOf(path).split('/');
  const isSkillFile = nameOf(path).toUpperCase() === 'SKILL.MD';
  return folders.map((folder, depth) => {
    const isTopic = isSkillFile ? depth === folders.length - 1 : true;
    return isTopic && /^(?:skills|rules|commands)$/.test(folders[depth - 1] ?? '') ? '' : folder;
  });
}
