import type { ManifestReader } from '../manifest.ts';
import { first } from './patterns.ts';

export const cmake: ManifestReader = {
  files: /CMakeLists\.txt/,
  read(source, manifest) {
    const text = source.replace(/#.*/g, '');
    const project = first(text, /^ *project *\(([^)]{0,500})/im) ?? '';
    manifest.name = first(project, /([\w-]+)/);
    manifest.version = first(project, /\bVERSION\s+"?(\d[\d.]*)/);
    manifest.add('cmake', 'minimum', first(text, /cmake_minimum_required *\(\s*VERSION\s+(\d+(?:\.\d+)*)/i), '>=');
  },
};
