import { fateOf } from '../../../../claims/paths/fate.ts';
import type { CheckContext } from '../../../../core/check.ts';
import { memoByName } from '../../../../core/memo.ts';
import { isInside, joinPath, nameOf } from '../../../../core/paths.ts';
import { isIgnored } from '../../../../core/snapshot/ignore-rules.ts';
import { locate } from '../../../../core/snapshot/locate.ts';
import { listed } from '../../../../core/text/phrases.ts';
import { stringsOf, textAt } from '../../../../formats/data.ts';
import { type Candidate, candidatesIn } from '../candidates.ts';
import type { Draft } from '../draft.ts';
import type { Surroundings } from '../pass.ts';

const LIKELY = 0.95;
/** Home folders, absolute paths, globs, placeholders and addresses are not ours to look up. */
const NOT_PLAIN = /^[~/$%]|^[a-z][\w+.-]*:[/\\]|[*?{}<>\\]/i;
/** A line, a symbol or an anchor after the name of a file. */
const PLACE_IN_FILE = /[:#][^/]*$/;
/** A glob's class, or an address without a scheme. Real paths can look so too, as `app/[id]/page.tsx` does. */
const AMBIGUOUS = /\[.+\]|^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\//i;

interface Reason {
  signal: 'scope_path_missing' | 'affected_files_missing' | 'branch_gone';
  score: number;
  detail: string;
}

export type Stale = Candidate & { score: number; reasons: Reason[] };

/** Undefined for a path of which nothing can be known. */
type Sighting = { isThere: boolean; told: string } | undefined;

/** From the highest score. */
export async function staleRecords(draft: Draft, around: Surroundings): Promise<Stale[]> {
  const [items, project, branches] = await Promise.all([candidatesIn(draft), around.project(), around.branches()]);
  const look = memoByName((written) => lookFor(project, draft, written));
  const sightings = async (paths: string[]): Promise<NonNullable<Sighting>[]> =>
    (await Promise.all(paths.map(look))).filter((one) => one !== undefined);
  const isMoved = (path: string): boolean =>
    project.snapshot.paths.named(nameOf(path)).filter((one) => project.snapshot.paths.hasFile(one)).length === 1;
  const present = new Set(branches && [...branches.local, ...branches.remote]);

  const judged = items.map(async ({ candidate, record }): Promise<Stale[]> => {
    const pieces = candidate.scope
      .split(/[,+\s]+/)
      .map((piece) => piece.replace(/§.*/, ''))
      .filter((piece) => /[/.]/.test(piece));
    const scopes = await sightings(pieces);
    const named = candidate.kind === 'decision' ? stringsOf(record.affected_files) : [];
    const files = (await Promise.all(named.map(async (path) => ({ path, seen: await look(path) })))).filter(
      ({ seen }) => seen,
    );
    const missing = files.flatMap(({ path, seen }) => (seen && !seen.isThere && !isMoved(path) ? seen.told : []));
    const branch = textAt(record, 'provenance', 'branch');

    const reasons: Reason[] = [];
    const isScopeGone = scopes.length > 0 && !scopes.some(({ isThere }) => isThere);
    if (isScopeGone)
      reasons.push({
        signal: 'scope_path_missing',
        score: 0.8,
        detail: `its scope is gone: ${listed(scopes.map(({ told }) => told))}`,
      });
    if (missing.length > 0) {
      const detail = `${missing.length} of its ${files.length} files ${missing.length === 1 ? 'is' : 'are'} gone: ${listed(missing)}`;
      reasons.push({
        signal: 'affected_files_missing',
        score: Math.min(missing.length / files.length, LIKELY),
        detail,
      });
    }
    if (branches && branch !== '' && !present.has(branch))
      reasons.push({ signal: 'branch_gone', score: 0.4, detail: `the branch ${branch} is gone` });

    const combined = 1 - reasons.reduce((rest, { score }) => rest * (1 - score), 1);
    // A merged branch and one deleted file are normal for a decision, and do not make it stale.
    const isCorroborated = reasons.length > 1 && (isScopeGone || missing.length * 2 >= files.length);
    const score = isCorroborated ? Math.max(combined, LIKELY) : combined;
    return reasons.length > 0 && score >= draft.store.stalenessThreshold ? [{ ...candidate, score, reasons }] : [];
  });
  return (await Promise.all(judged)).flat().sort((a, b) => b.score - a.score);
}

/** What history shows to have moved is still there. */
async function lookFor(project: CheckContext, draft: Draft, written: string): Promise<Sighting> {
  const { snapshot, history } = project;
  const { base } = draft.store;
  const [whole, path] = [written, written.replace(PLACE_IN_FILE, '')].map((one) => joinPath(base, one));
  if (NOT_PLAIN.test(written) || path === undefined || !isInside(path, base)) return undefined;
  if (locate(snapshot, path) || (whole !== undefined && locate(snapshot, whole)))
    return { isThere: true, told: written };
  const fate = await fateOf(project, path);
  if (fate?.successor) return { isThere: true, told: written };
  if (!fate && AMBIGUOUS.test(written)) return undefined;
  // Another clone may well have what git ignores.
  if ((await isIgnored(snapshot, path, false)) || (await isIgnored(snapshot, path, true))) return undefined;
  const gap = history.absence === undefined ? await history.gap() : undefined;
  if (gap !== undefined) {
    draft.notes.add(`Missing files do not count as gone, since ${gap} and they may have been renamed.`);
    return undefined;
  }
  const commit = fate?.removal.commit;
  return { isThere: false, told: commit ? `${written} (deleted in ${commit.id.slice(0, 7)})` : written };
}
