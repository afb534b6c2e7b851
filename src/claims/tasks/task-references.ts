import type { Span } from '../../core/text/text-file.ts';
import { commandLinesOf, isShellBlock, type PlacedCommand } from '../../documents/references/command-lines.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';
import { type Invocation, invocationsIn, MENTIONS_RUNNER } from '../../formats/tasks/invocation.ts';

export interface TaskReference extends Invocation {
  block: Block;
  code?: Span;
  command: PlacedCommand;
  /** It stands where commands do. Elsewhere, "make sure" and "just run" are English. */
  isCommand: boolean;
}

const COMMAND_BLOCKS = new Set(['', 'text', 'txt', 'yaml', 'yml', 'plaintext']);
const IN_PROSE = /\b(?:p?npm|yarn|bun) run [\w:-]*\w/g;

/** Every script, target and recipe that a document tells its reader to run. */
export function taskReferencesOf(markdown: Markdown): TaskReference[] {
  const mentions = (span: Span): boolean => MENTIONS_RUNNER.test(markdown.file.slice(span));
  const inSpan = (span: Span, block: Block, isCommand: boolean, code?: Span): TaskReference[] =>
    commandLinesOf(markdown, span)
      .filter(({ text }) => MENTIONS_RUNNER.test(text))
      .flatMap((line) => line.commands())
      .flatMap((command) =>
        invocationsIn(command.words).map((invocation) => ({
          ...invocation,
          block,
          code,
          command,
          isCommand: isCommand || invocation.runner === 'package',
        })),
      );

  return markdown.blocks.filter(mentions).flatMap((block) => {
    if (block.kind === 'code')
      return isShellBlock(block) || COMMAND_BLOCKS.has(block.language) ? inSpan(block, block, isShellBlock(block)) : [];
    const inlines = markdown.inlinesOf(block);
    const inCode = inlines.flatMap((inline) =>
      inline.kind === 'code' && mentions(inline.content) ? inSpan(inline.content, block, true, inline.content) : [],
    );
    const inProse = [...markdown.file.slice(block).matchAll(IN_PROSE)].flatMap(({ 0: text, index }) => {
      const start = block.start + index;
      const isHidden = inlines.some((inline) => inline.start <= start && start < inline.end);
      const isPermission = /\bBash\($/.test(markdown.file.text.slice(start - 5, start));
      return isHidden || isPermission
        ? []
        : inSpan({ start, end: start + text.length }, block, true).map((reference) => ({
            ...reference,
            isCommand: false,
          }));
    });
    return [...inCode, ...(block.kind === 'front-matter' ? inSpan(block, block, false) : inProse)];
  });
}
