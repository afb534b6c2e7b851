import { compareText } from '../collections.ts';
import type { Snapshot } from './snapshot.ts';

/** A path and all below it, each folder before what it holds. Ignored files count, and no link is followed. */
export function walk(snapshot: Snapshot, top: string): string[] {
  const kind = snapshot.entry(top)?.kind;
  if (kind !== 'folder') return kind ? [top] : [];
  return [
    top,
    ...snapshot
      .list(top)
      .sort(compareText)
      .flatMap((path) => walk(snapshot, path)),
  ];
}
