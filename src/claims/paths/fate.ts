import type { CheckContext } from '../../core/check.ts';
import type { Evidence } from '../../core/finding.ts';
import type { Change, Past } from '../../core/history.ts';
import { decode } from '../../core/text/encoding.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import type { Successor } from './step.ts';
import { successorsIn, type WasNamed } from './successor.ts';

/** What became of a file or folder that the project once had. */
export interface Fate {
  removal: Change;
  /** Only where history shows it. */
  successor: Successor | undefined;
  evidence: Evidence[];
}

/** The file that names a path, and its words for it. */
interface NamedIn {
  file: string;
  as: string;
}

function wasNamedIn({ file, as }: NamedIn): WasNamed {
  return async (change) => {
    const bytes = await change.readBefore(file);
    return bytes !== undefined && decode(bytes)?.text.includes(as) === true;
  };
}

export async function fateOf(
  { snapshot, history }: CheckContext,
  path: string,
  namedIn?: NamedIn,
): Promise<Fate | undefined> {
  const past = await history.past();
  if (path === '' || !past.gone.has(path)) return undefined;
  const isFile = past.gone.hasFile(path);
  const removal = await lastRemovalOf(past, isFile ? [path] : past.gone.filesUnder(path));
  if (!removal) return undefined;
  const successor = await successorsIn(past)(snapshot).asNamed(path, !isFile, namedIn && wasNamedIn(namedIn));
  if (!successor || successor.how === 'guess') {
    return { removal, successor: undefined, evidence: [changeEvidence('deleted', removal, path)] };
  }
  const verb = successor.how === 'moved' ? 'renamed' : 'replaced';
  return {
    removal,
    successor,
    evidence: successor.steps.map((step, at) => changeEvidence(at > 0 ? `then ${verb}` : verb, step, path)),
  };
}

export async function lastRemovalOf(past: Past, files: string[]): Promise<Change | undefined> {
  return [...(await past.removalsOf(files)).values()].sort((a, b) => a.age - b.age)[0];
}
