// Tells the pieces that every session needs from those that can wait until they are asked for.

import { groupBy } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { isShellBlock } from '../../../documents/references/command-lines.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import { labelOf, type Piece, piecesOf, referencesIn } from '../outline/pieces.ts';
import { everydayCommandsOf } from './commands.ts';
import { languageOfFile, type Prose, proseOf, STRESSED } from './prose.ts';
import { type Topic, topicOf, topicsOf } from './topics.ts';
import { BANS, EVERY_SESSION, GOES_ON, POINTS_UP, SHOUTED } from './words.ts';

/**
 * - `duty`: a rule that its writer stressed, or that is about committing, finishing and the like.
 * - `rule`: any other that tells the reader what to do.
 * - `command`: how to build, test or lint.
 * - `index`: a list of other pages.
 * - `unsure`: prose in a language that we cannot read.
 */
export type Role = 'duty' | 'rule' | 'command' | 'index' | 'unsure' | 'description';

/** The form of a commit's subject, which is often explained with releases. */
const COMMIT_TYPE = /`(?:feat|fix|chore|docs)(?:\([^()]*\))?!?:/;
/** In bytes. A longer piece with an order somewhere in it explains one part of the code. */
const LONGEST_RULE = 500;
/** The members of a list of rules or commands are no longer than this, on average. */
const LONGEST_MEMBER = 300;

/** For each piece but headings, comments and dividers. */
export const rolesOf = memo((markdown: Markdown): Map<Piece, Role> => {
  const roles = new Map<Piece, Role>();
  const commands = everydayCommandsOf(markdown);
  const pieces = piecesOf(markdown);
  for (const [at, piece] of pieces.entries()) {
    if (['heading', 'comment', 'definition', 'divider'].includes(piece.kind)) continue;
    const topic = topicsOf(markdown).get(piece.blocks[0]?.heading);
    const own = roleOf(markdown, piece, topic);
    const before = piece.kind === 'text' && GOES_ON.test(markdown.file.slice(piece)) ? pieces[at - 1] : piece.lead;
    const inherited = before && roles.get(before);
    const settled = [own, commands.has(piece) ? 'command' : undefined, inherited].find(isSettled);
    roles.set(piece, inherited === 'duty' ? inherited : (settled ?? own));
    // "Never run the script above" says nothing once the script has left.
    const above = pieces[at - 1];
    const isAboutAbove = (own === 'duty' || own === 'rule') && POINTS_UP.test(markdown.file.slice(piece));
    if (isAboutAbove && above?.blocks.at(-1)?.kind === 'code' && roles.get(above) !== 'duty') roles.set(above, own);
  }
  const listed = pieces.filter(({ kind }) => kind === 'item' || kind === 'row');
  for (const members of groupBy(listed, ({ group }) => group).values()) {
    const role = roleOfList(markdown, members, roles);
    if (role) for (const member of members) if (!isSettled(roles.get(member))) roles.set(member, role);
  }
  // An item that ends in a colon is not whole without the code below its list.
  for (const [at, piece] of pieces.entries()) {
    const above = pieces[at - 1];
    if (piece.blocks[0]?.kind !== 'code' || above?.kind !== 'item' || isSettled(roles.get(piece))) continue;
    const role = roles.get(above);
    if (isSettled(role) && /[:：]\s*$/.test(markdown.file.slice(above))) roles.set(piece, role);
  }
  return roles;
});

function isSettled(role: string | undefined): role is Role {
  return role !== undefined && role !== 'description' && role !== 'unsure';
}

/** In a list that is largely rules, commands or links to pages, the rest are more of the same in other words. */
function roleOfList(markdown: Markdown, members: Piece[], roles: Map<Piece, Role>): Role | undefined {
  const shareOf = (test: (member: Piece) => boolean): number => members.filter(test).length / members.length;
  const areShort = members.reduce((sum, one) => sum + bytesOf(markdown, one), 0) <= LONGEST_MEMBER * members.length;
  if (shareOf((one) => roles.get(one) === 'duty' || roles.get(one) === 'rule') >= (areShort ? 0.4 : 0.7)) return 'rule';
  if (areShort && shareOf((one) => roles.get(one) === 'command') >= 0.25) return 'command';
  return shareOf((one) => namesPage(markdown, one)) > 0.5 && areShort ? 'index' : undefined;
}

function roleOf(markdown: Markdown, piece: Piece, topic: Topic): Role {
  const prose = proseOf(markdown, piece);
  const isShort = bytesOf(markdown, piece) <= LONGEST_RULE;
  if (isDuty(piece, prose, topic, isShort) || COMMIT_TYPE.test(markdown.file.slice(piece))) return 'duty';
  const label = isShort || piece.kind === 'steps' ? labelOf(markdown.file, piece) : undefined;
  if (topic === 'rules' || topicOf(label ?? '') === 'rules') return 'rule';
  if (topic === 'commands') return 'command';
  const isRule =
    topic === 'occasion'
      ? prose.firm.some((one) => BANS.test(one)) && piece.kind !== 'steps' && isShort
      : prose.orders.length > 0 && (isShort || isLedByOrders(prose));
  if (isRule) return 'rule';
  return languageOfFile(markdown) || isData(markdown, piece) ? 'description' : 'unsure';
}

function isDuty({ kind }: Piece, { text, orders, firm }: Prose, topic: Topic, isShort: boolean): boolean {
  // In a table, a cross only says "no".
  if (STRESSED.test(text) && kind !== 'row') return true;
  if (SHOUTED.test(text) && Buffer.byteLength(text) <= LONGEST_RULE) return true;
  // The steps of a release commit and push too.
  const binding = topic === 'occasion' ? firm : orders;
  return binding.some((one) => EVERY_SESSION.test(one) && (isShort || one.length < LONGEST_MEMBER));
}

function isLedByOrders({ sentences, orders }: Prose): boolean {
  return orders[0] === sentences[0] || orders.join('').length >= sentences.join('').length * 0.4;
}

function bytesOf({ file }: Markdown, piece: Piece): number {
  return Buffer.byteLength(file.slice(piece));
}

/** A table of names, or a block of code with few words around it, describes in any language. */
function isData({ file }: Markdown, { kind, blocks, start, end }: Piece): boolean {
  if (kind === 'row') return /^[\s|*]*`/.test(file.text.slice(start, end));
  const code = blocks.filter((block) => block.kind === 'code' && !isShellBlock(block));
  return code.reduce((sum, block) => sum + block.end - block.start, 0) >= (end - start) * 0.8;
}

function namesPage(markdown: Markdown, piece: Piece): boolean {
  return referencesIn(markdown, [piece]).some(({ path }) => /\.mdc?$/i.test(path));
}
