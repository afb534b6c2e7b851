import type { Node } from 'jsonc-parser';
import { groupBy } from '../core/collections.ts';
import { memo } from '../core/memo.ts';
import { extensionOf } from '../core/paths.ts';
import type { Span, TextFile } from '../core/text/text-file.ts';

/** The keys and indexes that lead to a value. */
export type KeyPath = (string | number)[];

/** Positions are wanted only for findings, so a healthy file is never parsed for them. */
export const treeOf = memo(async (file: TextFile): Promise<Node | undefined> => {
  if (!/^jsonc?$/.test(extensionOf(file.path))) return undefined;
  const { parseTree } = await import('jsonc-parser');
  return parseTree(file.text, [], { allowTrailingComma: true });
});

/** TOML and YAML are searched as text, where a setting that is commented out often comes before the real one. */
export const uncommented = memo((file: TextFile): string =>
  file.text.replace(/^[ \t]*#.*/gm, (comment) => ' '.repeat(comment.length)),
);

/** Of a repeated key the last counts, as in `JSON.parse`. */
export async function nodeAt(file: TextFile, keys: KeyPath): Promise<Node | undefined> {
  let node = await treeOf(file);
  for (const key of keys) {
    node =
      typeof key === 'number'
        ? node?.children?.[key]
        : node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  }
  return node;
}

/** Where `text` stands in the value at `keys`, or as its key. Undefined when escapes or line breaks disguise it. */
export async function findText(file: TextFile, keys: KeyPath, text: string): Promise<Span | undefined> {
  const node = await nodeAt(file, keys);
  const from = node ? (keys.at(-1) === text ? (node.parent ?? node) : node).offset : startOfKeys(file, keys);
  for (const written of [text, JSON.stringify(text).slice(1, -1)]) {
    const start = (node ? file.text : uncommented(file)).indexOf(written, from);
    if (start !== -1 && (!node || start < node.offset + node.length)) return { start, end: start + written.length };
  }
  return undefined;
}

/** Like `findText`, with the value's beginning to fall back on. */
export async function placeText(file: TextFile, keys: KeyPath, text: string): Promise<Span> {
  const start = (await nodeAt(file, keys))?.offset ?? startOfKeys(file, keys);
  return (await findText(file, keys, text)) ?? { start, end: start };
}

/** In TOML and YAML, the keys stand in this order before their value. */
function startOfKeys(file: TextFile, keys: KeyPath): number {
  let at = 0;
  for (const key of keys) if (typeof key === 'string') at = Math.max(uncommented(file).indexOf(key, at), at);
  return at;
}

/**
 * The spans to cut so that these values of a JSON file go, with every container that they leave empty, down to `floor`
 * keys from the top. Undefined when a comment would go too.
 */
export async function removalOf(file: TextFile, values: KeyPath[], floor: number): Promise<Span[] | undefined> {
  const nodes = await Promise.all(values.map((keys) => nodeAt(file, keys)));
  const memberOf = (node: Node): Node => (node.parent?.type === 'property' ? node.parent : node);
  let leaving = nodes.filter((node) => node !== undefined).map(memberOf);
  if (leaving.length < values.length) return undefined;

  const spans: Span[] = [];
  while (leaving.length > 0) {
    const deepest = Math.max(...leaving.map(depthOf));
    const level = leaving.filter((node) => depthOf(node) === deepest);
    leaving = leaving.filter((node) => !level.includes(node));
    for (const [parent, members] of groupBy(level, (node) => node.parent)) {
      const isEmptied = parent?.children?.every((child) => members.includes(child));
      if (parent && isEmptied && deepest - 1 > floor) leaving.push(memberOf(parent));
      else if (parent) spans.push(...cuts(parent, members));
    }
  }
  const hasComment = (span: Span): boolean =>
    file
      .slice(span)
      .replace(/"(?:[^"\\]|\\.)*"/g, '')
      .includes('/');
  return spans.some(hasComment) ? undefined : spans;
}

function depthOf({ parent }: Node): number {
  return parent ? depthOf(parent) + Number(parent.type !== 'property') : 0;
}

/** A member takes the comma after it along. Those after the last one that stays take the comma before them. */
function cuts(parent: Node, members: Node[]): Span[] {
  const children = parent.children ?? [];
  const endOf = ({ offset, length }: Node): number => offset + length;
  const lastKept = children.findLastIndex((child) => !members.includes(child));
  const [kept, last] = [children[lastKept], children.at(-1)];
  if (!kept || !last) return [{ start: parent.offset + 1, end: endOf(parent) - 1 }];
  const inner = children
    .slice(0, lastKept)
    .flatMap((child, at) =>
      members.includes(child) ? { start: child.offset, end: children[at + 1]?.offset ?? 0 } : [],
    );
  return kept === last ? inner : [...inner, { start: endOf(kept), end: endOf(last) }];
}
