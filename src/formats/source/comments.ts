const REACH = 300;
const WHOLE_LINE = /^\s*(?:\/\/|\/\*|\*\s|#+\s|--\s|;;|<!--)/;
const AFTER_CODE = /\s(?:\/\/|#)\s/;

/** Whether an offset lies in a comment: on a line of its own, after code, or as a Python docstring. */
export function isInComment(bytes: Buffer, offset: number, path: string): boolean {
  const start = Math.max(offset - REACH, 0);
  const text = bytes.toString('latin1', start, offset);
  const lineStart = text.lastIndexOf('\n') + 1;
  const before = text.slice(lineStart);
  if ((lineStart > 0 || start === 0) && WHOLE_LINE.test(before)) return true;
  const marker = before.search(AFTER_CODE);
  if (marker !== -1 && (before.slice(0, marker).match(/["'`]/g)?.length ?? 0) % 2 === 0) return true;
  return path.endsWith('.py') && isInDocstring(bytes, offset);
}

const LONGEST_DOCSTRING = 20_000;
const BEFORE_DOCSTRING = 120;

/** Only of these comments does a line not show by itself that it is one. */
export function withoutDocstrings(text: string, path: string): string {
  if (!path.endsWith('.py')) return text;
  return text.replace(/(?<=""").*?(?="""|$)/gs, (inside, at: number) => {
    const quote = at - 3;
    const isDocstring = opensDocstring(text.slice(Math.max(quote - BEFORE_DOCSTRING, 0), quote), quote);
    return isDocstring ? inside.slice(LONGEST_DOCSTRING) : inside;
  });
}

function isInDocstring(bytes: Buffer, offset: number): boolean {
  const start = Math.max(offset - LONGEST_DOCSTRING, 0);
  const found = bytes.subarray(start, offset).lastIndexOf('"""');
  if (found === -1) return false;
  const quote = start + found;
  return opensDocstring(bytes.toString('latin1', Math.max(quote - BEFORE_DOCSTRING, 0), quote), quote);
}

/** A triple quote opens a docstring if it starts the file or the line after a `def` or `class`. */
function opensDocstring(before: string, quote: number): boolean {
  if (quote <= BEFORE_DOCSTRING && /^(?:#.*\r?\n|\r?\n)*r?$/.test(before)) return true;
  return /(?:\)|->.*|\bclass \w+):\r?\n[ \t]+r?$/.test(before);
}
