import { readLargeSource, readSource } from '../../../claims/symbols/presence.ts';
import type { Files } from '../../../core/check.ts';
import { isOwnFile } from '../../../core/own-folder.ts';
import { isOwnReport } from '../../../formats/own-report.ts';
import { WordSearch } from '../../../formats/source/word-search.ts';

const BATCH = 256;
const REACH = 200;
const NO_TEXT =
  /\.(?:png|jpe?g|gif|webp|ico|svg|woff2?|ttf|otf|pdf|zip|gz|mp[34]|wasm|map|lock|snap|tsbuildinfo)$|-lock\.(?:json|yaml)$|(?:^|\/)node_modules\//i;

export interface Mention {
  word: string;
  file: string;
  /** The rest of its line, on either side. */
  around(): { before: string; after: string };
}

/** Visits each place in the project where one of these words stands, until the visitor has seen enough of that word. */
export async function scanMentions(
  { snapshot }: Files,
  words: Iterable<string>,
  visit: (mention: Mention) => 'enough' | undefined,
): Promise<void> {
  const sought = new Set(words);
  if (sought.size === 0) return;
  const search = new WordSearch(sought);
  const paths = snapshot.paths.files.filter(
    (path) => !NO_TEXT.test(path) && !isOwnFile(path) && snapshot.entry(path)?.kind === 'file',
  );
  for (let from = 0; from < paths.length; from += BATCH) {
    const batch = paths.slice(from, from + BATCH);
    const contents = await Promise.all(batch.map((path) => readSource({ snapshot }, path)));
    for (const [at, file] of batch.entries()) {
      const bytes = contents[at] ?? (await readLargeSource({ snapshot }, file));
      if (!bytes || isOwnReport(bytes)) continue;
      search.scan(bytes, (word, offset) => {
        const end = offset + word.length;
        const around = (): { before: string; after: string } => ({
          before:
            bytes
              .toString('utf8', Math.max(offset - REACH, 0), offset)
              .split('\n')
              .at(-1) ?? '',
          after: bytes.toString('utf8', end, end + REACH).split(/\r?\n/)[0] ?? '',
        });
        if (visit({ word, file, around }) === 'enough') search.forget(word);
      });
    }
  }
}

/** What the search can find. Any other name is taken to be in use. */
export function isSearchable(word: string): boolean {
  return /^\w+(?:-\w+)*$/.test(word);
}
