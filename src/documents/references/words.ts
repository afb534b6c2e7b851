import type { Span } from '../../core/text/text-file.ts';
import type { PathWord } from './reference.ts';

const SIGN_OF_PATH = /\/|[.\\](?=[A-Za-z_\u00c0-\u1fff]|\d+[a-z])/g;
const SLASH = /\/(?=[\w.])/g;
const WORD_CHARACTER = /[^\s"'`,;|=()[\]\u2010-\u2bff\u3000-\u303f\uff00-\uff65«»،؛؟۔।॥։።]/.source;
const WORD_BEFORE = new RegExp(`(?<=(${WORD_CHARACTER}*))`, 'y');
const WORD_AFTER = new RegExp(`${WORD_CHARACTER}*`, 'y');
/** Web frameworks name folders `(group)` and `[id]`. */
const BRACKETED = /(?<=[/_-])(?:\([\w.-]+\)(?=\/)|\[{1,2}[\w.-]+\]{1,2}(?=[/.\s`-]|$))/y;
const PLAIN_WORD = /^\.?[A-Za-z](?:[./]?[\w-])*\/?$/;
const KNOWN_ROOT =
  /^(?:\$\{?(?:CLAUDE_(?:PROJECT_DIR|SKILL_DIR|PLUGIN_ROOT)|GEMINI_PROJECT_DIR|(?:REPO|PROJECT)_ROOT|workspaceFolder)\}?|\{baseDir\}|<(?:repo|project)?[-_]?root>|<repo>)\//;
const MARKER = /^(?:[!@]\{?|mdc:|#file:|file:(?!\/)|<(?=[^<>]+>$))/;
/** A line number, an anchor, a test name, a symbol, or the punctuation of the sentence. */
const SUFFIX = /(?<=[\w/])(?::{1,2}[^/]*|#[^/]*)$|(?<!^\.|\/\.)(?<=[^/])[.:!?]+$|(?<=\/)[.:!?]$/;
const LONGEST_PATH = 400;
const PAST_LATIN = /[\u0370-\u1dff\u2e80-\ud7ff]/;
const OTHER_SCRIPT = /(?:(?!\p{Script=Latin})\p{L}\p{M}*)+-?/gu;
const ENDS_A_NAME = /\/|\.[a-z]\w{0,4}(?![\w/-]|\.\w)/y;
const REST_OF_FILE_NAME = /[\w-]*\.[a-z]/y;

/**
 * Chinese, Japanese, Korean and Thai put no space beside a path, so letters of another script part words as a space
 * does. Those that a slash or an extension follows are a name, as in `docs/设计.md`. Undefined if nothing is parted.
 */
export function partedByScript(text: string, span: Span): Span[] | undefined {
  const source = text.slice(span.start, span.end);
  if (!PAST_LATIN.test(source)) return undefined;
  const parts: Span[] = [];
  let start = span.start;
  for (const { 0: letters, index } of source.matchAll(OTHER_SCRIPT)) {
    const end = index + letters.length;
    const isNext = (pattern: RegExp): boolean => {
      pattern.lastIndex = end;
      return pattern.test(source);
    };
    if (isNext(ENDS_A_NAME) || (source[index - 1] === '/' && isNext(REST_OF_FILE_NAME))) continue;
    parts.push({ start, end: span.start + index });
    start = span.start + end;
  }
  return parts.length > 0 ? [...parts, { start, end: span.end }] : undefined;
}

/** The words of a span that could be paths. */
export function pathWords(text: string, span: Span, needsSlash: boolean): PathWord[] {
  const source = text.slice(span.start, span.end);
  const words: PathWord[] = [];
  const sign = needsSlash ? SLASH : SIGN_OF_PATH;
  for (let done = 0; ; ) {
    sign.lastIndex = done;
    if (!sign.test(source)) return words;
    const signAt = sign.lastIndex - 1;
    WORD_BEFORE.lastIndex = signAt;
    const start = Math.max(signAt - (WORD_BEFORE.exec(source)?.[1]?.length ?? 0), done);
    done = endOfWord(source, signAt + 1);
    // `"$DIR"/a.sh` and `call(x).name` go on from something that is no path, and `a.b(` is a call.
    const isContinuation = start === signAt && /[)\]]$|[\w}]["']/.test(source.slice(Math.max(start - 2, 0), start));
    const isLinkName = source[start - 1] === '[' && source[done] === ']';
    const word =
      isContinuation || isLinkName
        ? undefined
        : toPathWord(withoutEmphasisEnd(text, span.start + start, span.start + done), span.start + start);
    if (word && (source[done] !== '(' || word.path.includes('/'))) words.push(word);
  }
}

/** In `*See docs/a.md*` the star closes an emphasis, and is no wildcard. */
function withoutEmphasisEnd(text: string, start: number, end: number): string {
  const word = text.slice(start, end);
  const [closing, mark] = /(?<=\.[A-Za-z\d]+)[.:]?([*_])[.:!?]*$/.exec(word) ?? [];
  if (!closing || !mark) return word;
  const before = text.slice(Math.max(start - LONGEST_PATH, 0), start);
  const opening = before.lastIndexOf(mark);
  const isOpen =
    opening > before.lastIndexOf('\n') &&
    /^\s?$/.test(before.charAt(opening - 1)) &&
    /\p{L}/u.test(before.charAt(opening + 1));
  return isOpen ? word.slice(0, -closing.length) : word;
}

function endOfWord(source: string, from: number): number {
  for (let at = from; ; at = BRACKETED.lastIndex) {
    WORD_AFTER.lastIndex = at;
    WORD_AFTER.test(source);
    const end = WORD_AFTER.lastIndex;
    BRACKETED.lastIndex = end;
    if (!BRACKETED.test(source)) return end;
  }
}

/** Strips what people write around a path. Undefined when the word is no path inside a project. */
export function toPathWord(word: string, offset: number): PathWord | undefined {
  if (word.length > LONGEST_PATH || word.includes('//')) return undefined;
  if (PLAIN_WORD.test(word))
    return /[./]/.test(word) ? { start: offset, end: offset + word.length, path: word, isPrefix: false } : undefined;
  const emphasis = /^\*{1,3}(?![*/.])|^\*\*(?=\.\w+\/|\.\/)|^_{1,2}(?=.*_[.:!?]?$)/.exec(word)?.[0] ?? '';
  if (emphasis === '*' && !/\*[.:!?]?$/.test(word)) return undefined;
  const plain = word.slice(emphasis.length).replace(emphasis ? /[.:]?[*_]+[.:!?]*$/ : /(?<=\w)[.:]?\*\*[.:!?]*$/, '');
  const marker = MARKER.exec(plain)?.[0] ?? '';
  // `@scope/name` is a package, unless it ends like a file.
  if (marker === '@' && !/^@\.|\.\w+[.:!?]*$|\/$/.test(plain)) return undefined;
  const unmarked = plain.slice(marker.length, /[<{]$/.test(marker) ? -1 : undefined);
  const root = KNOWN_ROOT.exec(unmarked)?.[0] ?? '';
  const written = unmarked
    .slice(root.length)
    .replace(/(?<=\/.*)\\$/, '')
    .replace(SUFFIX, '');
  const start = offset + emphasis.length + marker.length + root.length;

  const special = written.search(/[*?{}<>$%]|\.\.\./);
  const fixed = special === -1 ? written : written.slice(0, written.lastIndexOf('/', special) + 1);
  const path = fixed.replace(/\\(?=[_*])/g, '').replaceAll('\\', '/');
  if (!/[\p{L}\d]/u.test(path) || !/[./]/.test(path) || /^[~+#&\\]|[:^]/.test(fixed)) return undefined;
  // A backslash also separates the parts of a PHP class name.
  if (/\\\w/.test(fixed) && !fixed.includes('/') && !fixed.includes('.')) return undefined;
  if (path.startsWith('-') && !path.includes('.')) return undefined;
  return { start, end: start + fixed.length, path, isPrefix: special !== -1 };
}
