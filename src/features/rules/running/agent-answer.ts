import type { Files } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { joinPath } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { quoted, shortened } from '../../../core/text/quoting.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';

const LONGEST_QUOTE = 4000;
const LONGEST_MESSAGE = 400;
/** A shorter quote would be found on nearly any line, and so prove nothing. */
const SUBSTANCE = /[\p{L}\p{N}].*[\p{L}\p{N}]/su;

/** Keeps the findings whose quote stands where the agent says, and counts the others. */
export async function verifyAnswer(
  files: Files,
  answer: unknown,
): Promise<{ observations: Observation[]; dropped: number }> {
  const claims = listOf(valueAt(answer, 'findings'));
  const verified = (await Promise.all(claims.map((claim) => verify(files, claim)))).filter((one) => one !== undefined);
  const distinct = new Map(verified.map((one) => [[one.file, one.line, one.subject].join('\0'), one]));
  return { observations: [...distinct.values()], dropped: claims.length - verified.length };
}

async function verify(files: Files, claim: unknown): Promise<Observation | undefined> {
  const [path, line, replacement] = [
    joinPath('', textAt(claim, 'file')),
    valueAt(claim, 'line'),
    valueAt(claim, 'replacement'),
  ];
  const [quote, message] = [textAt(claim, 'quote').replace(/\r\n?/g, '\n'), textAt(claim, 'message').trim()];
  if (
    path === undefined ||
    !files.snapshot.paths.hasFile(path) ||
    typeof line !== 'number' ||
    !Number.isInteger(line) ||
    line < 1
  )
    return undefined;
  if (message === '' || quote.length > LONGEST_QUOTE || !SUBSTANCE.test(quote)) return undefined;
  const file = await new Reader(files).text(path);
  const span = file && spanOf(file, line, quote);
  if (!file || !span) return undefined;

  // A mask must never be written over the value that it stands for.
  const text =
    typeof replacement === 'string' && !replacement.includes('[REDACTED:')
      ? replacement.replace(/\r\n?/g, '\n')
      : undefined;
  const suggestion = text === file.slice(span) ? undefined : text;
  return {
    severity: 'warning',
    ...placeOf(file, span),
    message: shortened(message, LONGEST_MESSAGE),
    evidence: [{ text: `an agent says so of ${quoted(file.slice(span))}` }],
    suggestion,
    fix: suggestion === undefined ? undefined : textFix(file, [{ span, text: suggestion }], false, []),
  };
}

/** It must start on that line. Only white space may differ, since an agent rewraps what it quotes. */
function spanOf(file: TextFile, line: number, quote: string): Span | undefined {
  const { start, end } = file.lineSpan(line);
  const around = file.text.slice(start, end + LONGEST_QUOTE * 2);
  const exact = around.indexOf(quote);
  if (exact !== -1 && start + exact < end) return { start: start + exact, end: start + exact + quote.length };
  const match = new RegExp(quote.trim().split(/\s+/).map(literal).join('\\s+')).exec(around);
  return match && start + match.index < end
    ? { start: start + match.index, end: start + match.index + match[0].length }
    : undefined;
}
