// The user's own lines beside a finding: where it stands, and what its fix would do.

import { UserError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { lazy, memoByName } from '../../core/memo.ts';
import { lineOrWithheld, mayShowLine } from '../../core/secrets/unknown.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import { readText } from '../../core/text/text-file.ts';
import { diffLines } from '../diff.ts';
import { linesPointedAt } from '../excerpt.ts';
import { aroundChanges, partsAround, startOfLine } from '../long-lines.ts';
import { plain } from '../paint.ts';
import { quotableLines } from '../printable.ts';
import type { Health } from './health.ts';
import { type Content, html, type Markup } from './markup.ts';

const LINES_AROUND = 1;
const HEAD = /^(?:--- |\+\+\+ |@@ )/;
const MOST_DIFF_LINES = 40;
/** Each diff compares a whole file, so thousands of fixes in one large file would take minutes. */
const MOST_DIFFED_BYTES = 64 * 1024 * 1024;

export class Excerpts {
  private diffedBytes = 0;
  private readonly withheld = lazy(() => linesPointedAt(this.health.snapshot, this.health.report.findings));
  /** A line stands in the diffs of several fixes. */
  private readonly diffRow = memoByName((line): Markup => {
    const tone = HEAD.test(line) ? 'head' : { '+': 'added', '-': 'removed' }[line[0] ?? ''];
    return html`<span class="${tone}">${untabbed(line)}</span>`;
  });
  private readonly shownLine = memoByName(lineOrWithheld);
  private readonly fileAt = memoByName(async (path) => {
    const { snapshot, maxFileBytes } = this.health;
    const file =
      snapshot.entry(path)?.kind === 'file' ? await orNothing(readText(snapshot, path, maxFileBytes)) : undefined;
    return { size: file?.bytes.length ?? 0, lines: file ? quotableLines(path, file.text) : [] };
  });

  constructor(private readonly health: Pick<Health, 'snapshot' | 'maxFileBytes' | 'report'>) {}

  async contextOf({ file, line, column, subject }: Finding): Promise<Content> {
    const [{ lines }, withheld] = [await this.fileAt(file), await this.withheld()];
    const own = lines[line - 1];
    if (own === undefined || withheld.has(own)) return undefined;
    // A finding about a whole file stands at its start, which shows nothing.
    if (line === 1 && column === 1 && (subject === '' || !own.includes(subject))) return undefined;
    const first = Math.max(line - LINES_AROUND, 1);
    const rows = lines.slice(first - 1, line + LINES_AROUND).map((text, at) => {
      if (first + at === line)
        return html`<span class="hit" data-line="${line}">${marked(text, subject, column)}</span>`;
      return (
        text.trim() !== '' && !withheld.has(text) && html`<span data-line="${first + at}">${unmarked(text)}</span>`
      );
    });
    return html`<pre class="lines">${rows}</pre>`;
  }

  /** Undefined when there is no fix, or no time for its diff. */
  async diffOf({ file, fix }: Finding): Promise<Markup | undefined> {
    if (!fix) return undefined;
    const [{ size }, withheld] = [await this.fileAt(file), await this.withheld()];
    this.diffedBytes += size;
    if (this.diffedBytes > MOST_DIFFED_BYTES) return undefined;
    const { snapshot } = this.health;
    const lines = await orNothing(
      overlay(snapshot, fix.operations).then((after) => diffLines(fix, snapshot, after, plain, withheld)),
    );
    if (!lines) return undefined;
    const rest = lines.length - MOST_DIFF_LINES;
    const safe = lines.slice(0, MOST_DIFF_LINES).map((line) => line.charAt(0) + this.shownLine(line.slice(1)));
    const rows = aroundChanges(safe).map(this.diffRow);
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

function marked(line: string, subject: string, column: number): Content {
  const start = line.startsWith(subject, column - 1) ? column - 1 : line.indexOf(subject);
  // The line is judged whole, since a piece of a secret would pass for harmless.
  if (subject === '' || start === -1 || !mayShowLine(line)) return unmarked(line);
  const [before, words, after] = partsAround(line, { start, end: start + subject.length }).map(untabbed);
  return html`${before}<mark>${words}</mark>${after}`;
}

function unmarked(line: string): string {
  return untabbed(startOfLine(lineOrWithheld(line)));
}

function untabbed(text: string): string {
  return text.replaceAll('\t', '    ');
}
