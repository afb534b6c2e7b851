// What a push and a pull have in common.

import { type Operation, type Place, PROJECT } from '../../../core/plan/plan.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { jsonLines } from '../format/layout.ts';
import type { SharedStore } from '../format/shared-store.ts';
import type { Redactor } from './redactor.ts';

/** Names a memory by its id and a fragment by its file. Only one that is pushed is quoted. */
export interface Item {
  kind: 'memory' | 'grader' | 'prompt';
  name: string;
  contentHash?: string;
  /** Exactly what leaves. */
  text?: string;
  tags?: string[];
  /** The families of personal data that were masked. */
  masked?: string[];
  reason?: string;
}

export interface Exchange {
  store: SharedStore;
  redactor: Redactor;
  /** In ISO form. */
  at: string;
  /** Whether `at` lies ahead of the real clock. */
  isAhead: boolean;
  placeOf(path: string): Place;
}

/** A memory's is its hash. A grader and a prompt may have the same. */
export function keyOf(kind: Item['kind'], contentHash: string): string {
  return kind === 'memory' ? contentHash : `${kind}:${contentHash}`;
}

/** To a log of a harness. A new one is for its owner alone, as CrewHaus's are. */
export function appending(snapshot: Snapshot, path: string, lines: object[]): Operation[] {
  if (lines.length === 0) return [];
  const append: Operation = { op: 'append', root: PROJECT, path, content: jsonLines(lines) };
  return snapshot.entry(path) ? [append] : [append, { op: 'chmod', root: PROJECT, path, mode: 0o600 }];
}
