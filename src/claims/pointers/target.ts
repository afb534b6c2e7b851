import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import { locate } from '../../core/snapshot/locate.ts';
import type { Document } from '../../documents/document.ts';
import { basesOf, readingsFrom, tailOf } from '../../documents/references/bases.ts';

/** The file that a written path leads to today: from one of the document's folders, or as the only one that ends so. */
export function fileNamed({ snapshot }: CheckContext, document: Document, written: string): string | undefined {
  const { paths } = snapshot;
  const path =
    readingsFrom(basesOf(document), written).find(({ path }) => paths.hasFile(path))?.path ??
    sole(paths.endingWith(tailOf(written)));
  const found = path === undefined ? undefined : locate(snapshot, path);
  return found?.kind === 'file' ? found.path : undefined;
}
