import type { Files } from '../../../core/check.ts';
import { childOf, isInside, parentOf } from '../../../core/paths.ts';
import type { Reader } from '../../../documents/reader.ts';
import type { Import } from '../format/module.ts';

export async function goResolver(
  { snapshot: { paths } }: Files,
  reader: Reader,
): Promise<(from: string, one: Import) => string[]> {
  const files = await Promise.all(paths.named('go.mod').map((path) => reader.text(path)));
  const modules = files
    .flatMap((file) => {
      const name = file && /^module\s+"?([^\s"]+)/m.exec(file.text)?.[1];
      return file && name ? [{ name, folder: parentOf(file.path) }] : [];
    })
    .sort((a, b) => b.name.length - a.name.length);
  const packages = new Set(paths.files.filter((path) => path.endsWith('.go')).map(parentOf));
  return (from, { specifier }) => {
    const fitting = modules.filter(({ name }) => isInside(specifier, name));
    const module =
      fitting.find(({ name, folder }) => name === fitting[0]?.name && isInside(from, folder)) ?? fitting[0];
    if (!module) return [];
    const inner = specifier.slice(module.name.length + 1);
    const folder = inner === '' ? module.folder : childOf(module.folder, inner);
    return packages.has(folder) ? [folder] : [];
  };
}
