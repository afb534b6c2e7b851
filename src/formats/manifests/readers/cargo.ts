import type { ManifestReader } from '../manifest.ts';
import { TOML_PAIR, tomlTables, tomlValue } from './patterns.ts';

export const cargo: ManifestReader = {
  files: /Cargo\.toml/,
  read(text, manifest) {
    const project = tomlTables(text, String.raw`(?:workspace\.)?package`);
    manifest.name = tomlValue(project, 'name');
    manifest.version = tomlValue(project, 'version');
    manifest.add('rust', 'minimum', tomlValue(text, 'rust-version'), '>=');
    manifest.addAll(tomlTables(text, String.raw`[\w.-]*dependencies`), TOML_PAIR, 'dependency', '^');
  },
};
