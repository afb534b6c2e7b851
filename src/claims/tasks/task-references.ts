import { memo } from '../../core/memo.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Document } from '../../documents/document.ts';
import { commandLinesOf, isShellBlock, type PlacedCommand } from '../../documents/references/command-lines.ts';
import type { Block } from '../../formats/markdown/markdown.ts';
import { type Invocation, invocationsIn, MENTIONS_RUNNER } from '../../formats/tasks/invocation.ts';
import { RUNNERS } from '../../formats/tasks/runners.ts';
import type { Claim } from '../engine/claim.ts';

/** The span is that of the task's name. */
export interface TaskReference extends Invocation, Claim {
  command: PlacedCommand;
  /** It stands where commands do. Elsewhere, "make sure" and "just run" are English. */
  isCommand: boolean;
}

const COMMAND_BLOCKS = new Set(['', 'text', 'txt', 'yaml', 'yml', 'plaintext']);
const IN_PROSE = /\b(?:p?npm|yarn|bun) run [\w:-]*\w/g;

export function mayHoldCommands(block: Block): boolean {
  return isShellBlock(block) || COMMAND_BLOCKS.has(block.language);
}

/** Every script, target and recipe that a document tells its reader to run. */
export const taskReferencesOf = memo((document: Document): TaskReference[] => {
  if (document.standing.is === 'record') return [];
  const { markdown } = document;
  const mentions = (span: Span): boolean => MENTIONS_RUNNER.test(markdown.file.slice(span));
  const inSpan = (span: Span, block: Block, isCommand: boolean, code?: Span): TaskReference[] =>
    commandLinesOf(markdown, span)
      .filter(({ text }) => MENTIONS_RUNNER.test(text))
      .flatMap((line) => line.commands())
      .filter(({ guarded }) => !guarded)
      .flatMap((command) =>
        invocationsIn(command.words).map((invocation) => ({
          ...invocation,
          start: invocation.name.start,
          end: invocation.name.end,
          document,
          block,
          code,
          command,
          isCommand: isCommand || invocation.runner === RUNNERS.package,
        })),
      );

  /** A comment often gives a second command: `make test  # or make test-all`. */
  const inComments = (block: Block): TaskReference[] =>
    [...markdown.file.slice(block).matchAll(/(?<=\s)# .*/g)].flatMap(({ 0: text, index }) => {
      const at = text.search(MENTIONS_RUNNER);
      const start = block.start + index;
      const found = at === -1 ? [] : inSpan({ start: start + at, end: start + text.length }, block, false);
      return found.slice(0, 1).map((reference) => ({ ...reference, isCommand: false }));
    });

  return markdown.blocks.filter(mentions).flatMap((block) => {
    if (block.kind === 'code')
      return mayHoldCommands(block) ? [...inSpan(block, block, isShellBlock(block)), ...inComments(block)] : [];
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
});
