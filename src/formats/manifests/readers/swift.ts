import type { ManifestReader } from '../manifest.ts';
import { first } from './patterns.ts';

export const swift: ManifestReader = {
  files: /Package\.swift/,
  read(text, manifest) {
    manifest.add('swift', 'minimum', first(text, /swift-tools-version: *(\d[\d.]*)/), '>=');
    for (const { 1: system = '', 2: version } of text.matchAll(/\.(\w+OS)\((?:\.v|")(\d[\d_.]*)/g))
      manifest.add(system, 'minimum', version?.replaceAll('_', '.'), '>=');
    const remote = /url: *"[^"\n]*\/([\w.-]+?)(?:\.git)?"(?:,\s*(?:\.upToNextMajor\()?(?:from|exact): *"(\d[\d.]*))?/g;
    manifest.addAll(text, remote, 'dependency', '^');
  },
};
