// The seal lists every file of an archive with its hash, so that the archive can be verified without our journal.

import type { Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import type { Input } from '../../../core/plan/plan.ts';
import { inputAt } from '../../../core/plan/streamed-input.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { entriesOf, strictJson, stringsOf, textAt, valueAt } from '../../../formats/data.ts';
import { textIfAny } from '../format/layout.ts';

export const SEAL = 'harness-gc-archive.json';
export const LOG = 'retirement.json';
export const ARCHIVED_STATE = 'crewhaus-state';
export const ARCHIVED_REGISTRY = 'registry';
const FORMAT = 'harness-gc-archive';
const VERSION = 1;
/** What a file manager leaves in any folder that is opened. */
const LITTER = /\/(?:\.DS_Store|Thumbs\.db|desktop\.ini)$/;

export interface Seal {
  specName: string;
  /** Where the registry lay in the state. Null for one outside it. */
  registry: string | null;
  /** The files of the state that git ignored, as paths in the archive. */
  ignored?: string[];
  /** A file's SHA-256, `link:` and a link's target, or `folder`. */
  files: Record<string, string>;
}

export async function markOf(snapshot: Snapshot, path: string): Promise<string> {
  return markIn(await inputAt(snapshot, path));
}

export function markIn(input: Input): string {
  return input.state === 'content'
    ? input.sha256
    : input.state === 'link'
      ? `link:${input.target}`
      : input.state === 'absent'
        ? ''
        : 'folder';
}

async function marksOf(snapshot: Snapshot, paths: string[]): Promise<Map<string, string>> {
  const marks = new Map<string, string>();
  for (const path of paths) marks.set(path, await markOf(snapshot, path));
  return marks;
}

export async function sealOf(
  archive: Snapshot,
  about: Omit<Seal, 'files'>,
): Promise<Seal & { format: string; version: number }> {
  const paths = walk(archive, '').filter(
    (path) => !['', LOG, '.gitignore'].includes(path) && !path.startsWith('.harness-gc'),
  );
  return { format: FORMAT, version: VERSION, ...about, files: Object.fromEntries(await marksOf(archive, paths)) };
}

/** Undefined for an archive that CrewHaus made. */
export async function readSeal(archive: Files): Promise<Seal | undefined> {
  const limits = { ...archive.policy.limits, maxFileBytes: 500 * 1024 * 1024 };
  const file = await textIfAny({ ...archive, policy: { ...archive.policy, limits } }, SEAL);
  if (!file) return undefined;
  const data = await strictJson(file);
  if (textAt(data, 'format') !== FORMAT || valueAt(data, 'version') !== VERSION)
    throw new UserError(`${SEAL}:1 has a newer or unknown format.`, {
      code: 'archive-damaged',
      hint: 'Upgrade harness-gc.',
    });
  const registry = valueAt(data, 'registry');
  return {
    specName: textAt(data, 'specName'),
    registry: typeof registry === 'string' ? registry : null,
    ignored: stringsOf(valueAt(data, 'ignored')),
    files: Object.fromEntries(entriesOf(valueAt(data, 'files')).map(([path, mark]) => [path, String(mark)])),
  };
}

/** What is missing, has changed, or has been added to what a restore would bring back. */
export async function breachesOf(archive: Snapshot, { files }: Seal): Promise<string[]> {
  const restored = [ARCHIVED_STATE, ARCHIVED_REGISTRY]
    .flatMap((top) => walk(archive, top))
    .filter((path) => !LITTER.test(path));
  const now = await marksOf(archive, unique([...Object.keys(files), ...restored]));
  // Some ways of moving an archive drop its empty folders.
  return [...now]
    .filter(([path, mark]) => mark !== files[path] && !(mark === '' && files[path] === 'folder'))
    .map(([path]) => path);
}
