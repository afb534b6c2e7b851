import type { CheckContext } from '../../core/check.ts';
import type { Change } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { nameOf, parentOf, stemOf } from '../../core/paths.ts';
import { noteTraced, searching } from '../../core/recording.ts';
import { lettersOf } from '../../documents/names.ts';
import type { Subcommand } from '../../formats/source/subcommands.ts';
import { changesToAny } from '../engine/search.ts';
import type { Version } from '../symbols/leads.ts';
import { programsOf } from '../symbols/own-programs.ts';
import { declarationsOf, isCliFile, subcommandsOf } from './declarations.ts';

export interface Wanted {
  group: string;
  name: string;
  /** The change that wrote the command into its document. */
  written: Change | undefined;
  fits(command: Subcommand): boolean;
}

interface CliFile {
  path: string;
  stem: string;
  folder: string;
  /** Newest first. */
  changes: Change[];
}

/**
 * An old file that declared a subcommand. Every file is read as it stood when the command was written. Those named for
 * it come first, and are also read before their last change, since a line may be written after its subcommand went.
 */
export async function formerDeclaration(context: CheckContext, wanted: Wanted): Promise<Version | undefined> {
  const [name, group] = [lettersOf(wanted.name), lettersOf(wanted.group)];
  const age = wanted.written?.age ?? Number.POSITIVE_INFINITY;
  const isNamed = ({ stem, folder }: CliFile): boolean =>
    stem.endsWith(name) ||
    (group !== '' && (stem.startsWith(group) || folder === group)) ||
    /^(?:cli|main|root)$/.test(stem);
  const likely = (await cliFilesOf(context)).filter(isNamed).flatMap((file) => {
    const { path, changes } = file;
    // One more commit would shift these.
    noteTraced(path);
    const others = [changes[1], changes[Math.ceil(changes.length / 2)]];
    return [...versionAt(file, age), ...others.flatMap((change) => (change ? { path, change } : []))];
  });
  const newestIn = (found: Declared[]): Version | undefined =>
    found.filter(({ command }) => wanted.fits(command)).sort((a, b) => a.change.age - b.change.age)[0];
  return newestIn(await declaredIn(likely)) ?? newestIn(await declaredAt(context)(age));
}

type Declared = Version & { command: Subcommand };

/** The first change since that age found the file as it stood then. */
function versionAt({ path, changes }: CliFile, age: number): Version[] {
  const change = changes.findLast((one) => one.age < age);
  return change ? [{ path, change }] : [];
}

async function declaredIn(versions: Version[]): Promise<Declared[]> {
  const found = versions.map(async (version) => {
    const bytes = await searching(() => version.change.readBefore(version.path));
    return bytes ? subcommandsOf(bytes).map((command) => ({ ...version, command })) : [];
  });
  return (await Promise.all(found)).flat();
}

const declaredAt = memo((context: CheckContext) =>
  memoByName(async (age: number) => declaredIn((await cliFilesOf(context)).flatMap((file) => versionAt(file, age)))),
);

const cliFilesOf = memo(async (context: CheckContext): Promise<CliFile[]> => {
  const [past, programs, { files }] = await Promise.all([
    context.history.past(),
    programsOf(context),
    declarationsOf(context),
  ]);
  const paths = [...files.map(({ path }) => path), ...past.gone.files.filter((path) => isCliFile(path, programs))];
  return paths.map((path) => ({
    path,
    stem: lettersOf(stemOf(path)),
    folder: lettersOf(nameOf(parentOf(path))),
    changes: searching(() => changesToAny(past, [path])),
  }));
});
