// What is known of each section before anyone chooses: its twins, and what in it has to stay.

import type { CheckContext, Problem } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { nameOf } from '../../../core/paths.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { scopeTest } from '../../../documents/scope.ts';
import { isGenerated } from '../../../formats/markdown/generated.ts';
import { importsOf } from '../../../formats/markdown/imports.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import type { Git } from '../../../system/git/git.ts';
import { enclosuresOf } from '../outline/enclosures.ts';
import type { Piece } from '../outline/pieces.ts';
import { type Section, sectionsOf, titleOf } from '../outline/sections.ts';
import { fileMeantBy } from '../outline/targets.ts';
import { isCited } from './citations.ts';
import { type Mentioner, mentionersOf, phrasesOf, readsHeading } from './mentioners.ts';
import { type Pointer, pointersIn, TRIMMED } from './pointers.ts';
import { type Source, sourcesOf } from './sources.ts';

/** One section's text, in however many files it stands. */
export interface Candidate {
  /** As it stands in the first file that has it. */
  section: Section;
  /** The section in each file that has it, the first included. */
  copies: { section: Section; source: Source }[];
  /** Why none of it may move. */
  lock: string | undefined;
  /** The pieces that may not move, each with the reason. */
  pins: Map<Piece, string>;
  /** Subheadings that other text names. They stay, even with nothing below them. */
  cited: Set<Piece>;
  /** Where an earlier trim has put a part of it. */
  page: TextFile | undefined;
}

export interface Survey {
  sources: Source[];
  /** Those in the files that the user named, or all. */
  candidates: Candidate[];
  mentioners: Mentioner[];
  problems: Problem[];
  notes: string[];
}

/** `context` is the whole project, since a twin may lie outside the files that the user named. */
export async function surveyOf(context: CheckContext, git: Git, paths: string[]): Promise<Survey> {
  const { sources, problems, notes } = await sourcesOf(context, git);
  const { agentFiles } = await discover(context);
  const namesOf = ({ file }: Markdown): string[] =>
    unique([file.path, ...agentFiles.filter(({ path }) => path === file.path).map(({ name }) => name)].map(nameOf));
  const open = sources.filter(({ lock }) => lock === undefined);
  const mentioners = await mentionersOf(context, unique(open.flatMap(({ markdown }) => namesOf(markdown))));
  const all = await Promise.all(
    sources.map(async (source) => {
      const { markdown } = source;
      const pointers = await pointersIn(context, markdown);
      const sections = sectionsOf(markdown, (piece) => pointers.some((one) => overlap(one, piece)));
      return sections.map((section) =>
        candidateOf(context, { section, source }, pointers, mentioners, namesOf(markdown)),
      );
    }),
  );
  const twins = [...groupBy(all.flat(), ({ section }) => section.markdown.file.slice(section)).values()].flatMap(
    joined,
  );
  const isInScope = scopeTest({ ...context, scope: { ...context.scope, paths } });
  const candidates = twins.filter(({ copies }) => copies.some(({ section }) => isInScope(section.markdown.file.path)));
  return { sources, candidates, mentioners, problems: problems.filter(({ file }) => isInScope(file)), notes };
}

/** What has to stay in one copy stays in all. */
function joined([first, ...others]: Candidate[]): Candidate[] {
  if (!first) return [];
  for (const other of others) {
    const own = (piece: Piece): Piece => first.section.pieces[other.section.pieces.indexOf(piece)] ?? piece;
    const path = other.section.markdown.file.path;
    first.copies.push(...other.copies);
    if (other.lock !== undefined) first.lock ??= `${path} has the same text, and there ${other.lock}`;
    if (other.section.pieces.length !== first.section.pieces.length)
      first.lock ??= `${path} has the same text in another setting`;
    for (const [piece, why] of other.pins) first.pins.set(own(piece), why);
    for (const piece of other.cited) first.cited.add(own(piece));
  }
  const files = first.copies.map(({ source }) => source);
  if (unique(files).length < files.length) first.lock ??= 'it stands twice in one file: delete one of them';
  return [first];
}

function candidateOf(
  context: CheckContext,
  copy: Candidate['copies'][number],
  pointers: Pointer[],
  mentioners: Mentioner[],
  names: string[],
): Candidate {
  const { section, source } = copy;
  const { markdown, pieces, heading } = section;
  const { file } = markdown;
  const programs = mentioners.filter(({ opened }) => opened.some((name) => names.includes(name)));
  const imports = importsOf(markdown).filter(
    ({ path }) => /^~\/|\.md$/i.test(path) || fileMeantBy(context, file.path, path),
  );
  const enclosures = enclosuresOf(markdown).filter(({ isElement }) => !isElement);

  function pinOf(piece: Piece, before: Piece | undefined): string | undefined {
    const text = file.slice(piece);
    if (isGenerated(file, piece.start) || isGenerated(file, piece.end - 1)) return 'a tool writes this text';
    const around = enclosures.find((one) => overlap(one, piece));
    if (around) return `it stands in ${around.opening}, which a prompt or a tool may rely on`;
    if (piece.kind === 'heading') return undefined;
    if (piece.kind === 'comment' || before?.kind === 'comment') return 'a comment marks its place';
    if (piece.kind === 'definition' || /\[\^[^\]\s]+\]/.test(text)) return 'other lines refer to it';
    if (/\bsrcset\s*=/i.test(text)) return 'its srcset would no longer lead to its pictures';
    if (imports.some((one) => overlap(one, piece))) return 'it imports a file';
    if (pointers.some((one) => overlap(one, piece))) return TRIMMED;
    const quoting = programs.find((program) => phrasesOf(program).some((phrase) => text.includes(phrase)));
    return quoting && `${quoting.path} quotes it`;
  }
  const pins = new Map<Piece, string>();
  for (const [at, piece] of pieces.entries()) {
    const why = pinOf(piece, pieces[at - 1]);
    if (why !== undefined) pins.set(piece, why);
  }

  const below = pieces.flatMap(({ kind, blocks: [block] }) => (kind === 'heading' && block ? block : []));
  const above = [];
  for (let block = heading?.blocks[0]; block; block = block.heading) if (block.level > 1) above.push(block);
  const titles = [...above, ...below].map((block) => titleOf(file, block));
  const [reading] = programs.flatMap((program) =>
    titles
      .filter((title) => readsHeading(program, title))
      .map((title) => `${program.path} reads the heading "${title}"`),
  );
  const sealed = heading && pinOf(heading, undefined);
  return {
    ...{ section, copies: [copy], pins },
    lock: source.lock ?? sealed ?? reading,
    cited: new Set(pieces.filter((piece) => piece.kind === 'heading' && isCited(markdown, piece, mentioners, names))),
    page: pointers.find((one) => overlap(one, section))?.page,
  };
}

function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}
