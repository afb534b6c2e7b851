import { dirname, join } from 'node:path';
import { contentOf } from '../content.ts';
import type { Append, Effect, JournalChange, Shape, State } from '../journal/change.ts';
import type { Originals } from '../journal/originals.ts';
import { parentOf } from '../paths.ts';
import { noteAccessLists, OWNER_ONLY } from './access-lists.ts';
import { newAttributes } from './attributes.ts';
import { edited } from './content.ts';
import { digest, fileContent, nearestExistingFolder, shapeOf, statsOf, yieldToEventLoop } from './disk.ts';
import { withdrawal } from './logs.ts';
import { isDirect, standingOf } from './standing.ts';
import { type Step, shown } from './step.ts';
import type { WriteScope } from './write-scope.ts';

type Draft = Omit<Step, 'id'>;
type ChangeReversal = Draft | 'done' | 'conflict' | 'damaged';

/** A rollback restores modification times too. An undo does not, so that programs which watch a file see the change. */
type Purpose = 'rollback' | 'undo';

export interface Reversal {
  steps: Step[];
  /** Paths that someone else has changed since. No step touches them. */
  conflicts: string[];
  /** Paths whose saved original is missing or has changed. */
  damaged: string[];
}

/** The steps that take back as much of an effect as the disk still shows. Only reads. */
export async function reverse(
  writeScope: WriteScope,
  { changes, appends }: Effect,
  originals: Originals,
  purpose: Purpose,
): Promise<Reversal> {
  const drafts: Draft[] = [];
  const unfit = { conflict: [] as string[], damaged: [] as string[] };
  for (const item of [...changes, ...appends]) {
    await yieldToEventLoop();
    const file = writeScope.fileOf(item);
    const verdict = await ('id' in item
      ? reverseChange(file, item, originals, purpose)
      : reverseAppend(file, item, purpose));
    if (typeof verdict === 'object') drafts.push(verdict);
    else if (verdict !== 'done') unfit[verdict].push(shown(item));
  }
  const steps = withMissingFolders(keepingIgnoreRules(drafts, changes)).map((draft, id) => ({ ...draft, id }));
  await noteAccessLists(steps);
  return { steps, conflicts: unfit.conflict.sort(), damaged: unfit.damaged.sort() };
}

async function reverseChange(
  file: string,
  change: JournalChange,
  originals: Originals,
  purpose: Purpose,
): Promise<ChangeReversal> {
  const { root, path, before, after, isLog, hadTwin, isRespelt } = change;
  const standing = await standingOf(file, change);
  if (standing === 'other') return 'conflict';
  const now = shapeAt(file);
  if (standing === 'before') {
    // An interrupted rollback may have made this folder and not finished it.
    const mayBeBare = purpose === 'rollback' && now?.kind === 'folder' && !after;
    return mayBeBare ? { root, path, file, before: now, after: before } : 'done';
  }
  const current = after &&
    now && { ...after, accessList: undefined, mode: now.mode, uid: now.uid, gid: now.gid, mtime: now.mtime };
  const draft = { root, path, file, hadTwin, isRespelt, before: current };
  const hasTail = current?.kind === 'file' && now?.kind === 'file' && now.size > current.size;
  if (!before) {
    if (!hasTail) return { ...draft, onlyIfEmpty: true };
    return { ...draft, isLog, after: { ...current, ...(await digest(contentOf())), mtime: undefined } };
  }
  if (!(await originals.isIntact(change))) return 'damaged';
  const restored = restoredState(before, current, after, purpose);
  if (restored.kind !== 'file') return { ...draft, after: restored };
  const saved = originals.fileOf(change);
  // A removed file comes back with whatever a program that held it open wrote afterwards.
  const content = fileContent(saved, after ? restored.size : Number(statsOf(saved)?.size));
  // Lines added since the run were written while the file had the narrower mode, and may be private.
  const mode = hasTail ? restored.mode & (current.mode | OWNER_ONLY) : restored.mode;
  return { ...draft, isLog, content, after: { ...restored, mode, ...(await digest(content)) } };
}

/** Attributes that the run did not change stay as the user has them now. */
function restoredState(before: State, current: State | undefined, after: State | undefined, purpose: Purpose): State {
  if (!current || before.kind !== after?.kind) return before;
  const wasEdited = before.kind === 'file' && after.mtime === undefined;
  const isSameOwner = before.uid === after.uid && before.gid === after.gid;
  return {
    ...before,
    ...(isSameOwner && { uid: current.uid, gid: current.gid }),
    mode: before.mode === after.mode ? current.mode : before.mode,
    mtime: wasEdited && purpose === 'undo' ? undefined : before.mtime,
  };
}

async function reverseAppend(file: string, append: Append, purpose: Purpose): Promise<ChangeReversal> {
  const now = isDirect(file) ? shapeAt(file) : undefined;
  if (now?.kind !== 'file') return 'conflict';
  const edit = await withdrawal(file, now.size, append);
  if (!edit) return purpose === 'rollback' || now.size === append.offset ? 'done' : 'conflict';
  const whole = fileContent(file, now.size);
  const content = edited(shown(append), whole, [edit]);
  const [before, after] = [await digest(whole), await digest(content)];
  const mtime = purpose === 'rollback' && after.size === append.offset ? append.mtime : undefined;
  const { root, path } = append;
  return { root, path, file, content, isLog: true, before: { ...now, ...before }, after: { ...now, ...after, mtime } };
}

/** A log that the run made stays if lines were added to it since, and then so does the rule that hides it from git. */
function keepingIgnoreRules(drafts: Draft[], changes: JournalChange[]): Draft[] {
  const made = new Set(changes.filter(({ before }) => !before).map(shown));
  const staying = drafts.filter((draft) => draft.after && made.has(shown(draft)));
  const rules = new Set(staying.map(({ file }) => join(dirname(file), '.gitignore')));
  return drafts.filter(({ file }) => !rules.has(file));
}

/** Git, for one, removes a folder together with its last file. */
function withMissingFolders(drafts: Draft[]): Draft[] {
  const byFile = new Map(drafts.map((draft) => [draft.file, draft]));
  for (const { root, path, file, after } of byFile.values()) {
    const folder = dirname(file);
    const holder = after && !byFile.has(folder) && !statsOf(folder) && shapeAt(nearestExistingFolder(file));
    if (!holder) continue;
    const state = { kind: 'folder', ...newAttributes('folder', holder) } as const;
    byFile.set(folder, { root, path: parentOf(path), file: folder, after: state });
  }
  return [...byFile.values()];
}

function shapeAt(file: string): Shape | undefined {
  const stats = statsOf(file);
  return stats && shapeOf(file, stats);
}
