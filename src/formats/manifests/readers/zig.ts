import type { ManifestReader } from '../manifest.ts';
import { first } from './patterns.ts';

export const zig: ManifestReader = {
  files: /build\.zig\.zon/,
  read(text, manifest) {
    manifest.name = first(text, /\.name *= *[."](\w+)/);
    manifest.version = first(text, /\.version *= *"([^"\n]+)/);
    manifest.add('zig', 'minimum', first(text, /\.minimum_zig_version *= *"([^"\n]+)/), '>=');
  },
};
