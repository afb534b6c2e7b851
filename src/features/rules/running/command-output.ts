// Turns what a rule's command printed and changed into observations.

import { stripVTControlCharacters } from 'node:util';
import { diffLines } from 'diff';
import type { Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { nameOf } from '../../../core/paths.ts';
import { type ByteEdit, type Operation, PROJECT } from '../../../core/plan/plan.ts';
import { redactLines } from '../../../core/secrets/redact.ts';
import { cutTo } from '../../../core/text/phrases.ts';
import { bytesAsRead } from '../../../core/text/text-file.ts';
import type { FileChange, ProgramOutput } from '../../../core/tools.ts';

const MOST_LINES = 8;
const LONGEST_LINE = 200;
const MOST_PLACES = 200;
const MOST_COMPARED_LINES = 2000;
/** As compilers and linters print a place. */
const PLACE = /^(?:\.\/)?([^\s:][^:]*):([1-9]\d{0,8})(?::([1-9]\d{0,8}))?:?\s*(\S.*)$/;

function linesOf({ stdout, stderr }: ProgramOutput): string[] {
  // Cutting first could leave the half of a secret that no pattern knows.
  return redactLines(stripVTControlCharacters(`${stdout}\n${stderr}`))
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => cutTo(line, LONGEST_LINE));
}

export function lastLinesOf(output: ProgramOutput, isWanted = (_line: string): boolean => true): string[] {
  const lines = linesOf(output).filter(isWanted);
  return lines.length > MOST_LINES
    ? [`(${lines.length - MOST_LINES} earlier lines)`, ...lines.slice(-MOST_LINES)]
    : lines;
}

/** One for each line that names a place in the project. */
export function placesIn({ snapshot }: Files, output: ProgramOutput, evidence: string): Observation[] {
  const found = unique(linesOf(output)).flatMap((text): Observation[] => {
    const [, file = '', line, column = '1', message = ''] = PLACE.exec(text) ?? [];
    if (!snapshot.paths.hasFile(file)) return [];
    return [
      {
        severity: 'error',
        file,
        line: Number(line),
        column: Number(column),
        subject: nameOf(file),
        message,
        evidence: [{ text: evidence }],
      },
    ];
  });
  const rest = found.length - MOST_PLACES;
  if (rest > 0)
    found[MOST_PLACES - 1]?.evidence.push({ text: `it named ${rest} more places; run it yourself to see them` });
  return found.slice(0, MOST_PLACES);
}

/** What makes the project like the copy. Only the lines that differ are edited, so other fixes can share a file. */
export async function operationsFor({ snapshot }: Files, changes: FileChange[]): Promise<Operation[]> {
  const operations = changes.map(async ({ path, before, after }): Promise<Operation[]> => {
    const place = { root: PROJECT, path };
    if (before?.kind === 'file' && after?.kind === 'file') {
      const edits = before.hash === after.hash ? [] : editsBetween(await bytesAsRead(snapshot, path), after.bytes);
      // The copy was writable whatever the original is, so only the bits that the command flipped carry over.
      const mode = (snapshot.modeOf(path) ?? before.mode) ^ before.mode ^ after.mode;
      return [
        ...(edits.length > 0 ? [{ op: 'edit' as const, ...place, edits }] : []),
        ...(before.mode === after.mode ? [] : [{ op: 'chmod' as const, ...place, mode }]),
      ];
    }
    const removal: Operation[] = before ? [{ op: 'remove', ...place }] : [];
    if (!after) return removal;
    const content =
      after.kind === 'link'
        ? { link: Buffer.from(after.bytes).toString() }
        : { content: after.bytes, mode: after.mode };
    return [...removal, { op: 'create', ...place, ...content }];
  });
  return (await Promise.all(operations)).flat().sort((a, b) => Number(b.op === 'remove') - Number(a.op === 'remove'));
}

function editsBetween(before: Uint8Array, after: Uint8Array): ByteEdit[] {
  // In Latin-1 a character is a byte, whatever the file's own encoding is.
  const [old = '', current = ''] = [before, after].map((bytes) => Buffer.from(bytes).toString('latin1'));
  const parts = diffLines(old, current, { maxEditLength: MOST_COMPARED_LINES });
  if (!parts) return [{ offset: 0, expected: before, replacement: after }];
  const edits: ByteEdit[] = [];
  let [from, to, oldAt, newAt] = [0, 0, 0, 0];
  for (const { value, added, removed } of [...parts, { value: '', added: false, removed: false }]) {
    const isKept = !added && !removed;
    if (isKept && (oldAt > from || newAt > to))
      edits.push({ offset: from, expected: before.subarray(from, oldAt), replacement: after.subarray(to, newAt) });
    if (!added) oldAt += value.length;
    if (!removed) newAt += value.length;
    if (isKept) [from, to] = [oldAt, newAt];
  }
  return edits;
}
