import { unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { foldersUpFrom, joinPath, parentOf } from '../../core/paths.ts';
import type { Document } from '../document.ts';

/** One way to read a reference: from `base` it names `path`. */
export interface Reading {
  base: string;
  path: string;
}

/** The folders from which a document's paths may start, the likeliest first. */
export const basesOf = memo(({ kind, names, homes }: Document): string[] => {
  const own = names.map(parentOf);
  const first = kind === 'skill' || kind === 'reading' || kind === 'other' ? [...own.slice(0, 1), ...homes] : homes;
  return unique([...first, '', ...own.flatMap(foldersUpFrom)]);
});

export function readingsFrom(bases: readonly string[], written: string): Reading[] {
  const readings: Reading[] = [];
  for (const base of bases) {
    const path = joinPath(base, written);
    if (path !== undefined) readings.push({ base, path });
  }
  return readings;
}

export function tailOf(written: string): string {
  return joinPath('', written.replace(/^(?:\.{0,2}\/)+/, '')) ?? '';
}
