import type { ManifestReader } from '../manifest.ts';

export const submodules: ManifestReader = {
  files: /\.gitmodules/,
  read(text, manifest) {
    for (const { 1: folder } of text.matchAll(/^[ \t]*path *= *(?:\S*\/)?([\w.-]+)/gm))
      manifest.add(`${folder} submodule`, 'dependency', '');
  },
};
