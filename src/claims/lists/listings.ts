import { groupBy } from '../../core/collections.ts';
import type { Span } from '../../core/text/text-file.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import type { Reference } from '../../documents/references/reference.ts';
import { type Block, keptPart, type Markdown } from '../../formats/markdown/markdown.ts';

/** The name with which a row, a bullet or a line of a tree begins. */
export interface Item extends Span {
  text: string;
  block: Block;
  /** The inline code around it. */
  code?: Span | undefined;
}

/** One column of a table, one level of a bullet list, one branch of a drawn tree, or the names on a folder's line. */
export interface Listing {
  form: 'tree' | 'table' | 'list' | 'line';
  items: Item[];
  /** The line of a tree under which the items hang, or the folder that they follow. */
  parent: Reference | undefined;
  /** The text that introduces it. */
  lead: Block | undefined;
  /** An ellipsis or a pattern among the items says that there are more. */
  isOpen: boolean;
}

export const FEWEST_ITEMS = 3;
/** Further to the right, a column describes and no longer names. */
const NAMING_COLUMNS = 2;
const ELLIPSIS = /\.\.\.|…|⋮/;
const PATTERN = /[*<{]/;
/** After emphasis and icons: a link's target, inline code, or a word that stands alone. */
const NAME =
  /^[\s*_\p{So}\p{Mn}]*(?:\[[^\]\n]*\]\((?!\w+:|#)([^()\s#]+)|\[?`([^`\n]+)`|([\w@/.][\w@/.:-]*?)(?=[*_]*(?:\s*$|:[*_]*\s|：|\s+[-–—(])|\*\*))/du;
const TREE_LINES = /^[\s│┃|>├└┣┗╰─━┬`+\\-]*/;

export const listingsOf = keptPart('listings', (markdown: Markdown): Listing[] => {
  const items = markdown.blocks.filter(
    ({ kind, group, lead }) => group && (kind === 'row' || (kind === 'paragraph' && lead?.group !== group)),
  );
  const groups = [...groupBy(items, ({ group }) => group).values()].filter(({ length }) => length >= FEWEST_ITEMS);
  return [
    ...branchesOf(markdown),
    ...groups.flatMap((blocks) => (blocks[0]?.kind === 'row' ? columnsOf(markdown, blocks) : listOf(markdown, blocks))),
  ].filter(({ items }) => items.length >= FEWEST_ITEMS);
});

function listOf(markdown: Markdown, blocks: Block[]): Listing {
  const places = blocks.map((block) => ({ block, start: block.start, text: markdown.file.slice(block) }));
  return listingFrom('list', places, blocks[0]?.lead);
}

function columnsOf({ file }: Markdown, [header, ...rows]: Block[]): Listing[] {
  const cells = rows.map((block) => {
    let start = block.start + Number(file.text[block.start] === '|');
    return file.text
      .slice(start, block.end)
      .split(/(?<!\\)\|/, NAMING_COLUMNS)
      .map((text) => {
        start += text.length + 1;
        return { block, text, start: start - text.length - 1 };
      });
  });
  return Array.from({ length: NAMING_COLUMNS }, (_, column) =>
    listingFrom(
      'table',
      cells.flatMap((row) => row[column] ?? []),
      header?.lead,
    ),
  );
}

function listingFrom(form: Listing['form'], places: Omit<Item, 'end'>[], lead: Block | undefined): Listing {
  const items = places.flatMap(({ block, start, text }): Item[] => {
    const [, link, code, word] = NAME.exec(text)?.indices ?? [];
    const [from, to] = link ?? code ?? word ?? [];
    if (from === undefined || to === undefined) return [];
    const span = { start: start + from, end: start + to };
    return [{ start: span.start, end: span.end, text: text.slice(from, to), block, code: code && span }];
  });
  const isOpen =
    places.some(({ text }) => ELLIPSIS.test(text.slice(0, 6))) ||
    items.some(({ text }) => PATTERN.test(text.split(' ', 1)[0] ?? ''));
  // Where most items are sentences, the few names are no list of anything.
  return { form, items: items.length * 2 > places.length ? items : [], parent: undefined, lead, isOpen };
}

function branchesOf(markdown: Markdown): Listing[] {
  const entries = referencesOf(markdown).filter(({ form }) => form === 'tree');
  return [...groupBy(entries, ({ block }) => block)].flatMap(([block, tree]) => {
    const open = openBranches(markdown, block, tree);
    return [...groupBy(tree, ({ parent }) => parent)].map(([parent, children]) => ({
      form: 'tree',
      items: children.map(({ start, end, path }) => ({ start, end, text: path, block })),
      parent,
      lead: block.lead,
      isOpen: open.has(parent),
    }));
  });
}

/** The entries under which a line stands for more than one name. Undefined is the top of the tree. */
function openBranches({ file }: Markdown, block: Block, tree: Reference[]): Set<Reference | undefined> {
  const open = new Set<Reference | undefined>();
  const columnOf = ({ start }: Span): number => start - file.lineAround(start).start;
  let next = 0;
  for (const { 0: line, index } of file.slice(block).matchAll(/.+/g)) {
    while ((tree[next]?.start ?? block.end) < block.start + index) next++;
    const isEntry = (tree[next]?.start ?? block.end) < block.start + index + line.length;
    const column = TREE_LINES.exec(line)?.[0].length ?? 0;
    const [name = ''] = line.slice(column).split(/\s{2}|\s#/, 1);
    const isBranch = /[─━-]/.test(line.slice(0, column));
    if (!ELLIPSIS.test(name) && !PATTERN.test(name) && (isEntry || !isBranch)) continue;
    let above = tree[next - 1];
    while (above && columnOf(above) >= column) above = above.parent;
    open.add(above);
  }
  return open;
}
