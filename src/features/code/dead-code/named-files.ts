import type { Files } from '../../../core/check.ts';
import { addTo } from '../../../core/collections.ts';
import { childOf, foldersUpFrom, isInside, joinPath, nameOf, parentOf, stemOf } from '../../../core/paths.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { type Graph, unitOf } from '../graph/graph.ts';
import { isSearchable, type Mention, scanMentions } from './mentions.ts';

const ANY_FOLDER = /^(?:src|lib|source|app|packages|apps|internal)$/;
const LISTS_ALL_FILES =
  /(?:^|\/)(?:[jt]sconfig|\.?eslint|biome|\.?prettier|tailwind|knip|\.?oxlint|vitest|jest|codecov|CODEOWNERS|\.git|labeler|components\.json)[^/]*$|^\.github\//;

/** What others call a file by. */
function calledAs(path: string): string {
  return unitOf(path) !== path || stemOf(path) === 'index' ? nameOf(parentOf(path)) : stemOf(path);
}

function loadedByPattern({ modules }: Graph, candidates: string[]): string[] {
  return [...modules].flatMap(([from, { patterns = [] }]) =>
    patterns.flatMap(({ start, end }) => {
      const slash = start.lastIndexOf('/');
      const folder = joinPath(parentOf(from), start.slice(0, slash));
      // TypeScript writes the ending of the compiled file.
      const stem = (path: string): string => path.replace(/\.[cm]?[jt]sx?$/, '');
      return folder === undefined
        ? []
        : candidates.filter(
            (path) => path.startsWith(childOf(folder, start.slice(slash + 1))) && stem(path).endsWith(stem(end)),
          );
    }),
  );
}

/**
 * Those of the files that something names other than by an import, or whose folder something loads. With `byAnyText`,
 * a word in a document is enough. Without, it takes a path in code or configuration.
 */
export async function namedFiles(
  files: Files,
  graph: Graph,
  candidates: string[],
  byAnyText: boolean,
): Promise<Set<string>> {
  const named = new Set(loadedByPattern(graph, candidates));
  const [byWord, byFolder] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const path of candidates) {
    const [word = ''] = calledAs(path).split('.');
    if (isSearchable(word)) addTo(byWord, word, path);
    else named.add(path);
    for (const folder of foldersUpFrom(parentOf(path)).slice(0, 2).map(nameOf))
      if (!ANY_FOLDER.test(folder) && isSearchable(folder)) addTo(byFolder, folder, path);
    // A loader often lies beside what it loads.
    if (
      files.snapshot.paths
        .children(parentOf(path))
        .some(
          (other) =>
            graph.modules.get(other)?.loadsByName &&
            (stemOf(other) === 'index' || stemOf(other) === '__init__' || /load|registry/i.test(stemOf(other))),
        )
    )
      named.add(path);
  }

  const namesFile = ({ word, file, around }: Mention, path: string): boolean => {
    if (unitOf(file) === unitOf(path) || (!byAnyText && isMarkdown(file))) return false;
    const { before, after: rest } = around();
    const suffix = calledAs(path).slice(word.length);
    const after = rest.slice(suffix.length);
    if (!rest.startsWith(suffix) || /^-\w/.test(after) || /\w-$/.test(before)) return false;
    const quoted = `${/[^"'`\s]*$/.exec(before)?.[0]}${word}${/^[^"'`\s]*/.exec(rest)?.[0]}`;
    if (graph.edgesFrom(file).some(({ specifier }) => specifier === quoted)) return false;
    const folder = /([\w-]+)\/$/.exec(before)?.[1];
    const isNamesake =
      folder !== undefined &&
      !path.endsWith(`${folder}/${nameOf(path)}`) &&
      stemOf(path) !== 'index' &&
      files.snapshot.paths.endingWith(`${folder}/${nameOf(path)}`).length > 0;
    if (isNamesake || (!byAnyText && graph.modules.has(file) && /(?:^|\s)(?:\/\/|\/?\*|#)/.test(before))) return false;
    const hasExtension = /^(?:\/index)?\.(?:[cm]?[jt]sx?|py|vue|svelte|astro)\b/.test(after);
    const isPath = /[/\\]$/.test(before) || (path.endsWith('.py') && /\.$|\bimport\b/.test(before));
    if (!byAnyText) return hasExtension || (isPath && /^["'`:]/.test(after));
    return (
      hasExtension || isPath || (/["'`]$/.test(before) && /^["'`:]/.test(after)) || /[-_.]|.[A-Z]/.test(calledAs(path))
    );
  };
  const loadsFolder = ({ file, around }: Mention, path: string): boolean => {
    const { before, after } = around();
    if (file === path || isMarkdown(file) || LISTS_ALL_FILES.test(file)) return false;
    const isLoader = graph.modules.get(file)?.loadsByName === true;
    const isNear = isInside(path, parentOf(parentOf(file))) || !graph.modules.has(file);
    return (
      /^[/.](?:\*|\$?\{)/.test(after) ||
      (isLoader && isNear && /["'`/.]$/.test(before) && /^[/.]?["'`]/.test(after) && !/\bfrom\b/.test(before))
    );
  };
  await scanMentions(files, [...byWord.keys(), ...byFolder.keys()], (mention) => {
    const open = (index: Map<string, string[]>): string[] =>
      index.get(mention.word)?.filter((path) => !named.has(path)) ?? [];
    for (const path of open(byWord)) if (namesFile(mention, path)) named.add(path);
    for (const path of open(byFolder)) if (loadsFolder(mention, path)) named.add(path);
    return open(byWord).length + open(byFolder).length === 0 ? 'enough' : undefined;
  });
  return named;
}
