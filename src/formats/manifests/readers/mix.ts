import type { ManifestReader } from '../manifest.ts';
import { first, withPlainOperators } from './patterns.ts';

export const mix: ManifestReader = {
  files: /mix\.exs/,
  read(source, manifest) {
    const text = source.replace(/^[ \t]*#.*/gm, '');
    manifest.name = first(text, /\bapp: *:(\w+)/);
    manifest.version = first(text, /(?:@version|\bversion:) *"(\d[^"\n]*)/);
    const language = first(text, /\belixir: *"([^"\n]+)/);
    if (language) manifest.add('elixir', 'minimum', language, '=', withPlainOperators(language));
    for (const { 1: name = '', 2: written = '' } of text.matchAll(/\{:(\w+), *"([~>=\d][^"\n]*)/g))
      manifest.add(name, 'dependency', written, '=', withPlainOperators(written));
  },
};
