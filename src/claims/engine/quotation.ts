import { memo } from '../../core/memo.ts';
import type { Span, TextFile } from '../../core/text/text-file.ts';
import { MESSAGE } from '../../documents/word-lists.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';

export type Place = Span & { block: Block; code?: Span | undefined };

const REACH = 300;
const PROMPT = /^\s*[$%❯] /m;
const SESSION = /console|session|terminal/;
const COMMAND = /^\s*(?:\w+=\S* )*[a-z][\w.-]* /;
/** A block quote that opens with a label or a sign is the writer's own remark. */
const CALLOUT = /^[\s>]+(?:\[!\w+\]|\*\*|\p{Extended_Pictographic})/u;
const MARKS = ['""', '“”', '„“', '«»', '»«', '「」', '『』', '‘’'];

const hasPrompts = memo((file: TextFile) => memo((block: Block) => PROMPT.test(file.slice(block))));

/** Somebody else's words or a program's output, which stay as they were. */
export function isQuoted({ file }: Markdown, place: Place): boolean {
  const { block, code } = place;
  const line = file.lineAround(place.start);
  const before = file.text.slice(Math.max(line.start, place.start - REACH), place.start);
  const after = file.text.slice(place.end, Math.min(line.end, place.end + REACH));
  if (block.kind === 'code') {
    const isContinued = file.text[line.start - 2] === '\\';
    const isCommand = PROMPT.test(before) || isContinued || (!SESSION.test(block.language) && COMMAND.test(before));
    const isOutput = !isCommand && hasPrompts(file)(block);
    return isOutput || MESSAGE.test(before);
  }
  if (code && MESSAGE.test(file.text.slice(code.start, place.start))) return true;
  if (code && /^\p{Lu}\p{Ll}+(?: \p{L}+)+:? ['"]?$/u.test(file.text.slice(code.start, place.start))) return true;
  const opening = file.text.slice(file.lineAround(block.start).start, block.start + 40);
  if (/^\s*>/.test(opening) && (!CALLOUT.test(opening) || /^\W*\w*(?:error|exception)/i.test(opening))) return true;
  if (block.kind === 'front-matter') return false;

  // Marks around the name alone, or inside code, only set it off.
  const [left, right] = code
    ? [file.text.slice(Math.max(line.start, code.start - REACH), code.start), file.text.slice(code.end, line.end)]
    : [before, after];
  return MARKS.some(([open = '', close = '']) => {
    const [from, to] = [left.lastIndexOf(open), right.indexOf(close)];
    const isOpen = open === close ? left.split(open).length % 2 === 0 : from > left.lastIndexOf(close);
    return isOpen && to !== -1 && /\p{L}/u.test(left.slice(from) + right.slice(0, to));
  });
}
