import { groupBy } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { amount, oneLine } from '../../../core/text/phrases.ts';
import { tokensIn } from '../../../core/text/tokens.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import type { Piece } from '../outline/pieces.ts';
import { fileTitleOf } from '../outline/sections.ts';
import { TRIMMED } from './pointers.ts';
import { proseOf } from './prose.ts';
import { type Role, rolesOf } from './roles.ts';
import type { Source } from './sources.ts';
import type { Candidate } from './survey.ts';
import { topicsOf } from './topics.ts';
import { CONDUCT, OVERVIEW } from './words.ts';

/** What a person or a model wants moved. */
export interface Choice {
  /** The roles that leave with it, besides descriptions. */
  releases: Role[];
  reason: string;
  /** A person has named the section, and no model. */
  isPicked?: boolean;
  /** Pieces that are to stay in any case. */
  keeps?: Piece[];
  /** A sentence with `{page}` in it. */
  pointer?: string | undefined;
}

/** The roles that leave with a chosen section: by default, with a model's `withRules`, and with `--whole`. */
export const RELEASES: Record<'plain' | 'withRules' | 'whole', Role[]> = {
  plain: ['index', 'unsure'],
  withRules: ['index', 'unsure', 'rule', 'command'],
  whole: ['index', 'unsure', 'rule', 'command', 'duty'],
};

export interface Decision {
  candidate: Candidate;
  reason: string;
  /** The pieces of `candidate.section` that leave, without headings, leads and dividers. Empty for a section that is kept. */
  moving: Set<Piece>;
  pointer?: string | undefined;
}

/** A pointer costs about 30, and a look at the page costs the agent a step. */
const LEAST_TOKENS = 90;
/** Less than this stays where it is the smaller part, was left by an earlier trim, or tells what the project is. */
const LEAST_TOKENS_IF_SETTLED = 300;
/** Text about the code names a piece of it at least once in so many tokens. */
const TOKENS_PER_NAME = 60;
const NAME = /`[^`\n]+`|\w[\w-]*[/_.]\w[\w/.-]*|\b[A-Z]?[a-z]+[A-Z]\w+|\*\*[^*\n]{1,30}(?:\*\*\s*[:：]|[:：]\*\*)/g;

const SHORT = 'it is short';
const KEPT: Record<Role, string> = {
  duty: 'rules for every session',
  rule: 'mostly rules',
  command: 'everyday commands',
  index: 'it points to other pages',
  unsure: 'its language is not known, so it may hold rules',
  description: 'the model wants it to stay',
};

export function kept(candidate: Candidate, reason: string): Decision {
  return { candidate, reason, moving: new Set() };
}

/** Without a choice, this is the verdict of `trim` itself. */
export function decide(candidate: Candidate, sources: Source[], choice?: Choice): Decision {
  const { section, copies, lock, pins, page } = candidate;
  const { markdown, heading } = section;
  if (lock !== undefined) return kept(candidate, lock);
  const roles = rolesOf(markdown);
  const content = section.pieces.filter((piece) => roles.has(piece) && piece.kind !== 'lead');
  const isHeld = (piece: Piece | undefined): boolean =>
    !!piece && (pins.has(piece) || !!choice?.keeps?.includes(piece));
  const released: (Role | undefined)[] = ['description', ...(choice?.releases ?? [])];
  const moves = (piece: Piece): boolean => !isHeld(piece) && !isHeld(piece.lead) && released.includes(roles.get(piece));
  const [moving, staying] = [content.filter(moves), content.filter((piece) => !moves(piece))];
  if (!heading) {
    const isMostlyHeld = tokensOf(markdown, content.filter(isHeld)) * 2 > section.tokens;
    return kept(candidate, isMostlyHeld ? whyStaying(candidate, staying) : whyUnheaded(markdown));
  }
  if (moving.length === 0) return kept(candidate, page ? TRIMMED : whyStaying(candidate, staying));
  if (!choice?.isPicked && copies.some(({ source }) => source.isForPeople))
    return kept(candidate, 'people read this file too: point to it, and do not load it');
  const doubt = choice ? undefined : doubtOf(candidate, moving, staying);
  if (doubt !== undefined) return kept(candidate, doubt);
  const others = sources.filter((one) => !copies.some(({ source }) => source === one));
  const twin = others.find((one) => holdsMostOf(one.markdown, markdown, moving))?.markdown.file.path;
  if (twin) return kept(candidate, `${twin} has nearly the same text: make the two agree first`);
  const rest = staying.length > 0 ? `; ${amount(tokensOf(markdown, staying), 'token')} stay` : '';
  const reason = (choice?.reason ?? kindOf(markdown, moving)) + rest;
  return { candidate, moving: new Set(moving), pointer: choice?.pointer, reason };
}

/** Why a section that could move should not. */
function doubtOf(candidate: Candidate, moving: Piece[], staying: Piece[]): string | undefined {
  const { section, page } = candidate;
  const { markdown, heading, title } = section;
  const [tokens, left] = [tokensOf(markdown, moving), tokensOf(markdown, staying)];
  const isSmall = tokens < LEAST_TOKENS_IF_SETTLED;
  if (page && isSmall) return TRIMMED;
  if (heading?.blocks[0] === fileTitleOf(markdown)) return 'it opens the file';
  if (isSmall && tokens < left * 0.7) return whyStaying(candidate, staying);
  if (isSmall && OVERVIEW.test(title) && topicsOf(markdown).get(heading?.blocks[0]) === undefined)
    return 'it says what the project is';
  if (tokens < LEAST_TOKENS) return SHORT;
  return isAboutCode(markdown, moving) ? undefined : 'it names little code, so it may be about how to work';
}

/** Rules of conduct come in any words, and have this in common: they name no files or functions, and speak of people. */
function isAboutCode(markdown: Markdown, pieces: Piece[]): boolean {
  const topics = topicsOf(markdown);
  const open = pieces.filter(
    ({ kind, blocks }) =>
      kind !== 'row' && blocks.every((block) => block.kind !== 'code' && topics.get(block.heading) === undefined),
  );
  const tokens = tokensOf(markdown, open);
  if (tokens * 2 < tokensOf(markdown, pieces)) return true;
  const count = (pattern: RegExp, textOf: (piece: Piece) => string): number =>
    open.map(textOf).join('\n').match(pattern)?.length ?? 0;
  const names = count(NAME, (piece) => markdown.file.slice(piece));
  return (names - 2 * count(CONDUCT, (piece) => proseOf(markdown, piece).text)) * TOKENS_PER_NAME >= tokens;
}

/** The reason that holds for most of the text. */
function whyStaying({ section: { markdown }, pins }: Candidate, pieces: Piece[]): string {
  const reasons = groupBy(
    pieces,
    (piece) => pins.get(piece) ?? pins.get(piece.lead ?? piece) ?? KEPT[rolesOf(markdown).get(piece) ?? 'rule'],
  );
  const [main] = [...reasons].sort(([, a], [, b]) => tokensOf(markdown, b) - tokensOf(markdown, a));
  return main?.[0] ?? SHORT;
}

function whyUnheaded({ blocks, file }: Markdown): string {
  if (blocks.some(({ kind }) => kind === 'heading')) return 'it opens the file';
  return tokensIn(file.text) < LEAST_TOKENS ? SHORT : 'no headings: give its parts some, so that a pointer has a place';
}

function kindOf(markdown: Markdown, pieces: Piece[]): string {
  const isMostly = (test: (piece: Piece) => boolean): boolean =>
    tokensOf(markdown, pieces.filter(test)) * 2 > tokensOf(markdown, pieces);
  if (isMostly(({ blocks }) => topicsOf(markdown).get(blocks[0]?.heading) === 'occasion')) return 'a rare task';
  return isMostly(({ kind, blocks }) => kind === 'row' || blocks.some((block) => block.kind === 'code'))
    ? 'reference'
    : 'description';
}

function tokensOf({ file }: Markdown, pieces: Piece[]): number {
  return tokensIn(pieces.map((piece) => file.slice(piece)).join('\n'));
}

/** To move a text out of one copy alone would part the copies, or hide that they have parted. */
function holdsMostOf(other: Markdown, { file }: Markdown, pieces: Piece[]): boolean {
  const texts = pieces.map((piece) => oneLine(file.slice(piece)));
  return texts.filter((text) => flowOf(other).includes(text)).join('').length * 2 > texts.join('').length;
}

const flowOf = memo(({ file }: Markdown) => oneLine(file.text));
