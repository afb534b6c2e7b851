import { searching } from '../core/recording.ts';
import type { PathIndex } from '../core/snapshot/path-index.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { mayMatterToHosts } from '../formats/hosts/agent-files.ts';

/** The symbolic links through which a host may load something. Any new link ends a kept result, so no question is noted. */
export function hostLinks(snapshot: Snapshot, paths: PathIndex): string[] {
  return searching(() => paths.files.filter((path) => mayMatterToHosts(path) && snapshot.entry(path)?.kind === 'link'));
}
