import type { CheckContext } from '../../core/check.ts';
import type { Document } from '../../documents/document.ts';
import { isShellBlock } from '../../documents/references/command-lines.ts';
import { inlineCodeOf, type Mention, mentionAt } from '../symbols/mentions.ts';
import { argumentsAt } from '../symbols/own-programs.ts';
import { CLI_FILE } from './declarations.ts';

/** The words after a program's name. */
export interface Call {
  /** Where the command line starts. */
  start: number;
  words: Mention[];
  /** Without the program's name, as in `project sync`. */
  isBare: boolean;
}

const INTERPRETED = /^\s*(?:\$ +)?(?:(?:node|tsx|bun|python3?) +(?:\.\/)?([\w./-]+)|cargo (xtask)) +/;
const WORDS = /^[a-z][a-z\d-]*(?: [a-z][a-z\d-]*){0,2}(?=\s|$)/;

export function callsIn({ snapshot }: CheckContext, document: Document, programs: Set<string>): Call[] {
  const { file, blocks } = document.markdown;
  const inBlocks = blocks
    .filter((block) => block.kind === 'code' && (isShellBlock(block) || block.language === ''))
    .flatMap((block) =>
      [...file.slice(block).matchAll(/.+/g)].map(({ 0: text, index }) => ({
        block,
        text,
        code: undefined,
        start: block.start + index,
      })),
    );
  const inline = inlineCodeOf(document.markdown).map((found) => ({ ...found, start: found.code.start }));
  const afterProgram = (text: string): number | undefined => {
    const [interpreted, script, crate] = INTERPRETED.exec(text) ?? [];
    const path = script ?? crate ?? '';
    return (
      argumentsAt(text, programs) ?? (CLI_FILE.test(path) && snapshot.paths.has(path) ? interpreted?.length : undefined)
    );
  };
  return [...inline, ...inBlocks].flatMap(({ block, text, code, start }) => {
    const hasWords = text.includes(' ');
    const isNamedSo = code !== undefined && /^`+ subcommand\b/.test(file.text.slice(code.end, code.end + 14));
    const at = (hasWords ? afterProgram(text) : undefined) ?? (isNamedSo ? 0 : undefined);
    const written = at !== undefined || (code && hasWords) ? WORDS.exec(text.slice(at))?.[0] : undefined;
    if (written === undefined) return [];
    const words = [...written.matchAll(/\S+/g)].map(({ 0: name, index }) =>
      mentionAt(document, block, name, start + (at ?? 0) + index, code),
    );
    return { start, words, isBare: at === undefined };
  });
}
