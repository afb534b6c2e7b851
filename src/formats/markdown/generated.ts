import { memo } from '../../core/memo.ts';
import type { Span, TextFile } from '../../core/text/text-file.ts';
import { frontMatterOf } from './front-matter.ts';

const NOTICE =
  /@generated\b|^\W*(?:(?:warning|note|important)\W+)?(?:(?:this (?:file|document)|code|file) (?:is |was |has been )?)?(?:(?:auto(?:matically)?[- ]?)generated\b|generated (?:automatically|by|from|with|file)\b)|^\W*do not (?:edit|modify)(?: this file| manually| directly| by hand|\s*(?:[.:!—–]|-|$))/im;
const MARKER = /<!--([^\n]{1,300}?)-->/g;
const OPENS = /(?<![a-z])(?:begin|start)(?![a-z])/i;
const CLOSES = /(?<![a-z])end(?![a-z])/i;
const HEAD_LINES = 8;

/** Whether a tool wrote the text at an offset, so that it would overwrite an edit there. */
export function isGenerated(file: TextFile, offset: number): boolean {
  return generatedSpans(file).some(({ start, end }) => offset >= start && offset < end);
}

/** As under a notice for the whole file. Text that is appended to it would be lost. */
export function isGeneratedToEnd(file: TextFile): boolean {
  return isGenerated(file, file.text.length - 1);
}

const generatedSpans = memo(({ text }: TextFile): Span[] => {
  const spans: Span[] = [];
  let start: number | undefined;
  for (const { 1: words = '', index } of text.matchAll(MARKER)) {
    if (words.includes('harness-gc-ignore')) continue;
    if (OPENS.test(words)) start = /manual|custom|user|prettier|lint/i.test(words) ? undefined : (start ?? index);
    else if (CLOSES.test(words) && start !== undefined) {
      spans.push({ start, end: index });
      start = undefined;
    }
  }
  const bodyStart = frontMatterOf(text)?.extent.end ?? 0;
  const headEnd = Math.min(bodyStart + 2000, spans[0]?.start ?? text.length);
  const head = text.slice(bodyStart, headEnd).split('\n', HEAD_LINES).join('\n');
  const comments = text.slice(0, bodyStart).match(/^#.*/gm) ?? [];
  const top = [...comments, head].join('\n');
  return /generated|do not/i.test(top) && NOTICE.test(top) ? [{ start: 0, end: text.length }] : spans;
});
