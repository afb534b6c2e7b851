import type { Files, Problem } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import { nameOf } from '../../../core/paths.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { walkWorkingTree, workingTree } from '../../../core/snapshot/working-tree.ts';
import { openFiles } from '../../../engine/files.ts';
import { findRoot } from '../../../engine/root.ts';
import type { Repository } from '../../../system/git/repository.ts';
import { listWorkingFiles } from '../../../system/git/working-files.ts';
import { archiveOf, idOf, logOf, nameOfEntry, type Reflection } from './log.ts';
import { hasOnlyUnknownLabels, unknownLabelNotes, whereIs } from './outcome.ts';
import { hasLog } from './places.ts';

const NO_LOG =
  'This project has no reflection log, in which agents note what surprised them. To start one: harness-gc reflections add --task TEXT --surprise TEXT';

export interface LogOptions {
  cwd: string;
  now?: Date;
  env?: NodeJS.ProcessEnv;
  /** The command is going to write, so an interrupted run is rolled back first. */
  writes?: boolean;
  /** The command moves entries, and so must know which files git ignores. */
  isListed?: boolean;
}

export interface OpenLog {
  root: string;
  context: Files & { now: Date };
  /** What the user should know about the log, whatever the command. */
  notes: string[];
}

export async function openLog({ cwd, now = new Date(), env, writes, isListed }: LogOptions): Promise<OpenLog> {
  const { root, repository } = await findRoot(cwd, [], env);
  const { files, notes } = await openFiles(root, { env, writes });
  const context = { ...files, ...(isListed && { snapshot: await listedTree(root, repository) }), now };
  const { active, file, fragments, problems } = await logOf(context);
  refuseUnreadable(problems);

  const undated = active
    .filter((entry) => !entry.date && !hasOnlyUnknownLabels(entry))
    .map((entry) => `${whereIs(entry)} has no date that can be read. Write it as YYYY-MM-DD.`);
  const strays = fragments.length > 0 ? active.filter(({ copies }) => copies.every((copy) => copy.file === file)) : [];
  const [stray] = strays;
  const more = strays.length > 1 ? ` So ${strays.length === 2 ? 'is 1 more' : `are ${strays.length - 1} more`}.` : '';
  const warning = stray
    ? [
        `${whereIs(stray)}: ${nameOfEntry(stray)} is in no fragment. It is kept, but a script that rebuilds the log would lose it.${more}`,
      ]
    : [];
  return {
    root,
    context,
    notes: [
      ...notes,
      ...(hasLog(context) || writes ? [] : [NO_LOG]),
      ...undated,
      ...unknownLabelNotes(active),
      ...warning,
    ],
  };
}

async function listedTree(root: string, repository: Repository | string): Promise<Snapshot> {
  return typeof repository === 'string'
    ? walkWorkingTree(root)
    : workingTree(root, await listWorkingFiles(repository.git));
}

/** Throws if an archive cannot be read, so that it is not taken for empty. */
export async function requireArchive(context: Files): Promise<void> {
  refuseUnreadable((await archiveOf(context)).problems);
}

function refuseUnreadable([problem]: Problem[]): void {
  if (problem) throw new UserError(problem.message, { code: 'unreadable-file', hint: problem.hint });
}

/** By its id, the name of its fragment, or its date if no other has that. */
export function findEntry(entries: Reflection[], name: string): Reflection {
  const isNamed = (entry: Reflection): boolean =>
    entry.date === name ||
    idOf(entry) === name ||
    entry.copies.some(({ file }) => [file.path, nameOf(file.path)].includes(name.replace(/(?:\.md)?$/, '.md')));
  const [entry, ...others] = entries.filter(isNamed);
  if (!entry)
    throw new UserError(`The log has no such entry as "${name}". No files were modified.`, {
      code: 'unknown-entry',
      hint: '`harness-gc reflections read --all` shows the ids.',
    });
  if (others.length === 0) return entry;
  const choices = [entry, ...others].slice(0, 10).map((one) => `${idOf(one)} (${whereIs(one)})`);
  throw new UserError(`"${name}" names ${others.length + 1} entries. No files were modified.`, {
    code: 'ambiguous-entry',
    hint: `Give one of the ids: ${choices.join(', ')}`,
  });
}
