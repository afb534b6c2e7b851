import { groupBy } from '../../core/collections.ts';
import { memoByName } from '../../core/memo.ts';
import { childOf, extensionOf, nameOf, stemOf } from '../../core/paths.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { isTest, wordsOfName } from '../../documents/names.ts';
import { isForeign } from '../../documents/provenance.ts';

/** Hidden and private files, those that only open a module, and those about the folder itself, such as `README.md`. */
const ACCESSORY = /^[._]|^(?:index|mod|lib|main|doc)\.\w+$|^[A-Z]+(?:\.[\w-]+)?\.md$|\.d\.ts$/;

/** A test of whether another file or folder is of the same sort as these members of its folder. */
export function likenessTo(paths: PathIndex, members: string[]): (path: string) => boolean {
  // `Button.stories.tsx` is of another sort than `Button.tsx`.
  const shapeOf = (path: string): string =>
    paths.hasFolder(path) ? '/' : nameOf(path).split('.').slice(1).slice(-2).join('.');
  const byShape = groupBy(
    members.filter((path) => !isAccessory(path)),
    shapeOf,
  );
  const isSkill = (path: string): boolean => paths.hasFile(childOf(path, 'SKILL.md'));
  const hasFile = (path: string, name: string): boolean => !isSkill(path) && paths.hasFile(childOf(path, name));
  const traitsOf = (path: string): string[] => {
    const words = wordsOfName(stemOf(path));
    const ends = words.length > 1 ? [`starts with ${words[0]}`, `ends with ${words.at(-1)}`] : [];
    return isSkill(path) ? [...ends, 'is a skill'] : ends;
  };
  const sharedBy = memoByName((shape) => {
    const peers = byShape.get(shape) ?? [];
    const [first = ''] = peers;
    const names = paths
      .children(first)
      .filter((child) => !isAccessory(child))
      .map(nameOf);
    return {
      traits: traitsOf(first).filter((trait) => peers.every((peer) => traitsOf(peer).includes(trait))),
      files: names.filter((name) => peers.every((peer) => hasFile(peer, name))),
    };
  });

  return (path) => {
    const peers = byShape.get(shapeOf(path)) ?? [];
    if (isAccessory(path) || peers.length < 2) return false;
    const { traits, files } = sharedBy(shapeOf(path));
    if (!traits.every((trait) => traitsOf(path).includes(trait))) return false;
    if (files.length > 0 && !files.some((name) => hasFile(path, name))) return false;
    // A folder of pictures is no module.
    const isOfKind = (peer: string): boolean =>
      [...paths.extensionsUnder(path)].some((one) => paths.extensionsUnder(peer).has(one));
    return !paths.hasFolder(path) || peers.some(isOfKind);
  };
}

/** The folders, and the files of a type that the members hold, which a list of these members does not name. */
export function passedOver(paths: PathIndex, members: string[], candidates: string[]): string[] {
  const stems = new Set(members.map(stemOf));
  const types = new Set(
    members.flatMap((one) => (paths.hasFolder(one) ? [...paths.extensionsUnder(one)] : extensionOf(one))),
  );
  return candidates
    .filter((path) => paths.has(path) && !stems.has(stemOf(path)) && !isAccessory(path))
    .filter((path) => paths.hasFolder(path) || types.has(extensionOf(path)));
}

/** Nobody expects a list to keep up with tests and fixtures either. */
function isAccessory(path: string): boolean {
  const name = nameOf(path);
  return ACCESSORY.test(name) || isTest(name) || isTest(`${name}/a.b`) || isForeign(`${name}/a`);
}
