import type { ManifestReader } from '../manifest.ts';
import { JSON_PAIR, jsonObjects, jsonValue, yamlSections } from './patterns.ts';

export const npm: ManifestReader = {
  files: /package\.json|pnpm-workspace\.yaml/,
  read(text, manifest, fileName) {
    if (fileName !== 'package.json') {
      const entry = /^ +["']?([@\w./-]+)["']?: +["']?([\^~>=\d][^"'#\n]*)/gm;
      return manifest.addAll(yamlSections(text, 'catalogs?'), entry, 'dependency');
    }
    manifest.name = jsonValue(text, 'name');
    manifest.version = jsonValue(text, 'version');
    manifest.addAll(jsonObjects(text, 'engines'), JSON_PAIR, 'minimum');
    manifest.addAll(jsonObjects(text, 'volta'), JSON_PAIR, 'pin');
    manifest.addAll(text, /"packageManager"\s*:\s*"(\w+)@([\d.]+)/g, 'pin');
    manifest.addAll(jsonObjects(text, '(?:(?:dev|peer|optional)D|d)ependencies|catalog'), JSON_PAIR, 'dependency');
  },
};
