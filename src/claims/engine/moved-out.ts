import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { foldersUpFrom, isInside, nameOf, parentOf } from '../../core/paths.ts';
import { decode } from '../../core/text/encoding.ts';
import { type Document, isMarkdown } from '../../documents/document.ts';
import { isCommonName } from '../../documents/names.ts';
import { isManifest } from '../../formats/manifests/read.ts';

/** Files beside the manifests that say what to fetch: submodules, MCP servers, plugins and skills. */
const LIST_OF_SOURCES = /(?:^|\/)(?:\.gitmodules|[\w.-]*mcp[\w-]*\.json|\.claude\/settings\.json|skills-lock\.json)$/;
const REPOSITORY_NAME = /(?<=\b(?:git(?:hub|lab|ee)\.com|bitbucket\.org|codeberg\.org)[/:][\w.-]+\/)[\w-]+/g;

export const PACKAGE_LEFT = 'its whole package left the project, and may live on elsewhere';

/** Whether a file went with a package that the judged change moved out of the project to live on elsewhere. */
export async function hasMovedOut(context: CheckContext, file: string): Promise<boolean> {
  return (await movedOutFolders(context)).some((folder) => isInside(file, folder));
}

/** The same for an old commit. It is enough that it deleted a package with its manifest, and went over the document too. */
export async function leftWithPackage(
  context: CheckContext,
  { names }: Document,
  path: string,
  change: Change,
): Promise<boolean> {
  const lost = foldersUpFrom(path).filter((folder) => folder !== '' && !context.snapshot.paths.hasFolder(folder));
  const wasRevised = names.some((name) => change.touched().includes(name));
  if (wasRevised && change.removed().some((file) => isManifest(file) && lost.includes(parentOf(file)))) return true;
  return (await movedOutBy(context)(change)).some((folder) => isInside(path, folder));
}

/** Whether a deleted file, such as a slash command, spoke of such a package, and so may have gone with it. */
export async function servedMovedOut(context: CheckContext, file: string): Promise<boolean> {
  const folders = await movedOutFolders(context);
  if (folders.length === 0) return false;
  const text = textOf(await (await context.history.past()).uncommitted.readBefore(file));
  return folders.some((folder) => isInside(file, folder) || text.includes(`${folder}/`));
}

async function movedOutFolders(context: CheckContext): Promise<string[]> {
  return context.base ? movedOutBy(context)((await context.history.past()).uncommitted) : [];
}

/** The folders that a change deletes, while it gives their name, or that of one inside, as something to fetch. */
const movedOutBy = memo((context: CheckContext) =>
  memo(async (change: Change): Promise<string[]> => {
    const { paths } = context.snapshot;
    const lost = foldersLostBy(context, change);
    const suspects = lost.filter((folder) => !isCommonName(nameOf(folder)) && paths.named(nameOf(folder)).length === 0);
    if (suspects.length === 0) return [];
    const sources = await newSourcesOf(change);
    const packages = suspects.filter((folder) => sources.has(plain(nameOf(folder))));
    return lost.filter((folder) => packages.some((one) => isInside(one, folder)));
  }),
);

/** The folders of which the judged change leaves nothing. */
export async function lostFolders(context: CheckContext): Promise<string[]> {
  return foldersLostBy(context, (await context.history.past()).uncommitted);
}

function foldersLostBy({ snapshot }: CheckContext, change: Change): string[] {
  const parents = unique(change.removed().map(parentOf));
  return unique(parents.flatMap(foldersUpFrom)).filter((folder) => folder !== '' && !snapshot.paths.hasFolder(folder));
}

/** The words on new lines of manifests, and the repositories that new lines of pages link to. */
async function newSourcesOf(change: Change): Promise<Set<string>> {
  const paths = change.touched().filter((path) => isManifest(path) || LIST_OF_SOURCES.test(path) || isMarkdown(path));
  const added = paths.map(async (path) => {
    const [before, after] = await Promise.all([change.readBefore(path), change.readAfter(path)]);
    const known = new Set(textOf(before).split(/\r?\n/));
    const lines = textOf(after)
      .split(/\r?\n/)
      .filter((line) => !known.has(line));
    return lines.flatMap((line) => line.match(isMarkdown(path) ? REPOSITORY_NAME : /[\w-]+/g) ?? []);
  });
  return new Set((await Promise.all(added)).flat().map(plain));
}

function textOf(bytes: Uint8Array | undefined): string {
  return (bytes && decode(bytes)?.text) ?? '';
}

/** A package's name has hyphens where its module has underscores. */
function plain(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}
