import { extensionOf } from '../../../core/paths.ts';

const HASH_COMMENTS = /^(?:pyi?|rb|sh|bash|zsh|pl|pm|r|exs?|jl|nim|ps1|tf|gd)$/;

/** The text with its comments and the insides of its strings blanked. Every offset stays. */
export function bareCode(path: string, text: string): string {
  const opener = HASH_COMMENTS.test(extensionOf(path)) ? /#|"""|'''|["']/g : /\/\/|\/\*|["'`]/g;
  const pieces: string[] = [];
  let from = 0;
  for (let found = opener.exec(text); found; found = opener.exec(text)) {
    const [mark] = found;
    const isComment = mark[0] === '#' || mark[0] === '/';
    const inner = found.index + mark.length;
    const end = endOf(text, mark, inner, extensionOf(path) === 'go');
    if (end === undefined) continue;
    const start = isComment ? found.index : inner;
    const stop = mark === '/*' ? Math.min(end + 2, text.length) : end;
    pieces.push(text.slice(from, start), blank(text.slice(start, stop)));
    from = stop;
    opener.lastIndex = isComment ? stop : stop + mark.length;
  }
  return pieces.join('') + text.slice(from);
}

function blank(text: string): string {
  return text.includes('\n') ? text.replace(/[^\n]+/g, (run) => ' '.repeat(run.length)) : ' '.repeat(text.length);
}

/** Undefined for a quote that its line does not close: an apostrophe, a lifetime, or part of a pattern. */
function endOf(text: string, mark: string, from: number, hasRawBackticks: boolean): number | undefined {
  const plainEnd = { '#': '\n', '//': '\n', '/*': '*/', '`': hasRawBackticks ? '`' : undefined }[mark];
  if (plainEnd !== undefined) {
    const end = text.indexOf(plainEnd, from);
    return end === -1 ? text.length : end;
  }
  for (let at = from; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text.startsWith(mark, at)) return at;
    else if (text[at] === '\n' && (mark === '"' || mark === "'")) return undefined;
  }
  return mark.length === 3 ? text.length : undefined;
}

const DECISION = /\b(?:if|elif|elsif|unless|for|foreach|while|case|when|catch|except|rescue|and|or)\b|&&|\|\|| \? /g;

/** One more than the number of places where the code can branch: McCabe's measure, for a whole file. */
export function complexityOf(path: string, text: string): number {
  return 1 + (bareCode(path, text).match(DECISION)?.length ?? 0);
}
