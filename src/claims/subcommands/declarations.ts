import type { CheckContext } from '../../core/check.ts';
import { groupBy } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { parentOf, stemOf } from '../../core/paths.ts';
import { noteSought, searching } from '../../core/recording.ts';
import { mayDefine } from '../../documents/file-sets.ts';
import { lettersOf, wordsOfName } from '../../documents/names.ts';
import { type Subcommand, subcommandsIn } from '../../formats/source/subcommands.ts';
import type { World } from '../engine/world.ts';
import { programsOf } from '../symbols/own-programs.ts';
import { readSource, textOf } from '../symbols/presence.ts';

export const CLI_FILE = /(?:^|[/_.-])(?:cli|cmd|commands?|bin|exe|main|args|xtask)(?:[/_.-]|$)/i;
const ENTRY_FILE = /^(?:src\/)?(?:[^/]+\/)?(?:index|app|program|__init__)\.\w+$/;

export const subcommandsOf = memo((bytes: Uint8Array): Subcommand[] => subcommandsIn(textOf(bytes)));

/** The subcommands that a file declares in any world. */
export async function subcommandsAt(world: World, path: string): Promise<Subcommand[]> {
  const bytes = await world.bytes(path);
  return bytes ? subcommandsOf(bytes) : [];
}

export function isCliFile(path: string, programs: Set<string>): boolean {
  return (CLI_FILE.test(path) || ENTRY_FILE.test(path) || programs.has(stemOf(path))) && mayDefine(path);
}

const wordsOf = memoByName(wordsOfName);

/** By the name of the variable that it is added to. */
export function belongsTo({ receiver }: Subcommand, group: string): boolean {
  return group !== '' && receiver !== '' && wordsOf(group).every((word) => wordsOf(receiver).includes(word));
}

/** Today's subcommands, of all the project's programs. */
export interface Declarations {
  files: { path: string; bytes: Uint8Array }[];
  named(name: string): Subcommand[];
  membersOf(group: string): Subcommand[];
  /** The word after it is a subcommand, and no argument. */
  isGroup(name: string): boolean;
  /** It is added to a group, and not to a program. */
  isNested(command: Subcommand): boolean;
}

export const declarationsOf = memo(async (context: CheckContext): Promise<Declarations> => {
  const programs = await programsOf(context);
  const paths = searching(() => context.snapshot.paths.files).filter((path) => isCliFile(path, programs));
  noteSought({ among: 'definers', subcommands: true });
  const contents = await Promise.all(searching(() => paths.map((path) => readSource(context, path))));
  const files = paths.flatMap((path, at) => (contents[at] ? { path, bytes: contents[at] } : []));
  const commands = files.flatMap(({ bytes }) => subcommandsOf(bytes));
  const byName = groupBy(commands, ({ name }) => name);
  const byReceiver = [...groupBy(commands, ({ receiver }) => receiver).values()];
  // A group's commands often have a file or a folder of its name.
  const places = new Set(
    files.flatMap(({ path, bytes }) => {
      const { length } = subcommandsOf(bytes);
      const folders = length > 0 ? parentOf(path).split('/') : [];
      return [...folders, ...(length > 1 ? [stemOf(path)] : [])].map(lettersOf);
    }),
  );
  const membersOf = memoByName((group) => byReceiver.filter(([one]) => one && belongsTo(one, group)).flat());
  return {
    files,
    named: (name) => byName.get(name) ?? [],
    membersOf,
    isGroup: (name) => membersOf(name).length > 0 || places.has(lettersOf(name)),
    isNested: ({ receiver }) => wordsOf(receiver).some((word) => byName.has(word) && !programs.has(word)),
  };
});
