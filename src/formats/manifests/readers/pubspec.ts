import type { ManifestReader } from '../manifest.ts';
import { first, yamlSections } from './patterns.ts';

export const pubspec: ManifestReader = {
  files: /pubspec\.yaml/,
  read(text, manifest) {
    manifest.name = first(text, /^name: *(\w+)/m);
    manifest.version = first(text, /^version: *["']?(\d[\w.-]*)/m);
    const entry = /^ {2}(\w+): *["']?([^"'#\n]*)/gm;
    manifest.addAll(yamlSections(text, 'environment').replace(/^ {2}sdk:/m, '  dart:'), entry, 'minimum');
    manifest.addAll(yamlSections(text, '(?:dev_)?dependencies'), entry, 'dependency');
  },
};
