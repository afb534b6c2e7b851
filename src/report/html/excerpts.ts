// The user's own lines beside a finding: where it stands, and what its fix would do.

import { UserError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { memoByName } from '../../core/memo.ts';
import { hasUnknownSecret, textOrWithheld } from '../../core/secrets/unknown.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import { readText } from '../../core/text/text-file.ts';
import { diffLines } from '../diff.ts';
import { plain } from '../paint.ts';
import { quotableLines } from '../printable.ts';
import type { Health } from './health.ts';
import { type Content, html, type Markup } from './markup.ts';

const LINES_AROUND = 1;
const LONGEST_LINE = 240;
const HEAD = /^(?:--- |\+\+\+ |@@ )/;
const MOST_DIFF_LINES = 40;
/** Each diff compares a whole file, so thousands of fixes in one large file would take minutes. */
const MOST_DIFFED_BYTES = 64 * 1024 * 1024;

export class Excerpts {
  private diffedBytes = 0;
  private readonly fileAt = memoByName(async (path) => {
    const { snapshot, maxFileBytes } = this.health;
    const file =
      snapshot.entry(path)?.kind === 'file' ? await orNothing(readText(snapshot, path, maxFileBytes)) : undefined;
    return { size: file?.bytes.length ?? 0, lines: file ? quotableLines(path, file.text) : [] };
  });

  constructor(private readonly health: Pick<Health, 'snapshot' | 'maxFileBytes'>) {}

  async contextOf({ file, line, column, subject }: Finding): Promise<Content> {
    const { lines } = await this.fileAt(file);
    const own = lines[line - 1];
    // A finding about a whole file stands at its start, which shows nothing.
    if (own === undefined || (line === 1 && column === 1 && (subject === '' || !own.includes(subject))))
      return undefined;
    const first = Math.max(line - LINES_AROUND, 1);
    const rows = lines.slice(first - 1, line + LINES_AROUND).map((text, at) => {
      if (first + at === line)
        return html`<span class="hit" data-line="${line}">${marked(text, subject, column)}</span>`;
      return text.trim() !== '' && html`<span data-line="${first + at}">${clipped(textOrWithheld(text))}</span>`;
    });
    return html`<pre class="lines">${rows}</pre>`;
  }

  /** Undefined when there is no fix, or no time for its diff. */
  async diffOf({ file, fix }: Finding): Promise<Markup | undefined> {
    if (!fix) return undefined;
    this.diffedBytes += (await this.fileAt(file)).size;
    if (this.diffedBytes > MOST_DIFFED_BYTES) return undefined;
    const { snapshot } = this.health;
    const lines = await orNothing(
      overlay(snapshot, fix.operations).then((after) => diffLines(fix, snapshot, after, plain)),
    );
    if (!lines) return undefined;
    const rest = lines.length - MOST_DIFF_LINES;
    const shown = aroundChanges(lines.slice(0, MOST_DIFF_LINES));
    const rows = lines.slice(0, MOST_DIFF_LINES).map((line, at) => {
      const tone = HEAD.test(line) ? 'head' : { '+': 'added', '-': 'removed' }[line[0] ?? ''];
      return html`<span class="${tone}">${line[0]}${shown[at]}</span>`;
    });
    return html`<pre class="diff">${rows}${rest > 0 && html`<span class="head">and ${rest} more lines</span>`}</pre>`;
  }
}

/** The page can do without an excerpt, as of a file that has changed since. */
function orNothing<Value>(promise: Promise<Value>): Promise<Value | undefined> {
  return promise.catch((error) => {
    if (error instanceof UserError) return undefined;
    throw error;
  });
}

/** Without their signs. A long line is cut to the place where it differs from the line that it replaces, or that replaces it. */
function aroundChanges(lines: string[]): string[] {
  const texts = lines.map((line) => textOrWithheld(line.slice(1)));
  const signed = (sign: string): number[] =>
    lines.flatMap((line, at) => (line[0] === sign && !HEAD.test(line) ? at : []));
  const [removed, added] = [signed('-'), signed('+')];
  return texts.map((text, at) => {
    const other = texts[added[removed.indexOf(at)] ?? removed[added.indexOf(at)] ?? -1] ?? '';
    let same = 0;
    while (same < other.length && text[same] === other[same]) same++;
    if (text.length <= 2 * LONGEST_LINE) return untabbed(text);
    return untabbed(leadingUpTo(text, same)) + clipped(text.slice(same));
  });
}

function leadingUpTo(line: string, at: number): string {
  return at > LONGEST_LINE / 2
    ? `…${line.slice(at - LONGEST_LINE / 2, at).replace(/^[\udc00-\udfff]/, '')}`
    : line.slice(0, at);
}

function marked(line: string, subject: string, column: number): Content {
  const at = line.startsWith(subject, column - 1) ? column - 1 : line.indexOf(subject);
  // The line is judged whole, since a piece of a secret would pass for harmless.
  if (subject === '' || at === -1 || hasUnknownSecret(line)) return clipped(textOrWithheld(line));
  return html`${untabbed(leadingUpTo(line, at))}<mark>${clipped(subject)}</mark>${clipped(line.slice(at + subject.length), LONGEST_LINE / 2)}`;
}

function clipped(text: string, most = LONGEST_LINE): string {
  return untabbed(text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text);
}

function untabbed(text: string): string {
  return text.replaceAll('\t', '    ');
}
