import { groupBy } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import type { Decision } from '../format/records.ts';
import type { Draft } from './draft.ts';

const IN_INDEX = ['status', 'affected_files', 'affected_symbols'];

/** A decision as Twining sees it: on the files backend, its row of the index together with its file. */
export interface Visible {
  value: Decision;
  path: string;
  /** Its file is there, and has the status that the index has. */
  isSound: boolean;
  /** The status in its file, which Twining writes first. It is the newer one where the two differ. */
  ownStatus: string;
  /** Throws if its file is missing or damaged. */
  change(changes: Partial<Decision>): void;
}

/** In the order of the store. A file that the index lacks is invisible. */
export async function decisionsOf(draft: Draft): Promise<Visible[]> {
  const [files, index] = await Promise.all([draft.decisions(), draft.index()]);
  if (draft.store.backend === 'sqlite') {
    return files.rows.map((row) => ({
      value: row.value,
      path: row.path,
      isSound: true,
      ownStatus: row.value.status,
      change: (changes) => void files.update(row, changes),
    }));
  }
  const fileOf = new Map(files.rows.map((row) => [row.value.id, row]));
  return [...groupBy(index.rows, ({ value }) => value.id)].flatMap(([id, rows]): Visible[] => {
    const [first, file] = [rows[0], fileOf.get(id)];
    if (!first) return [];
    const change = (changes: Partial<Decision>): void => {
      if (!file)
        throw new UserError(`${first.path} lists the decision ${id}, whose file is missing or damaged.`, {
          code: 'unreadable-store',
          hint: 'Restore it from git.',
        });
      files.update(file, changes);
      const listed = Object.entries(changes).filter(([key]) => IN_INDEX.includes(key));
      for (const row of listed.length > 0 ? rows : []) index.update(row, Object.fromEntries(listed));
    };
    const { status } = first.value;
    return [
      {
        value: { ...first.value, ...file?.value, status },
        path: (file ?? first).path,
        isSound: file?.value.status === status,
        ownStatus: file?.value.status ?? status,
        change,
      },
    ];
  });
}
