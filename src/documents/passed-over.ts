import type { CheckContext } from '../core/check.ts';
import { compareText, groupBy, unique } from '../core/collections.ts';
import { childOf, foldersUpFrom, isInside, joinPath, nameOf, parentOf } from '../core/paths.ts';
import { POLICY_FILE } from '../core/policy/policy.ts';
import { notePathPattern, searching } from '../core/recording.ts';
import { locate } from '../core/snapshot/locate.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { listed } from '../core/text/phrases.ts';
import { importsOf } from '../formats/markdown/imports.ts';
import { discover } from './discover.ts';
import type { Document } from './document.ts';
import { isForeign } from './provenance.ts';
import { Reader } from './reader.ts';
import { scopeTest } from './scope.ts';
import { unlistedOf } from './unlisted.ts';

/** Deep enough for `HOST/OWNER/NAME`. */
const DEEPEST_REPOSITORY = 3;
const LIKE_POLICY = /^\.?harness[-_]?gc(?:rc|\.config)?(?:\.(?:json[c5]?|ya?ml|toml))+(?:\.txt)?$/i;

/** Notes that name what a host loads and no check has read, and settings that were not found. */
export async function passedOver(context: CheckContext): Promise<string[]> {
  const { snapshot, policy, history, scope } = context;
  if (scope.documents) return [];
  const { agentFiles, documents } = await discover(context);
  const { ignored, unreachable } = unlistedOf(context);
  const isInScope = scopeTest(context);
  const matters = (path: string): boolean => isInScope(path) && !policy.ignoresFile(path) && !isForeign(path);
  const read = new Set([...agentFiles.map(({ name }) => name), ...documents.flatMap(({ names }) => names)]);

  const unread = ignored.filter((name) => !read.has(name) && matters(name));
  const hidden = unique([
    ...unreachable,
    ...documents.flatMap((one) => unreachableImports(snapshot, one)),
    ...(await inSubmodules(context)),
  ]);
  const isBare = history.absence !== undefined || agentFiles.length === 0;
  const repositories = isBare ? repositoriesIn(snapshot, '', 1).filter(matters) : [];
  const remedy = context.ignored.areChecked
    ? 'Name a file or folder to check it.'
    : 'A plain `harness-gc check PATH` reads such files.';
  const misnamed = snapshot.entry(POLICY_FILE) ? undefined : misnamedPolicy(snapshot);
  return [
    ...(misnamed ? [`${misnamed} is not read. If it holds settings, rename it to ${POLICY_FILE}.`] : []),
    ...(unread.length > 0
      ? [`Git ignores ${listed(unread, 3)}, which hosts load and this run did not check. ${remedy}`]
      : []),
    ...[...groupBy(hidden.filter(matters), (path) => reasonFor(snapshot, path))].map(
      ([reason, paths]) => `Hosts load ${listed(paths, 3)}, which this run did not check: ${reason}.`,
    ),
    ...(repositories.length > 0
      ? [
          `Other repositories or closed folders were not checked: ${listed(repositories, 3)}. Name one, or check them all with \`harness-gc fleet check\`.`,
        ]
      : []),
  ];
}

function misnamedPolicy(snapshot: Snapshot): string | undefined {
  notePathPattern(LIKE_POLICY);
  return searching(() => snapshot.list('')).find(
    (name) => LIKE_POLICY.test(name) && snapshot.entry(name)?.kind !== 'folder',
  );
}

/** Hosts load a submodule's instructions once the agent works in it. */
async function inSubmodules(context: CheckContext): Promise<string[]> {
  const { text = '' } = (await new Reader(context).text('.gitmodules')) ?? {};
  return [...text.matchAll(/^[ \t]*path *= *"?([^"\n]*[^"\s])/gm)]
    .flatMap(([, folder = '']) => (context.snapshot.entry(folder)?.kind === 'opaque' ? folder : []))
    .flatMap((folder) => ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].map((name) => childOf(folder, name)))
    .filter(context.machine.hasPath);
}

/** Those from the home folder are for `--user`. */
function unreachableImports(snapshot: Snapshot, { path: file, kind, markdown }: Document): string[] {
  if (kind !== 'instructions' && kind !== 'import') return [];
  return importsOf(markdown).flatMap(({ path: written }) => {
    const path = /^[~/]/.test(written) || isInside(file, '~') ? undefined : joinPath(parentOf(file), written);
    return path !== undefined && locate(snapshot, path)?.kind === 'unknown' ? path : [];
  });
}

function reasonFor(snapshot: Snapshot, path: string): string {
  const kinds = foldersUpFrom(path).map((one) => snapshot.entry(one)?.kind);
  return kinds.includes('link')
    ? "a link leads out of the project's own files"
    : 'the content is in a submodule, not checked out, or unreadable';
}

function repositoriesIn(snapshot: Snapshot, folder: string, depth: number): string[] {
  return snapshot
    .list(folder)
    .filter((path) => !/^\.|^node_modules$/.test(nameOf(path)))
    .sort(compareText)
    .flatMap((path) => {
      const kind = snapshot.entry(path)?.kind;
      if (kind === 'folder' && depth < DEEPEST_REPOSITORY) return repositoriesIn(snapshot, path, depth + 1);
      return kind === 'opaque' ? path : [];
    });
}
