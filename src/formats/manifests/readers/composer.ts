import type { ManifestReader } from '../manifest.ts';
import { JSON_PAIR, jsonObjects, jsonValue } from './patterns.ts';

export const composer: ManifestReader = {
  files: /composer\.json/,
  read(text, manifest) {
    manifest.name = jsonValue(text, 'name');
    manifest.version = jsonValue(text, 'version');
    for (const { 1: name = '', 2: written = '' } of jsonObjects(text, 'require(?:-dev)?').matchAll(JSON_PAIR)) {
      // One bar means the same as two, and `~8.1` reaches to the next major release.
      const requirement = written.replace(/\|+/g, '||').replace(/~(?=\d+\.\d)/g, '~=');
      if (name === 'php' || name.includes('/'))
        manifest.add(name, name === 'php' ? 'minimum' : 'dependency', written, '=', requirement);
    }
  },
};
