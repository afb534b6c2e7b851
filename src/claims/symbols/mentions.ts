import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { parentOf } from '../../core/paths.ts';
import type { Span } from '../../core/text/text-file.ts';
import { discover } from '../../documents/discover.ts';
import type { Document } from '../../documents/document.ts';
import { type Block, keptPart, type Markdown } from '../../formats/markdown/markdown.ts';
import { isLanguage } from '../../formats/source/definitions.ts';
import type { Claim } from '../engine/claim.ts';

/** A name in a document. */
export interface Mention extends Claim {
  name: string;
}

export function mentionAt(document: Document, block: Block, name: string, start: number, code?: Span): Mention {
  return { document, block, name, start, end: start + name.length, code };
}

/** A name of several words. One of a single word could mean anything. */
export function isCompound(name: string): boolean {
  return /[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}/.test(name);
}

/** The documents whose names are this project's: its own, and the pages of its own skills. */
export const speaksOfOwnCode = memo(async (context: CheckContext): Promise<(document: Document) => boolean> => {
  const { documents } = await discover(context);
  const skills = documents.filter(({ kind, standing }) => kind === 'skill' && standing.is === 'own');
  const folders = new Set(skills.map(({ path }) => parentOf(path)));
  const isInSkill = (path: string): boolean => path !== '' && (folders.has(path) || isInSkill(parentOf(path)));
  return ({ standing, path }) => standing.is === 'own' || (standing.is === 'secondary' && isInSkill(path));
});

export const inlineCodeOf = keptPart(
  'inline code',
  ({ file, blocks, inlinesOf }: Markdown): { block: Block; code: Span; text: string }[] =>
    blocks.flatMap((block) =>
      block.kind === 'code' ||
      block.kind === 'front-matter' ||
      block.kind === 'comment' ||
      !file.slice(block).includes('`')
        ? []
        : inlinesOf(block).flatMap((inline) =>
            inline.kind === 'code' ? { block, code: inline.content, text: file.slice(inline.content) } : [],
          ),
    ),
);

const SHELL = /^(?:(?:ba|z)?sh|shell|console|env|dotenv|)$/;

/** Code blocks that hold commands or variables, or do not say what they hold. */
export function shellBlocksOf({ blocks }: Markdown): Block[] {
  return blocks.filter(({ kind, language }) => kind === 'code' && SHELL.test(language));
}

/** Code blocks in a programming language. */
export function sourceBlocksOf({ blocks }: Markdown): Block[] {
  return blocks.filter(({ kind, language }) => kind === 'code' && !SHELL.test(language) && isLanguage(language));
}
