// Who a harness is in a shared store, whatever its folder is called, and what it has shared.

import { basename } from 'node:path';
import { unique } from '../../../core/collections.ts';
import { sha256 } from '../../../core/digest.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { textAt } from '../../../formats/data.ts';
import { inState } from '../format/layout.ts';
import { valuesIn } from '../format/memories.ts';
import type { Author } from '../format/shared-store.ts';

/** Ours. A line has either the id and the folder that it was given in, or the key of an item that the harness has had. */
export const OWN_LOG = 'knowledge-own.jsonl';
const OWN_VERSION = 1;

export interface OwnLog {
  id?: string;
  /** Absolute. Where the harness was when it last wrote the log. */
  folder?: string;
  /** What its folder has been called under this id. */
  names: string[];
  /** As `keyOf` gives them. A copy of the folder has the same past, and so keeps these. */
  items: Set<string>;
}

export interface Identity {
  /** Its folder's, as CrewHaus knows it. */
  name: string;
  id: string;
  folder: string;
  log: OwnLog;
}

export async function readOwnLog(snapshot: Snapshot, harness: string): Promise<OwnLog> {
  const log: OwnLog = { names: [], items: new Set() };
  for (const [value] of await valuesIn(snapshot, inState(harness, OWN_LOG))) {
    const [id, folder, item] = [textAt(value, 'id'), textAt(value, 'folder'), textAt(value, 'item')];
    if (id) Object.assign(log, { id, folder, names: [...(id === log.id ? log.names : []), basename(folder)] });
    if (item) log.items.add(item);
  }
  return log;
}

/** It depends on nothing random, so that a preview has the very lines that are written. */
export function newId(folder: string, at: string): string {
  return sha256(`${folder}\n${at}`).slice(0, 16);
}

/** CrewHaus, and earlier versions of this program, sign an item with a name alone. */
export function isAuthor({ id, name, log }: Identity, { harness, harnessId }: Author): boolean {
  if (harnessId !== undefined) return harnessId === id;
  const isCopy = log.id !== undefined && log.id !== id;
  return !isCopy && [name, ...log.names].includes(harness);
}

/** What the log lacks. A harness that has never shared anything needs no log. */
export function ownLines({ id, folder, log }: Identity, items: string[]): object[] {
  const fresh = unique(items).filter((item) => !log.items.has(item));
  const isNews = (log.id !== id || log.folder !== folder) && fresh.length + log.items.size > 0;
  return [...(isNews ? [{ id, folder }] : []), ...fresh.map((item) => ({ item }))].map((line) => ({
    version: OWN_VERSION,
    ...line,
  }));
}
