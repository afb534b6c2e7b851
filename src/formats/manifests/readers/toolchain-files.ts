import type { ManifestReader } from '../manifest.ts';
import { first, jsonValue, TOML_PAIR, tomlTables, tomlValue } from './patterns.ts';

export const toolchainFiles: ManifestReader = {
  files: /\.nvmrc|\.[a-z]+-version|rust-toolchain(?:\.toml)?|\.tool-versions|\.?mise\.toml|\.fvmrc|\.bazelversion/,
  read(text, manifest, fileName) {
    const line = first(text.trimStart(), /^(?:v|ruby-)?(\d\S*)/);
    if (fileName === '.tool-versions') manifest.addAll(text, /^([\w-]+)[ \t]+(\d\S*)/gm, 'pin');
    else if (fileName.endsWith('mise.toml')) manifest.addAll(tomlTables(text, 'tools'), TOML_PAIR, 'pin');
    else if (fileName.startsWith('rust')) manifest.add('rust', 'pin', tomlValue(text, 'channel') ?? line);
    else if (fileName === '.fvmrc') manifest.add('flutter', 'pin', jsonValue(text, 'flutter'));
    else manifest.add(fileName === '.nvmrc' ? 'node' : fileName.replace(/^\.|-?version$/g, ''), 'pin', line);
  },
};
