import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { childOf, HOME, isInside, nameOf, parentOf, relativePath } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { discover } from '../../../documents/discover.ts';
import { textFix, wholeFile } from '../../../documents/edit.ts';
import { subjectOf } from '../../../documents/known-clean.ts';
import { isRecord, templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { isGenerated, isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { claudeFileIn, loadSettingsOf } from '../context/setup.ts';
import { type Start, startsOf, withImports } from '../context/start.ts';
import { isLeftBehind, LEFT_BEHIND } from '../context/use.ts';
import { coverage, keysOf } from '../copies/passages.ts';
import { contradictEachOther } from '../statements/statements.ts';
import { bridgeFix, importingFile, isMadeLocally, link } from './bridges.ts';
import { OVERRIDE } from './hidden-instructions.ts';

const SHARED = 'AGENTS.md';
const MAIN_FILES = [SHARED, 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];
/** A file that is mostly in another is a copy, whose differences `drifted-copy` reports. */
const COPY = 0.5;
/** In characters. Less than this is a stub or a note, and no guide. */
const SHORTEST_GUIDE = 2000;
/** In characters. Two files do not share such a sentence by chance. */
const LONG_SENTENCE = 40;
/** A page about agents, a file to hand out, or the input of a test. */
const PAGE_OR_CASE =
  /^docs?\/.*(?:guides?|reference|integrations?)\/|(?:^|\/)assets\/|(?:^|\/)tests?\/.*(?:cases|mock|golden|snapshot)/;

const POINTS_TO_ALL = /(?:nested|nearest|closest|scoped|local|own|its)\W+(?:\w+\W+)?AGENTS\.md/i;

export async function instructionGaps(context: CheckContext): Promise<Observation[]> {
  const starts = (await startsOf(context)).filter(({ isClear }) => isClear);
  const [main] = await parseAll(context, MAIN_FILES);
  const found = await Promise.all([
    ...starts.map((start) => main && judgeStart(context, start, main)),
    nestedGap(context, starts, main),
  ]);
  return found.filter((one) => one !== undefined);
}

async function parseAll(context: CheckContext, paths: string[], reader = new Reader(context)): Promise<Markdown[]> {
  const parsed = await Promise.all(paths.map((path) => reader.parse(path, parseMarkdown)));
  return parsed.filter((one): one is Markdown => one !== undefined && one.file.text.trim() !== '');
}

/** Loaded, copied or generated; or so short that it only points to one of the files that are loaded. */
function reaches(context: CheckContext, source: Markdown, loaded: Markdown[]): boolean {
  const { file } = source;
  const isMade = (one: Markdown): boolean => isGeneratedToEnd(one.file);
  const pointsTo = (other: Markdown): boolean => file.text.length < 2000 && file.text.includes(nameOf(other.file.path));
  const covered = loaded.some((other) => other === source)
    ? 1
    : loaded.reduce(
        (sum, other) =>
          sum + context.byContent.recall(subjectOf('coverage', [source, other]), () => coverage(source, other)),
        0,
      );
  return (
    covered >= COPY ||
    loaded.some(
      (other) => pointsTo(other) || (isMade(other) && (isMade(source) || other.file.text.includes(nameOf(file.path)))),
    )
  );
}

/** It opens by sending its reader to the other file. */
function defersTo({ file }: Markdown, other: string): boolean {
  return file.text.slice(0, 600).includes(nameOf(other));
}

function isAllGenerated({ file, blocks }: Markdown): boolean {
  return blocks.every(({ kind, start }) => kind === 'comment' || isGenerated(file, start));
}

/** A block that a tool left there does not count. */
function isGuide({ file, blocks }: Markdown): boolean {
  const written = blocks.filter(({ kind, start }) => kind !== 'comment' && !isGenerated(file, start));
  return written.reduce((sum, { start, end }) => sum + end - start, 0) >= SHORTEST_GUIDE;
}

/** One was copied from the other, so where they differ now, one of them is out of date. */
function shareSentences(a: Markdown, b: Markdown): boolean {
  return [...keysOf(a)].some((key) => key.length >= LONG_SENTENCE && keysOf(b).has(key));
}

async function judgeStart(
  context: CheckContext,
  { host, marker, files }: Start,
  main: Markdown,
): Promise<Observation | undefined> {
  // What an override hides has its own finding.
  if (files.includes(OVERRIDE) && context.snapshot.entry(SHARED)) return undefined;
  const reader = new Reader(context);
  const loaded = await parseAll(
    context,
    files.filter((path) => !isInside(path, HOME)),
    reader,
  );
  // What cannot be read may hold the bridge.
  if (reaches(context, main, loaded) || reader.problems.some(({ file }) => file.endsWith('.md'))) return undefined;
  const source = main.file.path;
  const own =
    host.id === 'claude'
      ? claudeFileIn(context, '')
      : host.id === 'gemini'
        ? (await loadSettingsOf(context)).geminiNames[0]
        : SHARED;
  const bridge = own ?? 'CLAUDE.md';
  const ownText = loaded.find(({ file }) => file.path === locate(context.snapshot, bridge)?.path);
  const bridgeFile = ownText?.file;
  // A link that leads nowhere has its own finding.
  if (context.snapshot.entry(bridge) && !locate(context.snapshot, bridge)) return undefined;
  if (!bridgeFile && (await isMadeLocally(context, bridge, false))) return undefined;

  // Each host may be meant to have a file of its own, and a tool may leave a block that nobody wrote.
  const hasGuide = ownText !== undefined && isGuide(ownText);
  const isApart = hasGuide || (ownText !== undefined && (isAllGenerated(main) || defersTo(main, bridge)));
  // A stub is never edited again even where the host is in daily use, so its age says nothing.
  const isUnused = !ownText && (await isLeftBehind(context, host));
  const clashes =
    ownText !== undefined &&
    context.byContent.recall(
      subjectOf('clash', [ownText, main]),
      () => shareSentences(ownText, main) || contradictEachOther(ownText, main),
    );
  const pointer = loaded.find(({ file }) => file.text.includes(nameOf(source)));
  const line = `@${host.id === 'gemini' ? './' : ''}${relativePath(parentOf(bridge), source)}`;
  const end = bridgeFile?.text.length ?? 0;
  const fix =
    bridgeFile && host.importHops
      ? textFix(
          bridgeFile,
          [{ span: { start: end, end }, text: `${bridgeFile.text.endsWith('\n') ? '' : '\n'}\n${line}\n` }],
          false,
          [],
        )
      : bridgeFix(context, [host.importHops ? importingFile(bridge, line) : link(bridge, source)]);
  const reason =
    host.id === 'claude' && own
      ? `where there is a ${own}, it reads only that and its imports`
      : `it reads ${bridge}${marker === bridge ? '' : `, and ${marker} shows that it is used here`}`;
  const mayBeMeant = pointer !== undefined || isApart || isUnused;
  return {
    severity: mayBeMeant ? 'info' : 'warning',
    ...wholeFile(source),
    subject: host.name,
    message: `${host.name} does not load this file`,
    evidence: [
      { text: reason },
      ...(pointer ? [{ text: `${pointer.file.path} mentions it, so the agent may still open it` }] : []),
      ...(hasGuide ? [{ text: `${bridge} is a guide of its own, so that may be meant` }] : []),
      ...(isUnused ? [LEFT_BEHIND] : []),
      { text: host.importHops ? `the bridge is the line ${line} in ${bridge}` : `the bridge is a link from ${bridge}` },
      ...(clashes ? [{ text: 'merge the two first: they repeat or contradict each other' }] : []),
    ],
    fix: mayBeMeant || clashes ? undefined : fix,
  };
}

/** A plugin, or a package for one host, carries instructions for its users. */
function isHandedOut({ snapshot }: CheckContext, folder: string): boolean {
  return (
    /^(?:codex|opencode|gemini|cursor|copilot|windsurf)$/i.test(nameOf(folder)) ||
    snapshot.paths.hasFolder(childOf(folder, '.claude-plugin'))
  );
}

/** Those files to which no chain of mentions leads from the given ones. */
async function notPointedTo(context: CheckContext, files: string[], from: string[]): Promise<string[]> {
  const sources = (await parseAll(context, from)).map(({ file }) => file);
  if (sources.some(({ text }) => POINTS_TO_ALL.test(text))) return [];
  const reached = files.filter((name) =>
    sources.some(({ path, text }) =>
      text.includes(isInside(name, parentOf(path)) ? relativePath(parentOf(path), name) : name),
    ),
  );
  const rest = files.filter((name) => !reached.includes(name));
  return reached.length === 0 ? rest : notPointedTo(context, rest, reached);
}

/** One `CLAUDE.md` at the root keeps Claude Code from reading any `AGENTS.md` below it. */
async function nestedGap(
  context: CheckContext,
  starts: Start[],
  main: Markdown | undefined,
): Promise<Observation | undefined> {
  const claude = starts.find(({ host }) => host === HOSTS.claude);
  const blocker = claudeFileIn(context, '');
  if (!claude || blocker === undefined || (await loadSettingsOf(context)).claudeReadsBoth) return undefined;
  const { agentFiles } = await discover(context);
  const claudes = await withImports(
    context,
    HOSTS.claude,
    agentFiles.map(({ name }) => name).filter((name) => /(?:^|\/)(?:CLAUDE|\.claude\/rules\/.*)\.md$/.test(name)),
  );
  const missed: string[] = [];
  let hasBridges = false;
  for (const { name, path, home, isIgnored } of agentFiles) {
    const isNested =
      !isIgnored &&
      nameOf(name) === SHARED &&
      home !== '' &&
      home !== HOME &&
      !/(?:^|\/)(?:\.|skills\/)/.test(name) &&
      !templateAround(name) &&
      !PAGE_OR_CASE.test(name) &&
      !isRecord(name);
    hasBridges ||= isNested && claudes.includes(path);
    if (!isNested || claudes.includes(path) || claudeFileIn(context, home)) continue;
    if (!(await isMadeLocally(context, childOf(home, 'CLAUDE.md'), false))) missed.push(name);
  }
  const [first] = missed;
  if (first === undefined) return undefined;
  const loaded = await parseAll(context, claude.files);
  const named = loaded.some(({ file }) => file.text.includes(SHARED)) ? [SHARED] : [];
  const unnamed = await notPointedTo(context, missed, [...claude.files, ...claudes, ...named]);
  const unnoticed = unnamed.filter((name) => !isHandedOut(context, parentOf(name)));
  // Where Claude Code has a guide of its own and gets no AGENTS.md anywhere, those files are for other hosts.
  const isApart =
    !hasBridges && loaded.some(isGuide) && !(main && context.snapshot.entry(SHARED) && reaches(context, main, loaded));
  const mayBeMeant = unnoticed.length === 0 || isApart;
  const bridges = missed.map((name) => importingFile(childOf(parentOf(name), 'CLAUDE.md'), `@${SHARED}`));
  return {
    severity: mayBeMeant ? 'info' : 'warning',
    ...wholeFile(unnoticed[0] ?? first),
    subject: HOSTS.claude.name,
    message: `Claude Code does not load ${missed.length === 1 ? 'this file' : `${amount(missed.length, 'nested AGENTS.md file')}`}`,
    evidence: [
      ...(missed.length > 1 ? [{ text: listed(missed) }] : []),
      { text: `since there is a ${blocker}, it reads no AGENTS.md by itself` },
      { text: 'the bridge is a CLAUDE.md with the line @AGENTS.md in the same folder' },
    ],
    fix: mayBeMeant ? undefined : bridgeFix(context, bridges),
  };
}
