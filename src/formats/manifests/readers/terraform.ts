import type { ManifestReader } from '../manifest.ts';
import { first, withPlainOperators } from './patterns.ts';

export const terraform: ManifestReader = {
  files: /(?:versions|terraform)\.tf/,
  read(text, manifest) {
    const written = first(text, /\brequired_version *= *"([^"\n]+)/);
    if (written) manifest.add('terraform', 'minimum', written, '=', withPlainOperators(written));
  },
};
