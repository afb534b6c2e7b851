import fs from 'node:fs';
import { join } from 'node:path';
import type { Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { joinPath, parentOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import type { ProjectTool } from '../../../core/tools.ts';
import { Reader } from '../../../documents/reader.ts';

const UPWARD_PATH = /(?<![\w./-])(?:\.\.\/)+[\w-][\w.-]*/g;

/** What a copy of the project has no way to: links out of it, and its neighbours that the command or its scripts name. */
export async function outsideInputs(
  files: Files,
  root: string,
  { line = '', scripts }: ProjectTool,
): Promise<string[]> {
  const { snapshot } = files;
  const reader = new Reader(files);
  const texts = await Promise.all(scripts.map(async (path) => ({ path, text: (await reader.text(path))?.text ?? '' })));
  const neighbours = [{ path: '', text: line }, ...texts].flatMap(({ path, text }) =>
    (text.match(UPWARD_PATH) ?? []).flatMap((written) =>
      ['', parentOf(path)].flatMap((from) => (joinPath(from, written) === undefined ? join(from, written) : [])),
    ),
  );
  const links = snapshot.paths.files.filter(
    (path) => snapshot.entry(path)?.kind === 'link' && locate(snapshot, path)?.kind === 'unknown',
  );
  return unique([...neighbours, ...links]).filter((path) => fs.existsSync(join(root, path)));
}
