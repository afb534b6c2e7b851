import type { ManifestReader } from '../manifest.ts';
import { first, withPlainOperators } from './patterns.ts';

const GEM = /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)["']((?:, *["'][^"'\n]*["'])*)/gm;

export const ruby: ManifestReader = {
  files: /Gemfile|.+\.gemspec|version\.rb/,
  read(text, manifest) {
    manifest.name = first(text, /\.name *= *["']([^"'\n]+)/);
    manifest.version = first(text, /(?:\.version|\bVERSION) *= *["'](\d[^"'\n]*)/);
    const language = first(text, /(?:^ruby|\.required_ruby_version *=) *["']([^"'\n]+)/m);
    if (language)
      manifest.add('ruby', /^\d/.test(language) ? 'pin' : 'minimum', language, '=', withPlainOperators(language));
    for (const { 1: name = '', 2: list = '' } of text.matchAll(GEM))
      manifest.add(name, 'dependency', list.replace(/^,|["']/g, ''), '=', withPlainOperators(list));
  },
};
