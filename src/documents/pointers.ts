import type { CheckContext } from '../core/check.ts';
import { extensionOf, HOME, joinPath, parentOf } from '../core/paths.ts';
import { locate } from '../core/snapshot/locate.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { importsOf } from '../formats/markdown/imports.ts';
import { type Document, isMarkdown } from './document.ts';
import { referencesOf } from './references/extract.ts';
import { sentenceAround } from './sentence.ts';
import { WRITES } from './word-lists.ts';

/** The text files that a document's `@path` lines name. */
export function importedBy(snapshot: Snapshot, document: Document): string[] {
  return importsOf(document.markdown)
    .filter(({ path }) => isMarkdown(path) || extensionOf(path) === 'txt')
    .flatMap(({ path }) => fileAt(snapshot, document, path) ?? []);
}

/** The Markdown files that a document tells its reader to read. */
export function readingsOf({ snapshot }: CheckContext, document: Document): string[] {
  return referencesOf(document.markdown).flatMap((reference) => {
    const { form, path } = reference;
    if (!isMarkdown(path) || !['link', 'code', 'prose', 'front-matter'].includes(form)) return [];
    const file = fileAt(snapshot, document, path);
    if (file === undefined || !snapshot.paths.hasFile(file)) return [];
    return form !== 'link' && WRITES.test(sentenceAround(document.markdown, reference).before) ? [] : [file];
  });
}

function fileAt(snapshot: Snapshot, { names, homes }: Document, written: string): string | undefined {
  for (const base of written.startsWith(`${HOME}/`) ? [''] : [...names.map(parentOf), ...homes, '']) {
    const path = joinPath(base, written);
    const found = path === undefined ? undefined : locate(snapshot, path);
    if (found?.kind === 'file') return found.path;
  }
  return undefined;
}
