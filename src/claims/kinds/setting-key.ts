import { groupBy, sole } from '../../core/collections.ts';
import { UserError } from '../../core/errors.ts';
import { memo } from '../../core/memo.ts';
import { joinPath, parentOf } from '../../core/paths.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { entriesOf, listOf, parseData } from '../../formats/data.ts';
import { isSettings } from '../../formats/source/definitions.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { inlineCodeOf, type Mention, mentionAt, speaksOfOwnCode } from '../symbols/mentions.ts';

/** The `cache.ttl` of a line that also names `config/default.yml`. */
interface Key extends Mention {
  file: string;
}

const DATA_FILE = /^[\w./-]+\.(?:ya?ml|toml|jsonc?)$/;
const DOTTED = /^[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)+(?=$| ?[:=] ?\S)/;

export const settingKey: ClaimKind<Key> = {
  async extract(document, context) {
    if (!(await speaksOfOwnCode(context))(document)) return [];
    const { paths } = context.snapshot;
    const spans = inlineCodeOf(document.markdown).filter(({ text }) => text.includes('.'));
    const named = groupBy(
      spans.filter(({ text }) => DATA_FILE.test(text) && isSettings(text)),
      ({ block }) => block,
    );
    const resolve = (written: string): string | undefined =>
      [parentOf(document.path), ...document.homes, '']
        .flatMap((base) => joinPath(base, written) ?? [])
        .find((path) => paths.hasFile(path)) ?? sole(paths.endingWith(written));
    return spans.flatMap(({ block, code, text }) => {
      const files = [block, block.lead, block.heading].map((place) => place && named.get(place)).find(Boolean) ?? [];
      const name = files.length === 1 && !DATA_FILE.test(text) && DOTTED.exec(text)?.[0];
      const file = name && resolve(files[0]?.text ?? '');
      return name && file ? { ...mentionAt(document, block, name, code.start, code), file } : [];
    });
  },

  async holds({ name, file }, world) {
    // Parsing is slow, and most dotted names beside a file are not its keys.
    const text = await world.read(file, (read) => read.text);
    if (text !== undefined && !name.split('.').every((part) => text.includes(part))) return false;
    const data = await world.read(file, dataOf);
    return data === undefined ? undefined : hasKey(data, name);
  },

  sources: ({ file }) => ({ paths: [file] }),

  subjectOf: ({ name }) => ['setting key', name],

  needsProof: true,

  // A key that a file leaves out may still be one that it can have.
  describe: ({ name, file }, broke) => ({
    message: `${file} no longer has the key ${name}`,
    verb: 'removed',
    isNeverError: true,
    doubt:
      /(?:^|\/)\./.test(file) && !broke?.change.isJudged
        ? 'a hidden file of settings is some tool’s, which may still take the key'
        : undefined,
  }),
};

/** A file that a text merely names may be a template that no parser takes. */
const dataOf = memo((file: TextFile) =>
  parseData(file).catch((error) => {
    if (!(error instanceof UserError)) throw error;
  }),
);

/** A key may itself hold dots, and a list stands for each of its items. */
function hasKey(value: unknown, dotted: string): boolean {
  return (
    listOf(value).some((item) => hasKey(item, dotted)) ||
    entriesOf(value).some(
      ([key, inner]) => key === dotted || (dotted.startsWith(`${key}.`) && hasKey(inner, dotted.slice(key.length + 1))),
    )
  );
}
