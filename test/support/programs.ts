import fs from 'node:fs';
import { delimiter, join } from 'node:path';

/** The first of these that is on PATH. A test that needs it is skipped without. */
export function programNamed(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => fs.existsSync(path));
}
