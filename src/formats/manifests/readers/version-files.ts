import type { ManifestReader } from '../manifest.ts';
import { first, jsonValue } from './patterns.ts';

/** Files that give the project's own version and ask for nothing. */
export const versionFiles: ManifestReader = {
  files: /(?:VERSION|version)(?:\.txt)?|(?:plugin|deno|jsr|lerna)\.json|Chart\.yaml/,
  read(text, manifest, fileName) {
    if (fileName.endsWith('.json')) {
      manifest.name = jsonValue(text, 'name');
      manifest.version = jsonValue(text, 'version');
    } else manifest.version = first(text, /^(?:version: *["']?)?v?(\d[\w.+-]*)/m);
  },
};
