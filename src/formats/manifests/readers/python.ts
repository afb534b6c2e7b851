import type { ManifestReader } from '../manifest.ts';
import { first, TOML_PAIR, tomlTables, tomlValue } from './patterns.ts';

const VERSIONS = String.raw`(?:\[[\w, -]*\])? *\(?((?:[<>=~]=?|===) *\d[^"';#\n)]*)`;
const LISTED = new RegExp(String.raw`^([A-Za-z][\w.-]*)(?:${VERSIONS}|(?:\[[\w, -]*\])? *$)`, 'gm');
const QUOTED = new RegExp(String.raw`["']([A-Za-z][\w.-]*)${VERSIONS}`, 'g');
const QUOTED_ALONE = /["']([A-Za-z][\w.-]*)(?:\[[\w, -]*\])?["']/g;

export const python: ManifestReader = {
  files: /pyproject\.toml|requirements(?:[-_]\w+)?\.txt|_?_?(?:version|about)_?_?\.py/,
  read(text, manifest, fileName) {
    if (fileName.endsWith('.txt')) return manifest.addAll(text, LISTED, 'dependency');
    if (fileName.endsWith('.py')) {
      manifest.version = tomlValue(text, '__version__');
      return;
    }
    const project = tomlTables(text, String.raw`project|tool\.poetry`);
    manifest.name = tomlValue(project, 'name');
    manifest.version = tomlValue(project, 'version');
    const poetry = tomlTables(text, String.raw`tool\.poetry\.[\w.-]*dependencies`);
    manifest.add('python', 'minimum', tomlValue(text, 'requires-python') ?? tomlValue(poetry, 'python'));
    manifest.addAll(poetry.replace(/^python *=.*/m, ''), TOML_PAIR, 'dependency');
    const code = text.replace(/^[ \t]*(?:#|requires *=).*/gm, '');
    manifest.addAll(code, QUOTED, 'dependency');
    const groups = tomlTables(code, String.raw`dependency-groups|project\.optional-dependencies`);
    manifest.addAll(`${first(code, /^dependencies *= *\[([^\]]*)/m) ?? ''}\n${groups}`, QUOTED_ALONE, 'dependency');
  },
};
