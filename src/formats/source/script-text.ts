import { extensionOf, nameOf } from '../../core/paths.ts';

export type Language = 'shell' | 'python' | 'javascript';

const BY_NAME: [Language, RegExp][] = [
  ['shell', /^(?:ba|z|da)?sh$/],
  ['python', /^(?:py|python[\d.]*|uv)$/],
  ['javascript', /^(?:[cm]?[jt]s|node|bun|deno|tsx|ts-node)$/],
];

/** By the name of an interpreter, or by an extension. */
export function languageNamed(name: string): Language | undefined {
  return BY_NAME.find(([, pattern]) => pattern.test(name))?.[0];
}

/** The program that a script's first line names, past `env` and its flags. */
export function interpreterOf(text: string): string | undefined {
  const [first, ...rest] = /^#![ \t]*(.*)/.exec(text)?.[1]?.split(/\s+/) ?? [];
  return first && nameOf(first) === 'env' ? rest.find((word) => !/^-|=/.test(word)) : first;
}

export function languageOf(path: string, text: string): Language | undefined {
  return languageNamed(nameOf(interpreterOf(text) ?? '')) ?? languageNamed(extensionOf(path));
}

const HASH_COMMENT = /#(?:(?<=^[ \t]*#).*|(?<=[ \t]#) [^"'\n]*$)/gm;
const SLASH_COMMENT = /^[ \t]*\/\/.*|^[ \t]*\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|(?<=[ \t])\/\/ [^"'`\n]*$/gm;
const LONG_STRING = /("""|''')[\s\S]*?(?:\1|$(?![\s\S]))/gm;

/** With spaces in place of comments and docstrings, so that offsets hold. What might be code stays. */
export function withoutComments(text: string, language: Language | undefined): string {
  const blank = (comment: string): string => comment.replace(/[^\n]+/g, ({ length }) => ' '.repeat(length));
  if (language === 'javascript') return text.replace(SLASH_COMMENT, blank);
  const code = text.replace(HASH_COMMENT, blank);
  const startsLine = (at: number): boolean => code.slice(code.lastIndexOf('\n', at) + 1, at).trim() === '';
  return language === 'python'
    ? code.replace(LONG_STRING, (string, _, at: number) => (startsLine(at) ? blank(string) : string))
    : code;
}
