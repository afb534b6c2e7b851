import { keepNothing } from '../../core/by-content/by-content.ts';
import type { Change, History, Past } from '../../core/history.ts';
import { PathIndex } from '../../core/snapshot/path-index.ts';

export function noHistory(reason: string): History {
  const uncommitted: Change = {
    commit: undefined,
    age: 0,
    added: () => [],
    removed: () => [],
    touched: () => [],
    filesBefore: async () => [],
    renames: async () => new Map(),
    readBefore: async () => undefined,
    readAfter: async () => undefined,
    versionBefore: () => undefined,
    versionAfter: () => undefined,
    recall: keepNothing,
    listBefore: async () => [],
    listAfter: async () => [],
  };
  const past: Past = {
    gone: new PathIndex([]),
    removalsOf: async () => new Map(),
    changesTo: () => [],
    arrivalOf: () => uncommitted,
    lastChanges: () => new Map(),
    changeAt: () => uncommitted,
    commits: () => [],
    uncommitted,
    edited: async () => [],
  };
  return {
    absence: reason,
    gap: async () => reason,
    past: async () => past,
    mainline: async () => [],
    snapshotAt: () => Promise.reject(new Error(reason)),
    otherRefs: async () => new Set(),
    wasExecutable: async () => false,
  };
}
