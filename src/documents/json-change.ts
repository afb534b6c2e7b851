import type { Files } from '../core/check.ts';
import { UserError } from '../core/errors.ts';
import { type Part, PROJECT } from '../core/plan/plan.ts';
import { locate } from '../core/snapshot/locate.ts';
import { readText } from '../core/text/text-file.ts';
import { parseData } from '../formats/data.ts';
import { jsonEdit } from '../formats/json-edit.ts';

export type Settings = Record<string, unknown>;

/** Changes a file of settings, or makes it. Every byte of what `change` leaves alone stays. */
export async function changeJson(
  { snapshot, policy }: Files,
  path: string,
  change: (settings: Settings) => Settings,
): Promise<Part> {
  const found = locate(snapshot, path);
  const printed = (): string => `${JSON.stringify(change({}), null, 2)}\n`;
  if (!found && !snapshot.entry(path)) {
    return {
      operations: printed() === '{}\n' ? [] : [{ op: 'create', root: PROJECT, path, content: Buffer.from(printed()) }],
      premises: [],
    };
  }
  if (found?.kind !== 'file')
    throw new UserError(`${path} is no file that can be edited from here. No files were modified.`, {
      code: 'unreadable-file',
      hint: 'Edit it yourself.',
    });
  const file = await readText(snapshot, found.path, policy.limits.maxFileBytes);
  if (file.text.trim() === '')
    return { operations: [file.append(printed())], premises: [{ path: file.path, state: 'content' }] };
  const before = objectAt(await parseData(file), path);
  return { operations: jsonEdit(file, before, change(before)), premises: [] };
}

/** A value that is missing is an empty object. One of another kind is the user's, and is not written over. */
export function objectAt(value: unknown, where: string): Settings {
  if (value === undefined || (value instanceof Object && !Array.isArray(value))) return { ...value };
  throw new UserError(`${where} is not a JSON object. No files were modified.`, {
    code: 'malformed-file',
    hint: 'Mend it first.',
  });
}
