import { memo } from '../../core/memo.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Document } from '../../documents/document.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';

/** A name in a document. */
export interface Mention extends Span {
  document: Document;
  name: string;
  block: Block;
  /** The inline code around it. */
  code: Span | undefined;
}

export interface SymbolMention extends Mention {
  /** What stands between its brackets, when that is a list of plain names. */
  parameters: (Span & { name: string })[];
}

/** `name`, `a.b.name`, `Type::name(…)`, `<Name />`, `NAME=value` and `$NAME`. */
const SYMBOL =
  /^(?:new |await |class |[$@<])?\{?((?:[A-Za-z_]\w*(?:\.|::|#|:|->))*)([A-Za-z_]\w*)(?:\}| ?\/?>|<.*>|=.*|\((.*)\))?;?$/;
/** A word of one part could be anything. */
const COMPOUND = /[A-Za-z\d]_[A-Za-z\d]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}/;
const FILE_TYPE = /^(?:[cm]?[jt]sx?|py|go|rs|rb|md|json|ya?ml|toml|sh|java|kt|swift|cs|lua|vue|css|html|txt|sql)$/;
const FLAG = /(?<![\w-])--[a-z][a-z\d]*(?:-[a-z\d]+)*(?![\w*-])/g;
const ASSIGNED = /^(?:\s*\$ )?\s*(?:export )?([A-Z][A-Z\d]*_[A-Z\d_]+)=/gm;

export const inlineCodeOf = memo(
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

/** `isOwnCommand` says whether a command line starts one of the project's programs, whose flags are the project's too. */
export function symbolMentionsOf(document: Document, isOwnCommand: (line: string) => boolean): SymbolMention[] {
  const { file, blocks } = document.markdown;
  const mentions: SymbolMention[] = [];
  const add = (
    name: string,
    start: number,
    block: Block,
    code?: Span,
    parameters: SymbolMention['parameters'] = [],
  ): void => {
    mentions.push({ document, name, start, end: start + name.length, block, code, parameters });
  };
  const addFlags = (line: string, start: number, block: Block, code?: Span): void => {
    if (!line.includes('--') || !((code && line.startsWith('--')) || isOwnCommand(line))) return;
    for (const { 0: flag, index } of line.replace(/(?:[|;&#]| -- ).*/, '').matchAll(FLAG))
      add(flag, start + index, block, code);
  };

  for (const { block, code, text } of inlineCodeOf(document.markdown)) {
    addFlags(text, code.start, block, code);
    const [, owner = '', name, list] = (text.length < 200 && SYMBOL.exec(text)) || [];
    if (name === undefined || (owner.endsWith('.') && list === undefined && FILE_TYPE.test(name))) continue;
    const start = code.start + text.indexOf(owner + name);
    const [type = ''] = /^[A-Z]\w*/.exec(owner) ?? [];
    if (COMPOUND.test(type)) add(type, start, block, code);
    const isTelling =
      COMPOUND.test(name) || (owner === '' && name.length > 3 && (list !== undefined || /^[A-Z][a-z]+$/.test(name)));
    if (isTelling)
      add(name, start + owner.length, block, code, parametersIn(list ?? '', start + owner.length + name.length + 1));
  }
  for (const block of blocks) {
    if (block.kind !== 'code' || !/^(?:(?:ba|z)?sh|shell|console|env|dotenv|)$/.test(block.language)) continue;
    const source = file.slice(block);
    for (const { 0: found, 1: name = '', index } of source.matchAll(ASSIGNED)) {
      // A script that reads its own variable is not speaking of the project's.
      if (!file.text.includes(`$${name}`) && !file.text.includes(`\${${name}`))
        add(name, block.start + index + found.length - name.length - 1, block);
    }
    if (source.includes('--'))
      for (const { 0: line, index } of source.matchAll(/.*--.*/g)) addFlags(line, block.start + index, block);
  }
  return mentions;
}

function parametersIn(list: string, offset: number): SymbolMention['parameters'] {
  if (!/^\w+(?:=[^,()]*)?(?:, *\w+(?:=[^,()]*)?)+$|^\w+=[^,()]*$/.test(list)) return [];
  return [...list.matchAll(/(?<=^|, *)[a-z]\w{2,}/g)].map(({ 0: name, index }) => ({
    name,
    start: offset + index,
    end: offset + index + name.length,
  }));
}
