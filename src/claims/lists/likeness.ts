import { groupBy } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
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
  const traitsOf = (path: string): string[] => {
    const words = wordsOfName(stemOf(path));
    const inside = paths.children(path).filter((child) => paths.hasFile(child) && !isAccessory(child));
    return [
      ...(words.length > 1 ? [`starts with ${words[0]}`, `ends with ${words.at(-1)}`] : []),
      ...(paths.hasFile(childOf(path, 'SKILL.md')) ? ['is a skill'] : inside.map((child) => `has ${nameOf(child)}`)),
    ];
  };
  const traitsOfAll = memoByName((shape) => {
    const peers = byShape.get(shape) ?? [];
    const counts = groupBy(peers.flatMap(traitsOf), (trait) => trait);
    return [...counts].filter(([, { length }]) => length === peers.length).map(([trait]) => trait);
  });
  const extensions = extensionsUnder(paths);

  return (path) => {
    const peers = byShape.get(shapeOf(path)) ?? [];
    if (isAccessory(path) || peers.length < 2) return false;
    const [traits, shared] = [traitsOf(path), traitsOfAll(shapeOf(path))];
    const [files, words] = [true, false].map((isFile) => shared.filter((one) => one.startsWith('has') === isFile));
    if (!words?.every((word) => traits.includes(word))) return false;
    if (files?.length && !files.some((file) => traits.includes(file))) return false;
    // A folder of pictures is no module.
    return (
      !paths.hasFolder(path) || peers.some((peer) => [...extensions(path)].some((one) => extensions(peer).has(one)))
    );
  };
}

/** The folders, and the files of a type that the members hold, which a list of these members does not name. */
export function passedOver(paths: PathIndex, members: string[], candidates: string[]): string[] {
  const stems = new Set(members.map(stemOf));
  const types = new Set(
    members.flatMap((one) => (paths.hasFolder(one) ? [...extensionsUnder(paths)(one)] : extensionOf(one))),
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

const extensionsUnder = memo((paths: PathIndex) =>
  memoByName((folder) => new Set(paths.filesUnder(folder).map(extensionOf))),
);
