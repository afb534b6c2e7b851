// A pattern that misses its files through a slip would let `fix` edit what its author meant to protect.

import { existsSync } from 'node:fs';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { compileIgnores, fileMatcher } from './ignores.ts';
import { type IgnoreEntry, POLICY_FILE } from './policy.ts';

interface Miss {
  /** The keys that lead to the pattern. */
  path: (string | number)[];
  fault: string;
  hint: string;
}

const ON_ONE_MACHINE = /^(?:[A-Za-z]:|\/(?:home|Users)\/[^/]+)\//;

/** The first pattern that matches nothing, and would if it were spelt otherwise. One whose files are gone is no slip. */
export function missedPattern(snapshot: Snapshot, entries: IgnoreEntry[]): Miss | undefined {
  for (const [at, entry] of entries.entries()) {
    if (typeof entry !== 'string' && entry.fingerprint !== undefined) continue;
    const [written, check] = typeof entry === 'string' ? [entry] : [entry.file, entry.check];
    if (written === undefined || written.startsWith('!')) continue;
    const isStillChecked = (file: string): boolean => !compileIgnores(entries).ignoresFile(file, check);
    const slip = slipIn(snapshot, written, isStillChecked);
    if (!slip) continue;
    const path = typeof entry === 'string' ? ['ignore', at] : ['ignore', at, 'file'];
    return { path, fault: `"${written}" matches no file: ${slip.cause}.`, hint: slip.hint };
  }
  return undefined;
}

function slipIn(
  snapshot: Snapshot,
  written: string,
  isStillChecked: (file: string) => boolean,
): { cause: string; hint: string } | undefined {
  const pattern = written.trim().replaceAll('\\', '/');
  if (snapshot.entry(pattern.replace(/^\.?\/|\/\**$/g, ''))) return undefined;
  if (isAbsolute(snapshot, pattern))
    return { cause: 'it is an absolute path', hint: "Write it from the project's root, as in docs/archive." };
  if (!/[{[]/.test(pattern) && pattern.includes(',') && pattern.split(',').some((part) => isPath(snapshot, part)))
    return { cause: 'a comma does not part patterns', hint: 'Give each pattern its own entry.' };

  const alike = filesOnlyInOtherCase(snapshot, written);
  // `build` is no slip for Bazel's `BUILD`.
  const meant = alike.find((file) => /\.\w+$/.test(file));
  return meant !== undefined && isStillChecked(meant)
    ? { cause: 'letter case counts', hint: `Spell it as in ${meant}, or remove it.` }
    : undefined;
}

function isPath(snapshot: Snapshot, written: string): boolean {
  return written.trim() !== '' && snapshot.paths.has(written.trim().replace(/^\.?\/|\/\**$/g, ''));
}

/** A leading slash also stands for the project's root, so the path has to lead through a home folder or a project. */
function isAbsolute(snapshot: Snapshot, pattern: string): boolean {
  const [, ...segments] = pattern.split('/');
  if (!/^(?:[A-Za-z]:)?\/[^/]/.test(pattern) || snapshot.entry(segments[0] ?? '')) return false;
  return (
    ON_ONE_MACHINE.test(pattern) ||
    segments.some((_, at) => at > 0 && existsSync(`/${segments.slice(0, at).join('/')}/${POLICY_FILE}`))
  );
}

/** None if the pattern matches a file as it is written. */
function filesOnlyInOtherCase({ paths }: Snapshot, written: string): string[] {
  const pattern = written.trim().toLowerCase();
  // A search for its longest plain piece spares most files the glob.
  const pieces = pattern.replace(/[{[].*[}\]]|^\.\//g, '*').split(/[*?/\\]/);
  const piece = pieces.reduce((longest, one) => (one.length > longest.length ? one : longest));
  const hasPiece = (file: string): boolean => file.toLowerCase().includes(piece);
  const [asWritten, inAnyCase] = [fileMatcher(written), fileMatcher(pattern)];
  if (paths.hasFileThat((file) => hasPiece(file) && asWritten(file))) return [];
  return paths.files.filter((file) => hasPiece(file) && inAnyCase(file.toLowerCase()));
}
