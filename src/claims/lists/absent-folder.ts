import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { tailOf } from '../../documents/references/bases.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';

/** One name alone, such as `shop/`, is often that of the project itself. */
const FOLDER = /(?<=^|[\s`(*])[\w.~-]+(?:\/[\w.-]+)+(?=\/(?:[\s`):*]|$))/g;

/** The heading or lead-in of an entry names folders, and the tree has none of them. The entry is then not about the root. */
export function isUnderAbsentFolder(paths: PathIndex, { file }: Markdown, { lead, heading }: Block): boolean {
  const folders = [lead, heading].flatMap((block) => (block && file.slice(block).match(FOLDER)) ?? []);
  return folders.length > 0 && folders.every((folder) => paths.endingWith(tailOf(folder)).length === 0);
}
