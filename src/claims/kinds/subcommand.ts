import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import type { Change } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { noteSought } from '../../core/recording.ts';
import { isCopyable } from '../../documents/document.ts';
import { mayDefine } from '../../documents/file-sets.ts';
import { lettersOf } from '../../documents/names.ts';
import { registeringLines, type Subcommand } from '../../formats/source/subcommands.ts';
import { writtenIn } from '../engine/authorship.ts';
import type { Break, ClaimKind } from '../engine/claim.ts';
import type { World } from '../engine/world.ts';
import { type Call, callsIn } from '../subcommands/calls.ts';
import { belongsTo, type Declarations, declarationsOf, subcommandsAt } from '../subcommands/declarations.ts';
import { formerDeclaration } from '../subcommands/former.ts';
import { changesDependencies } from '../symbols/judge-names.ts';
import { type Mention, speaksOfOwnCode } from '../symbols/mentions.ts';
import { programsOf } from '../symbols/own-programs.ts';
import { textOf } from '../symbols/presence.ts';

/** The `sync` of `shop stock sync`, where `shop` is a program of the project. */
interface Word extends Mention {
  call: Call;
  group: string;
  /** Whether a declaration is of this subcommand, and not of a namesake in another group. */
  fits(command: Subcommand): boolean;
}

export const subcommand: ClaimKind<Word> = {
  async extract(document, context) {
    if (!(await speaksOfOwnCode(context))(document)) return [];
    const programs = await programsOf(context);
    const calls = callsIn(context, document, programs).filter(({ isBare }) => !isBare || programs.size > 0);
    if (calls.length === 0) return [];
    const declarations = await declarationsOf(context);
    return calls.flatMap((call) => firstUnknown(declarations, call) ?? []);
  },

  async holds({ name, fits }, world) {
    const { named } = await declarationsOf(world.context);
    const commands = world.sources
      ? await Promise.all(world.sources.map((path) => subcommandsAt(world, path)))
      : [named(name)];
    return commands.flat().some(fits);
  },

  async sources(word, context) {
    const written = await writtenIn(await context.history.past(), word.document, {
      start: word.call.start,
      end: word.end,
    });
    const former = await formerDeclaration(context, { ...word, written });
    return former ? { paths: [former.path], heldBefore: former.change } : { paths: [] };
  },

  mayMoveTo: mayDefine,

  async describe({ name, group, document }, broke, context) {
    const [path] = broke?.before.sources ?? [];
    if (!broke || path === undefined || (await isRegisteredAnew(context)(broke.change)(name))) return undefined;
    if (!(await didLoseLine(broke, path, name))) return undefined;
    const others = (await declarationsOf(context)).named(name);
    const receiver = sole(others)?.receiver;
    const rest = textOf((await broke.after.bytes(path)) ?? new Uint8Array());
    const mayBeInLibrary =
      others.length === 0 && (await changesDependencies(broke.change)) && rest.toLowerCase().includes(lettersOf(name));
    return {
      message: `the subcommand "${`${group} ${name}`.trim()}" no longer exists`,
      verb: `removed from ${path}`,
      evidence: receiver ? [{ text: `${receiver} has a subcommand of that name` }] : [],
      withoutProof: isCopyable(document) || document.standing.is !== 'own' ? 'info' : 'warning',
      doubt: mayBeInLibrary ? 'a library may declare it now' : undefined,
      ignoredCues: ['made'],
    };
  },
};

/** The first word of a call that stands where a subcommand must, and that nothing declares there. */
function firstUnknown({ named, membersOf, isGroup, isNested }: Declarations, call: Call): Word | undefined {
  for (const [at, word] of call.words.entries()) {
    const { name } = word;
    const group = call.words[at - 1]?.name ?? '';
    const hasMembers = membersOf(group).length > 0;
    if (call.isBare && at === 0) continue;
    if (call.isBare ? !hasMembers : at > 0 && !isGroup(group)) return undefined;
    const isHere = (command: Subcommand): boolean =>
      at === 0 ? !isNested(command) : !hasMembers || belongsTo(command, group);
    const hasNamesake = named(name).length > 0;
    if (named(name).some(isHere) || membersOf(name).length > 0) continue;
    // Only a declaration that names what it is added to shows that it stood in another place than the namesake.
    const fits = (command: Subcommand): boolean =>
      command.name === name && (!hasNamesake || (command.receiver !== '' && isHere(command)));
    return { ...word, call, group, fits };
  }
  return undefined;
}

/** Since the break, a file has gained what may be an alias, or a declaration that our patterns do not know. */
const isRegisteredAnew = memo((context: CheckContext) =>
  memo((change: Change) => memoByName((name) => hasGainedLine(context, name, change))),
);

async function hasGainedLine(context: CheckContext, name: string, change: Change): Promise<boolean> {
  const { files, named } = await declarationsOf(context);
  const linesIn = (bytes: Uint8Array | undefined): string[] =>
    bytes ? registeringLines(textOf(bytes), name, (other) => named(other).length > 0) : [];
  for (const quote of '"\'`') noteSought({ among: 'definers', trace: quote + name, inComments: true });
  const gains = files.map(async ({ path, bytes }) => {
    const now = linesIn(bytes);
    const then = new Set(now.length > 0 ? linesIn(await change.readBefore(path)) : []);
    return now.some((line) => !then.has(line));
  });
  return (await Promise.all(gains)).includes(true);
}

/** If every line with the name is still there, the code around it only took a form that our patterns do not know. */
async function didLoseLine({ before, after }: Break, path: string, name: string): Promise<boolean> {
  if ((await subcommandsAt(after, path)).some((command) => command.name === name)) return true;
  const word = new RegExp(`\\b${name.replaceAll('-', '[-_]?')}\\b`, 'i');
  const linesIn = async (world: World): Promise<string[]> =>
    textOf((await world.bytes(path)) ?? new Uint8Array())
      .split('\n')
      .filter((line) => word.test(line))
      .map((line) => line.trim());
  const kept = new Set(await linesIn(after));
  return (await linesIn(before)).some((line) => !kept.has(line));
}
