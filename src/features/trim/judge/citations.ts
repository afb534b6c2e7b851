// Whether other text names a heading in a way that cannot be made to follow it to a page.

import { memo } from '../../../core/memo.ts';
import { literal } from '../../../core/text/pattern.ts';
import { oneLine } from '../../../core/text/phrases.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { SECTION_WORD } from '../../../documents/word-lists.ts';
import { anchorsOf } from '../../../formats/markdown/anchors.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import type { Piece } from '../outline/pieces.ts';
import { titleOf } from '../outline/sections.ts';
import type { Mentioner } from './mentioners.ts';

export function isCited(
  markdown: Markdown,
  { blocks: [block] }: Piece,
  mentioners: Mentioner[],
  names: string[],
): boolean {
  if (!block) return false;
  const title = titleOf(markdown.file, block);
  if (wordsBesideSigns(markdown).includes(bareTitle(title).toLowerCase() || '\0')) return true;
  const anchor = anchorsByHeading(markdown).get(block) ?? '';
  return mentioners.some((one) =>
    one.names.some((name) => names.includes(name) && citesHeading(one, name, title, anchor)),
  );
}

const anchorsByHeading = memo((markdown: Markdown) => {
  const { headings } = anchorsOf(markdown);
  return new Map(markdown.blocks.filter(({ kind }) => kind === 'heading').map((block, at) => [block, headings[at]]));
});

/** What stands around "section", "above" and the like, without the links, which can follow a heading. */
const wordsBesideSigns = memo(({ file, blocks }: Markdown): string => {
  const texts = blocks.flatMap((block) =>
    block.kind === 'heading' ? [] : oneLine(withoutAnchorLinks(file.slice(block))),
  );
  const near = texts.flatMap((text) =>
    [...text.matchAll(SECTION_WORD)].map(({ index }) => text.slice(Math.max(index - 50, 0), index + 60)),
  );
  return near.join('\n').toLowerCase();
});

/** Whether a file sends its reader to a heading by its title, or by an address that we cannot follow. */
function citesHeading({ path, text }: Mentioner, name: string, title: string, anchor: string): boolean {
  const lines = linesNaming(text, name);
  const address = new RegExp(
    `${isMarkdown(path) ? String.raw`://\S*` : ''}${literal(name)}#${literal(anchor)}(?![\\w-])`,
  );
  const words = bareTitle(title);
  return lines.some((line) => address.test(line) || (words !== '' && withoutAnchorLinks(line).includes(words)));
}

/** A title without its number, its icon and a remark in brackets. */
function bareTitle(title: string): string {
  return title.replace(/^[^\p{L}`]+|\s*[(（].*/gu, '');
}

function withoutAnchorLinks(text: string): string {
  return text.replace(/\[[^[\]]*\]\([^()]*#[^()]*\)/g, '');
}

/** The lines that hold a name, each with the line after it, to which a sentence may have wrapped. */
function linesNaming(text: string, name: string): string[] {
  const lines: string[] = [];
  for (let at = text.indexOf(name); at !== -1; at = text.indexOf(name, at + 1)) {
    const before = text.slice(Math.max(at - 200, 0), at);
    lines.push(
      before.slice(before.lastIndexOf('\n') + 1) + (/^.*\n?(?!#).*|^.*/.exec(text.slice(at, at + 200))?.[0] ?? ''),
    );
  }
  return lines;
}
