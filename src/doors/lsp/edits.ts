// Changes of text as edits that the editor makes in its own buffers.

import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { groupBy, unique } from '../../core/collections.ts';
import type { TextEdit as Replacement } from '../../core/finding.ts';
import { changesText, type Operation } from '../../core/plan/plan.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import { readText } from '../../core/text/text-file.ts';
import { placeOf } from '../../documents/edit.ts';
import { sharedEnds } from '../../engine/live/editor-text.ts';
import { rangeIn } from './ranges.ts';

export interface Buffers {
  /** The open document that has the text which was checked. */
  of(path: string): TextDocument | undefined;
  /** The editor refuses an edit that was made for an earlier version. */
  checksVersions: boolean;
}

/** Neovim, for one, takes a stray carriage return for no line end, so an edit below it would land in another line. */
function hasDoubtfulLines(text: string): boolean {
  return text.includes('\n') && /\r(?!\n)/.test(text);
}

/** Undefined unless every file is open, and its lines are beyond doubt. */
export function workspaceEditOf(replacements: Replacement[], buffers: Buffers): WorkspaceEdit | undefined {
  const documentChanges = [];
  for (const [path, own] of groupBy(replacements, ({ file }) => file)) {
    const document = buffers.of(path);
    if (!document || hasDoubtfulLines(document.getText())) return undefined;
    const lineEnd = /\r\n?|\n/.exec(document.getText())?.[0] ?? '\n';
    const edits = own.map(
      (one): TextEdit => ({ range: rangeIn(document, one), newText: one.text.replaceAll('\n', lineEnd) }),
    );
    documentChanges.push({ textDocument: { uri: document.uri, version: document.version }, edits });
  }
  if (buffers.checksVersions) return { documentChanges };
  return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}

/** One for each file, from its first to its last changed line. Undefined if the operations do more than change text. */
export async function replacementsOf(snapshot: Snapshot, operations: Operation[]): Promise<Replacement[] | undefined> {
  if (!operations.every(changesText)) return undefined;
  const changed = await overlay(snapshot, operations);
  return Promise.all(
    unique(operations.map(({ path }) => path)).map(async (path) => {
      const before = await readText(snapshot, path, Number.POSITIVE_INFINITY);
      const after = await readText(changed, path, Number.POSITIVE_INFINITY);
      const [old, current] = [before.text.split(/(?<=\n)/), after.text.split(/(?<=\n)/)];
      const [head, tail] = sharedEnds(old, current);
      const [start, end] = [old.slice(0, head).join('').length, old.slice(0, old.length - tail).join('').length];
      return { ...placeOf(before, { start, end }), text: current.slice(head, current.length - tail).join('') };
    }),
  );
}
