export const MOST_LEVELS = 100;

/** Where JSON, with or without comments, first nests too deeply for code that recurses over it. */
export function tooDeepAt(text: string): number | undefined {
  const mark = /["[\]{}]|\/[/*]/g;
  // A bracket that does not match closes nothing, as in a parser that recovers.
  const closers: string[] = [];
  while (mark.test(text)) {
    const at = mark.lastIndex - 1;
    const last = text[at];
    if (last === '[' || last === '{') {
      if (closers.push(last === '[' ? ']' : '}') > MOST_LEVELS) return at;
    } else if (last === ']' || last === '}') {
      if (last === closers.at(-1)) closers.pop();
    } else {
      const end = last === '"' ? endOfString(text, at) : text.indexOf(last === '*' ? '*/' : '\n', at + 1);
      if (end === -1) return undefined;
      mark.lastIndex = end + (last === '*' ? 2 : 1);
    }
  }
  return undefined;
}

/** A parser that recovers ends an open string with its line. */
function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '"' || text[at] === '\n') return at;
    if (text[at] === '\\') at++;
  }
  return -1;
}

/** The same for YAML, where it shows as one run of openings. The parser needs kilobytes for each of those. */
export function yamlTooDeepAt(text: string): number | undefined {
  return /(?:[[{]\s*(?:["']?\w+["']?:\s*)?|[-?] +){101}/.exec(text)?.index;
}
