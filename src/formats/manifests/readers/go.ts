import type { ManifestReader } from '../manifest.ts';
import { first } from './patterns.ts';

export const go: ManifestReader = {
  files: /go\.mod/,
  read(text, manifest) {
    manifest.add('go', 'minimum', first(text, /^go +(\S+)/m), '>=');
    manifest.add('toolchain go', 'pin', first(text, /^toolchain +go(\S+)/m));
    manifest.addAll(text, /^(?:require)?[ \t]*([\w.-]+\/\S+?)(?:\/v\d+)? +v([\d.]+) *$/gm, 'dependency');
  },
};
