import type { PathIndex } from '../../core/snapshot/path-index.ts';
import { stringsOf, valueAt } from '../data.ts';

/** A setting with which a host is told to load more files. */
interface Setting {
  file: string;
  keys: string[];
  holds: 'names' | 'globs';
}

export const INSTRUCTION_SETTINGS: Setting[] = [
  { file: '.gemini/settings.json', keys: ['context', 'fileName'], holds: 'names' },
  { file: '.codex/config.toml', keys: ['project_doc_fallback_filenames'], holds: 'names' },
  { file: 'opencode.json', keys: ['instructions'], holds: 'globs' },
  { file: 'opencode.jsonc', keys: ['instructions'], holds: 'globs' },
];

export async function filesNamedBy(setting: Setting, settings: unknown, paths: PathIndex): Promise<string[]> {
  const values = stringsOf(valueAt(settings, ...setting.keys)).filter(Boolean);
  if (values.length === 0) return [];
  if (setting.holds === 'names')
    return values.flatMap((name) => paths.named(name).filter((path) => paths.hasFile(path)));
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(values, { dot: true });
  return paths.files.filter((path) => matches(path));
}
