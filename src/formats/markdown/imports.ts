import type { Span } from '../../core/text/text-file.ts';
import { type Block, keptPart, type Markdown } from './markdown.ts';

export interface Import extends Span {
  /** As written, without the `@`. The span covers just this. */
  path: string;
  block: Block;
  /** What stands between the `@` and the space before it, such as a bracket or emphasis. */
  leading: string;
  /** What follows up to the next space, without an anchor. Hosts take it for a part of the file's name. */
  trailing: string;
}

const IMPORT = /(?<=^|[\s(*])@((?:[^\s\\`<>()[\]|,;"'*]|\\ )+)(?=(\S{0,40}))/g;

/** Every `@path` outside code and comments. Whether a host loads it is the caller's question. */
export const importsOf = keptPart('imports', ({ file, blocks, inlinesOf }: Markdown): Import[] =>
  (file.text.includes('@') ? blocks : []).flatMap((block) => {
    const source = ['code', 'front-matter', 'comment'].includes(block.kind) ? '' : file.slice(block);
    if (!source.includes('@')) return [];
    return [...source.matchAll(IMPORT)].flatMap(({ 1: word = '', 2: after = '', index }) => {
      const start = block.start + index + 1;
      const written = word.replace(/#.*|[.:!?]+$/, '');
      const isHidden = inlinesOf(block).some((inline) => inline.start <= start && start < inline.end);
      if (isHidden || written === '') return [];
      const leading = /\S*$/.exec(source.slice(Math.max(index - 4, 0), index))?.[0] ?? '';
      const trailing = (word + after).slice(written.length).replace(/#.*/, '');
      return [{ start, end: start + written.length, path: written.replaceAll('\\ ', ' '), block, leading, trailing }];
    });
  }),
);
