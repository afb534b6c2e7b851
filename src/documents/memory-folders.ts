import type { CheckContext } from '../core/check.ts';
import { unique } from '../core/collections.ts';
import { memo } from '../core/memo.ts';
import { HOME, isInside, joinPath, nameOf, parentOf } from '../core/paths.ts';
import { listFolder, locate } from '../core/snapshot/locate.ts';
import { stringsOf, valueAt } from '../formats/data.ts';
import { Reader } from './reader.ts';

/** One of Claude Code's memory folders. */
export interface MemoryFolder {
  path: string;
  index: string | undefined;
  /** Its Markdown, the index too. */
  files: string[];
  /** Its notes are about this project, and not about whichever is open. */
  isOfProject: boolean;
}

const SUBAGENT_MEMORY = ['.claude/agent-memory', '.claude/agent-memory-local', '~/.claude/agent-memory'];
const SETTINGS = ['.claude/settings.local.json', '.claude/settings.json', '~/.claude/settings.json'];

export const memoryFoldersOf = memo(async (context: CheckContext): Promise<MemoryFolder[]> => {
  const { snapshot, userFiles, machine } = context;
  const settings = await Promise.all(SETTINGS.map((path) => new Reader(context).data(path)));
  const [moved] = settings.flatMap((one) => stringsOf(valueAt(one, 'autoMemoryDirectory')));
  const own =
    moved === undefined
      ? userFiles.children('~/.claude/projects').map((project) => `${project}/memory`)
      : [machine.nameFor(moved) ?? (moved.startsWith('/') ? undefined : joinPath('', moved))];
  const markdownIn = (folder: string): string[] =>
    listFolder(snapshot, folder).flatMap((path) =>
      /\.md$/i.test(path) ? [path] : snapshot.entry(path)?.kind === 'folder' ? markdownIn(path) : [],
    );

  const folders = [...own, ...SUBAGENT_MEMORY.flatMap((folder) => listFolder(snapshot, folder))].flatMap((name) =>
    name ? (locate(snapshot, name)?.path ?? []) : [],
  );
  return unique(folders).flatMap((path) => {
    const files = path === '' || path === HOME ? [] : markdownIn(path);
    const index = files.find((file) => parentOf(file) === path && nameOf(file).toUpperCase() === 'MEMORY.MD');
    return files.length > 0 ? [{ path, index, files, isOfProject: !isInside(path, '~/.claude/agent-memory') }] : [];
  });
});
