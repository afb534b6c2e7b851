import { groupBy } from '../../core/collections.ts';
import { redact, redactLines } from '../../core/secrets/redact.ts';
import { amount, cutTo, listed } from '../../core/text/phrases.ts';
import { tokensIn } from '../../core/text/tokens.ts';
import type { Paint } from '../../report/paint.ts';
import { printable } from '../../report/printable.ts';
import { changePhrase, figure } from '../../report/start-cost.ts';
import { tableLines } from '../../report/table.ts';
import type { TrimJson } from '../../report/trim-json.ts';
import { GROWTH_DAYS } from './judge/growth.ts';
import type { Move } from './move/layout.ts';
import type { Row, Trimmed } from './trim.ts';

export function trimJson({ hosts, rows }: Trimmed): TrimJson {
  const sections = rows.map(({ section, growth, reason, move }) => {
    const { id, markdown, start, end, title, tokens } = section;
    const { file } = markdown;
    return {
      ...{ id, file: file.path, line: file.position(start).line, lastLine: file.position(end).line },
      ...{ heading: title, tokens, growth, verdict: move ? ('move' as const) : ('keep' as const), reason },
      ...{ to: move?.destination.path, pointer: move?.added.get(-1) },
    };
  });
  return { hosts, sections };
}

/** A table for each file. A file in which one reason keeps everything, or that repeats another, gets one line. */
export function sectionTables({ rows, loaded }: Trimmed, paint: Paint): string[][] {
  const files = [...groupBy(rows, ({ section }) => section.markdown.file)];
  return files.map(([file, own]) => {
    const [size, taken] = [tokensIn(file.text), loaded.get(file.path) ?? Infinity];
    // Claude Code leaves out comments and front matter, and Codex what is over its limit.
    const total = amount(size, 'token') + (taken < size ? `, of which ${figure(taken)} load` : '');
    const head = `${paint('bold', printable(file.path))}  ${total}`;
    const [twin] = files.find(([other]) => other.text === file.text) ?? [];
    if (twin && twin !== file) return [`${head}: the same as ${printable(twin.path)}, and it stays so`];
    if (own.every(({ move, reason }) => !move && reason === own[0]?.reason))
      return [`${head}: kept; ${printable(own[0]?.reason ?? '')}`];
    const [titles = '', ...lines] = tableLines([
      ['id', 'line', 'tokens', `${GROWTH_DAYS} days`, 'section', 'verdict'],
      ...own.map(cellsOf),
    ]);
    return [
      head,
      `  ${paint('dim', titles)}`,
      ...lines.map((line, at) => `  ${own[at]?.move ? paint('green', line) : line}`),
    ];
  });
}

function cellsOf({ section, growth, reason, move }: Row): string[] {
  const { id, markdown, start, tokens, title, depth } = section;
  const grown =
    growth === undefined
      ? '?'
      : Math.abs(growth) < 5
        ? ''
        : growth === tokens
          ? 'new'
          : `${growth > 0 ? '+' : ''}${figure(growth)}`;
  return [
    id,
    String(markdown.file.position(start).line).padStart(4),
    figure(tokens).padStart(6),
    grown.padStart(7),
    cutTo(' '.repeat(depth) + redact(title || '(no heading)'), 34),
    move ? `move to ${move.destination.path}: ${reason}` : `keep: ${reason}`,
  ];
}

/** A sentence that a model wrote goes into every session, so it is shown before it is applied. */
export function pointerLines({ moves }: Trimmed): string[] {
  return moves
    .filter(({ decision }) => decision.pointer !== undefined)
    .flatMap(({ decision, added }) => {
      const pointer = added.get(-1);
      return pointer === undefined ? [] : printable(`pointer of ${decision.candidate.section.id}: ${pointer}`);
    });
}

export function hostLines({ hosts }: Trimmed, paint: Paint, isDone: boolean): string[] {
  const [then, now] = isDone ? ['loaded', 'now loads'] : ['loads', 'would load'];
  return hosts
    .filter(({ tokensBefore }) => tokensBefore > 0)
    .map(({ name, tokensBefore: before, tokensAfter: after }) => {
      const cost = `about ${amount(before, 'token')} at every start`;
      return after === before
        ? `${name} loads ${cost}.`
        : `${name} ${then} ${cost}, and ${now} ${paint('bold', figure(after))} (${changePhrase(before, after)}).`;
    });
}

/** The section as it would be: each line that leaves has a minus, and each that is new a plus. */
export function moveLines({ decision, destination, staying, added }: Move, paint: Paint): string[] {
  const { markdown, heading, pieces, start } = decision.candidate.section;
  const { file } = markdown;
  const all = redactLines(file.text);
  const lines = [heading, ...pieces].flatMap((piece, at) => {
    if (!piece) return [];
    const own = all.slice(file.position(piece.start).line - 1, file.position(piece.end).line).map(printable);
    const note = added.get(at - 1);
    const shown =
      at === 0 || staying.has(at - 1) ? own.map((line) => `  ${line}`) : own.map((line) => paint('red', `- ${line}`));
    return note === undefined ? shown : [...shown, paint('green', `+ ${printable(note)}`)];
  });
  return [paint('bold', printable(`${file.where(start)} to ${destination.path}`)), ...lines];
}

/** Such as "5 sections of CLAUDE.md". */
export function extentOf({ moves, rows }: Trimmed): string {
  const files = groupBy(
    rows.filter(({ move }) => move),
    ({ section }) => section.markdown.file.path,
  );
  return `${amount(moves.length, 'section')} of ${listed([...files.keys()], 3)}`;
}
