import type { Files } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import type { PythonIndex, PythonIndexes, PythonSource } from '../../../core/network.ts';
import { childOf, foldersUpFrom, parentOf } from '../../../core/paths.ts';
import type { Reader } from '../../../documents/reader.ts';
import { entriesOf, listOf, textAt, valueAt } from '../../../formats/data.ts';
import { joinIndexes, uvIndexes } from '../registries/python-indexes.ts';
import { type Dependency, normalized } from './direct.ts';
import { includesOf, requirementFilesOf } from './requirement-files.ts';

const INDEX_OPTION = /^[ \t]*(-i|--index-url|--extra-index-url)[ \t=]*["']?([^\s"']+)/gm;
const listsOf = memo(requirementFilesOf);

/** What the project's files say of where a package comes from. A workspace's settings hold for its members. */
export async function pythonSourceOf(files: Files, reader: Reader, dependency: Dependency): Promise<PythonSource> {
  const { file, keys, written, name } = dependency;
  const folders = foldersUpFrom(parentOf(file.path));
  const dataOf = (base: string): Promise<unknown[]> =>
    Promise.all(folders.map((folder) => reader.data(childOf(folder, base))));
  const tools = (await dataOf('pyproject.toml')).map((manifest) => valueAt(manifest, 'tool'));
  const uv = [...(await dataOf('uv.toml')), ...tools.map((tool) => valueAt(tool, 'uv'))];

  const isList = !file.path.endsWith('.toml');
  const [pin] = isList
    ? []
    : [
        ...uv.flatMap((one) => entriesOf(valueAt(one, 'sources'))).filter(([key]) => normalized(key) === name),
        ...entriesOf(valueAt(await reader.data(file.path), ...keys.map(String), written)).filter(
          ([key]) => key === 'source',
        ),
      ].map(([, value]) => (typeof value === 'string' ? value : textAt([value].flat()[0], 'index')));
  if (pin !== undefined && pin.toLowerCase() !== 'pypi') {
    const named = [
      ...uv.map((one) => valueAt(one, 'index')),
      ...tools.map((tool) => valueAt(tool, 'poetry', 'source')),
    ];
    return { only: withUrls(named.flatMap(listOf)).filter((index) => index.name === pin) };
  }

  const lists = isList ? await listsWith(files, reader, file.path) : [];
  if (lists.some((text) => /^[ \t]*--no-index\b/m.test(text))) return { only: [] };
  return joinIndexes([...lists.map(pipIndexes), ...uv.map(uvIndexes), ...tools.flatMap(poetryAndPdmIndexes)]);
}

/** The texts of a list, and of all that are joined to it by `-r`. An option in one holds for them all. */
export async function listsWith(files: Files, reader: Reader, path: string): Promise<string[]> {
  const lists = await Promise.all(
    (await listsOf(files)).map(async (one) => ({ path: one, text: (await reader.text(one))?.text ?? '' })),
  );
  const groups = lists.map((list) => [list.path, ...includesOf(list.path, list.text)]);
  const joined = new Set([path]);
  for (const member of joined)
    for (const other of groups.filter((one) => one.includes(member)).flat()) joined.add(other);
  return lists.filter((list) => joined.has(list.path)).map(({ text }) => text);
}

export function pipIndexes(text: string): PythonIndexes {
  const options = [...text.matchAll(INDEX_OPTION)].map(([, flag, url = '']) => ({ url, flag }));
  const having = (isExtra: boolean): PythonIndex[] =>
    options.filter(({ flag }) => (flag === '--extra-index-url') === isExtra).map(({ url }) => ({ url }));
  return { main: having(false), extra: having(true) };
}

/** A primary source of Poetry switches PyPI off, unless that is listed too. PDM's source named `pypi` replaces it. */
function poetryAndPdmIndexes(tool: unknown): PythonIndexes[] {
  const poetry = listOf(valueAt(tool, 'poetry', 'source')).filter((one) => valueAt(one, 'priority') !== 'explicit');
  const primary = poetry.filter((one) => ['', 'primary', 'default'].includes(textAt(one, 'priority')));
  const hasPyPI = poetry.some((one) => textAt(one, 'name').toLowerCase() === 'pypi');
  const pdm = withUrls(listOf(valueAt(tool, 'pdm', 'source')));
  return [
    { main: hasPyPI ? [] : withUrls(primary).slice(-1), extra: withUrls(poetry) },
    { main: pdm.filter(({ name }) => name === 'pypi'), extra: pdm.filter(({ name }) => name !== 'pypi') },
  ];
}

function withUrls(sources: unknown[]): PythonIndex[] {
  return sources.map((one) => ({ url: textAt(one, 'url'), name: textAt(one, 'name') })).filter(({ url }) => url !== '');
}
