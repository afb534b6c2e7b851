// The files that each search of the project covers. The cache tests a changed file only against the searches that cover it.

import { extensionOf } from '../core/paths.ts';
import type { FileSet } from '../core/sought.ts';
import { isCode, isSettings } from '../formats/source/definitions.ts';
import { isMarkdown } from './document.ts';
import { isTest } from './names.ts';
import { isForeign } from './provenance.ts';

export const FILE_SETS: Record<FileSet, (path: string) => boolean> = {
  code: (path) => isCode(path) && !isAside(path),
  rest: (path) => (isCode(path) ? isAside(path) : isSettings(path)),
  codeAndSettings: (path) => isSource(path) && !isAside(path),
  sources: isSource,
  texts: (path) => isSource(path) || /\.mdx?$|(?:^|\/)\w+$/.test(path),
  definers: mayDefine,
  homes: mayHoldNames,
  pages: isMarkdown,
  allButPages: (path) => !isMarkdown(path),
};

export function isSource(path: string): boolean {
  return isCode(path) || isSettings(path);
}

/** Vendored code can be most of a repository, so like the tests it is read only for a name that is about to be reported. */
function isAside(path: string): boolean {
  return isTest(path) || isForeign(path);
}

export function mayDefine(path: string): boolean {
  return (
    (isCode(path) || (extensionOf(path) === '' && /(?:^|\/)(?:bin|scripts)\//.test(path))) &&
    !isTest(path) &&
    !isForeign(path)
  );
}

/** The project's own code and settings. What an example defines was never the project's. */
export function mayHoldNames(path: string): boolean {
  const isOwnSettings =
    /\.(?:ya?ml|toml)$|(?:config|settings)[^/]*\.json$|\.env\b/.test(path) &&
    isSettings(path) &&
    !isTest(path) &&
    !isForeign(path);
  return (isOwnSettings || mayDefine(path)) && !/(?:^|(?<!\b(?:com|org))\/)(?:example|sample)s?\//i.test(path);
}
