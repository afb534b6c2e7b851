import type { PythonIndex, PythonIndexes } from '../../../core/network.ts';
import { isRecord, valueAt } from '../../../formats/data.ts';

export function joinIndexes(all: PythonIndexes[]): PythonIndexes {
  return { main: all.flatMap(({ main }) => main), extra: all.flatMap(({ extra }) => extra) };
}

/** Of a `uv.toml`, or of the table `tool.uv`. An explicit index serves only the packages that name it. */
export function uvIndexes(settings: unknown): PythonIndexes {
  const tables = [settings, valueAt(settings, 'pip')].filter(isRecord);
  const urlsAt = (key: string): PythonIndex[] =>
    tables.flatMap((table) => table[key] ?? []).map((url) => ({ url: String(url) }));
  const listed = (isDefault: boolean): PythonIndex[] =>
    tables
      .flatMap(({ index }) => index ?? [])
      .filter(isRecord)
      .filter((one) => (one.default === true) === isDefault && one.explicit !== true && one.format !== 'flat')
      .map(({ url, name }) => ({ url: String(url), name: typeof name === 'string' ? name : undefined }));
  return { main: [...listed(true), ...urlsAt('index-url')], extra: [...listed(false), ...urlsAt('extra-index-url')] };
}
