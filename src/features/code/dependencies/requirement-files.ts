import type { Files } from '../../../core/check.ts';
import { joinPath, parentOf } from '../../../core/paths.ts';
import { Reader } from '../../../documents/reader.ts';
import { isWritten } from '../graph/sources.ts';

const REQUIREMENT = /^\s*([A-Za-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?([<>=~!][^;#)\\]*)?\)?\s*(?:[;#\\].*)?$/;
export const INCLUDE = /^[ \t]*(?:-r[ \t]*|--requirement[ \t=]+)(\S+).*/gm;

const USUAL_NAME = /(?:^|\/)requirements[\w.-]*\.txt$/i;
const LIKELY_NAME = /[-_.]requirements\.txt$|(?:^|\/)requirements\/[^/]+\.txt$/i;

/** pip's lists, and those that they include. */
export async function requirementFilesOf(files: Files): Promise<string[]> {
  const { paths } = files.snapshot;
  const reader = new Reader(files);
  const found = new Set(paths.files.filter((path) => USUAL_NAME.test(path) && isWritten(path)));
  for (const path of paths.files.filter((one) => LIKELY_NAME.test(one) && isWritten(one)))
    if (isList((await reader.text(path))?.text ?? '')) found.add(path);
  for (const path of found) {
    for (const included of includesOf(path, (await reader.text(path))?.text ?? ''))
      if (paths.hasFile(included)) found.add(included);
  }
  return [...found];
}

export function includesOf(path: string, text: string): string[] {
  return [...text.matchAll(INCLUDE)].flatMap(([, written = '']) => joinPath(parentOf(path), written) ?? []);
}

/** Undefined for a line that asks for no package. */
export function requirementIn(line: string): { written: string; range: string } | undefined {
  const [, written, range = ''] = (line.length < 1000 && REQUIREMENT.exec(line)) || [];
  return written ? { written, range: range.trim() } : undefined;
}

/** A product's requirements are prose, whose words must not be sent to a registry. */
function isList(text: string): boolean {
  const lines = text.split('\n').filter((line) => !/^\s*(?:$|#|--?[a-z])|:\/\//.test(line));
  return lines.length > 0 && lines.every((line) => requirementIn(line));
}
