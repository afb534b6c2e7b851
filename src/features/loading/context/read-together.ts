import type { CheckContext, Problem } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { HOME, isInside } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { discover } from '../../../documents/discover.ts';
import { memoryFoldersOf } from '../../../documents/memory-folders.ts';
import { Reader } from '../../../documents/reader.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { startsOf } from './start.ts';

export interface Memory {
  /** Each list is read by one agent at one time. Every file is also a list by itself. */
  together: Markdown[][];
  files: Markdown[];
  problems: Problem[];
}

/** Instruction files, rules and memory folders. */
export const memoryOf = memo(async (context: CheckContext): Promise<Memory> => {
  const [{ documents, problems }, starts, folders] = await Promise.all([
    discover(context),
    startsOf(context),
    memoryFoldersOf(context),
  ]);
  const reader = new Reader(context);
  const parse = async (paths: string[]): Promise<Markdown[]> =>
    unique(
      await Promise.all(
        paths.filter((path) => /\.(?:mdc?|txt)$|rules$/i.test(path)).map((path) => reader.parse(path, parseMarkdown)),
      ),
    ).filter((one) => one !== undefined);
  const own = documents.filter(
    ({ kind, standing, path }) =>
      ['instructions', 'rule', 'import'].includes(kind) &&
      (standing.is === 'own' || isInside(path, HOME)) &&
      !/(?:^|\/)(?:HARNESS|README)\.md$/.test(path),
  );
  const ofProject = folders.filter(({ path }) => !path.includes('agent-memory')).flatMap(({ files }) => files);
  // Other hosts read several hosts' files, which are often copies on purpose.
  const isNative = (path: string, folder: string | undefined): boolean =>
    folder !== undefined && isInside(path, folder);
  const together = starts.map(({ host, files }) =>
    host === HOSTS.claude
      ? [...files, ...ofProject]
      : host.importHops || host.ruleFolders.length === 0
        ? files
        : files.filter((path) => isNative(path, host.ruleFolders[0])),
  );
  const groups = await Promise.all([...together, ...folders.map(({ files }) => files)].map(parse));
  const files = unique([...(await parse(own.map(({ path }) => path))), ...groups.flat()]);
  return { together: groups.filter(({ length }) => length > 1), files, problems: [...problems, ...reader.problems] };
});

/** The files at the root that speak to every agent of this project, whichever host reads them. */
export async function mainInstructionsOf(context: CheckContext): Promise<Markdown[]> {
  const paths = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'].map((name) => locate(context.snapshot, name)?.path);
  return (await memoryOf(context)).files.filter(({ file }) => paths.includes(file.path));
}
