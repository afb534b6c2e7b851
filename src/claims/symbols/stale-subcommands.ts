import type { CheckContext } from '../../core/check.ts';
import { groupBy, sole } from '../../core/collections.ts';
import type { Observation } from '../../core/finding.ts';
import type { Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { nameOf, parentOf, stemOf } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { wordsOfName } from '../../documents/names.ts';
import { isShellBlock } from '../../documents/references/command-lines.ts';
import { type Subcommand, subcommandsIn } from '../../formats/source/subcommands.ts';
import { formerSourcesOf, mayDefine, originOf } from './leads.ts';
import { inlineCodeOf, type Mention } from './mentions.ts';
import { argumentsAt } from './own-programs.ts';
import { readSource, textOf } from './presence.ts';
import { findRemoval, mayBeInLibrary, type Removal } from './removals.ts';
import { judgeMention } from './verdict.ts';

/** The words after a program's name. */
interface Call {
  words: Mention[];
  /** Without the program's name, as in `project sync`. */
  isBare: boolean;
}

/** The files in which the project declares its subcommands today. */
interface Declarations {
  texts: string[];
  commands: (Subcommand & { path: string })[];
}

const CLI_FILE = /(?:^|[/_.-])(?:cli|cmd|commands?|bin|exe|main|args)(?:[/_.-]|$)/i;
const ENTRY_FILE = /^(?:src\/)?(?:[^/]+\/)?(?:index|app|program|__init__)\.\w+$/;
const INTERPRETED = /^\s*(?:\$ +)?(?:node|tsx|bun|python3?) +(?:\.\/)?([\w./-]+) +/;
const WORDS = /^[a-z][a-z\d-]*(?: [a-z][a-z\d-]*){0,2}(?=\s|$)/;
const MOST_LEADS = 4;

export async function staleSubcommands(
  context: CheckContext,
  documents: Document[],
  programs: Set<string>,
): Promise<(Observation | undefined)[]> {
  const calls = documents.flatMap((document) => callsIn(context, document, programs));
  if (calls.every(({ isBare }) => isBare)) return [];
  const isCliFile = (path: string): boolean =>
    (CLI_FILE.test(path) || ENTRY_FILE.test(path) || programs.has(stemOf(path))) && mayDefine(path);
  const paths = context.snapshot.paths.files.filter(isCliFile);
  const texts = (await Promise.all(paths.map((path) => readSource(context, path)))).map((bytes) =>
    bytes ? textOf(bytes) : '',
  );
  const commands = paths.flatMap((path, at) => subcommandsIn(texts[at] ?? '').map((command) => ({ ...command, path })));
  const declarations = { texts, commands };

  const unknown = groupBy(
    calls.flatMap((call) => firstUnknown(declarations, call) ?? []),
    ({ group, word }) => `${group} ${word.name}`,
  );
  const past = await context.history.past();
  const sources = [...formerSourcesOf(past).keys(), ...paths].filter(isCliFile);
  const found = [...unknown.values()].map(async (uses) => {
    const [first] = uses;
    const removal = first && (await removalOf(past, sources, declarations, first));
    if (!first || !removal) return [];
    const { group, word } = first;
    const other = sole(declarations.commands.filter(({ name }) => name === word.name));
    const evidence = [
      changeEvidence(`removed from ${removal.path}`, removal.change),
      ...(other?.receiver ? [{ text: `${other.receiver} has a subcommand of that name` }] : []),
    ];
    const isStillNamed = !first.isInOtherGroup && removal.after.toLowerCase().includes(word.name.replaceAll('-', ''));
    const doubt = isStillNamed && mayBeInLibrary(removal) ? 'a library may declare it now' : undefined;
    const message = `the subcommand "${`${group} ${word.name}`.trim()}" no longer exists`;
    return Promise.all(
      uses.map((use) => judgeMention(past, use.word, { change: removal.change, message, evidence, doubt })),
    );
  });
  return (await Promise.all(found)).flat();
}

function callsIn({ snapshot }: CheckContext, document: Document, programs: Set<string>): Call[] {
  const { file, blocks } = document.markdown;
  const inBlocks = blocks
    .filter((block) => block.kind === 'code' && (isShellBlock(block) || block.language === ''))
    .flatMap((block) =>
      [...file.slice(block).matchAll(/.+/g)].map(({ 0: text, index }) => ({
        block,
        text,
        code: undefined,
        start: block.start + index,
      })),
    );
  const inline = inlineCodeOf(document.markdown).map((found) => ({ ...found, start: found.code.start }));
  return [...inline, ...inBlocks].flatMap(({ block, text, code, start }) => {
    const { 0: interpreted, 1: script = '' } = INTERPRETED.exec(text) ?? [];
    const isNamedSo = code !== undefined && /^`+ subcommand\b/.test(file.text.slice(code.end, code.end + 14));
    const afterProgram = programs.size > 0 && text.includes(' ') ? argumentsAt(text, programs) : undefined;
    const at =
      afterProgram ??
      (isNamedSo ? 0 : CLI_FILE.test(script) && snapshot.paths.hasFile(script) ? interpreted?.length : undefined);
    const written = at !== undefined || (code && text.includes(' ')) ? WORDS.exec(text.slice(at))?.[0] : undefined;
    const words = [...(written ?? '').matchAll(/\S+/g)].map(({ 0: name, index }) => {
      const from = start + (at ?? 0) + index;
      return { document, block, code, name, start: from, end: from + name.length };
    });
    return words.length > 0 ? [{ words, isBare: at === undefined }] : [];
  });
}

function belongsTo({ receiver }: Subcommand, group: string): boolean {
  const words = wordsOfName(receiver);
  return group !== '' && wordsOfName(group).every((word) => words.includes(word));
}

interface Unknown {
  group: string;
  word: Mention;
  /** The name is declared, though for another group. */
  isInOtherGroup: boolean;
}

function firstUnknown(declarations: Declarations, { words, isBare }: Call): Unknown | undefined {
  const { commands } = declarations;
  for (const [at, word] of words.entries()) {
    const group = words[at - 1]?.name ?? '';
    const members = commands.filter((command) => belongsTo(command, group));
    if (isBare && at === 0) continue;
    if (isBare && members.length === 0) return undefined;
    if (members.some(({ name }) => name === word.name)) continue;
    const isDeclared = commands.some(({ name }) => name === word.name) || isQuoted(declarations)(word.name);
    const isGroup = commands.some((command) => belongsTo(command, word.name));
    if (!isGroup && (!isDeclared || members.length > 0)) return { group, word, isInOtherGroup: isDeclared };
  }
  return undefined;
}

/** An alias, or a declaration that our patterns do not know. */
const isQuoted = memo(({ texts }: Declarations) => {
  const quoted = new Set(texts.flatMap((text) => text.match(/(?<=["'`])[a-z][a-z\d-]*(?=["'`]| [<[])/g) ?? []));
  return (name: string): boolean => quoted.has(name);
});

async function removalOf(
  past: Past,
  sources: string[],
  { commands }: Declarations,
  { group, word, isInOtherGroup }: Unknown,
): Promise<Removal | undefined> {
  const has = (text: string): boolean =>
    subcommandsIn(text).some((command) => command.name === word.name && (!isInOtherGroup || belongsTo(command, group)));
  const essence = (name: string): string => wordsOfName(name).join('');
  const origin = await originOf(past, word);
  const withSiblings = new Set(commands.filter((command) => belongsTo(command, group)).map(({ path }) => path));
  const withDocument = new Set(origin?.touched());
  const merit = (path: string): number => {
    const stem = essence(stemOf(path));
    const isInGroup =
      group !== '' && (stem.startsWith(essence(group)) || essence(nameOf(parentOf(path))) === essence(group));
    return (
      (stem.endsWith(essence(word.name)) ? 4 : 0) +
      (isInGroup ? 3 : 0) +
      (withSiblings.has(path) ? 2 : 0) +
      (withDocument.has(path) ? 1 : 0) +
      (/^(?:cli|main|root|index|args|commands?|app)$/.test(stem) ? 1 : 0) +
      (sources.length < 20 ? 1 : 0)
    );
  };
  const leads = [...new Set(sources)]
    .filter((path) => merit(path) > 0)
    .sort((a, b) => merit(b) - merit(a) || a.length - b.length)
    .slice(0, MOST_LEADS);
  const removals = leads.map(async (path) => {
    // A line may have been written after the subcommand went, so the file's earlier life is tried too.
    const changes = past.changesTo(path);
    const starts = [origin, past.uncommitted, changes[Math.floor(changes.length / 2)], changes.at(-1)].filter(
      (change) => change !== undefined,
    );
    const versions = await Promise.all(
      starts.map((change) => (change.commit ? change.readAfter(path) : change.readBefore(path))),
    );
    const change = starts.find((_, at) => has(textOf(versions[at] ?? new Uint8Array())));
    return change && findRemoval(past, { path, change, isBefore: !change.commit }, has);
  });
  return (await Promise.all(removals))
    .filter((removal) => removal !== undefined)
    .sort((a, b) => a.change.age - b.change.age)[0];
}
