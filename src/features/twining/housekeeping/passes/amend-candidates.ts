import { compareText } from '../../../../core/collections.ts';
import { isInside, joinPath, nameOf, relativePath } from '../../../../core/paths.ts';
import { locate } from '../../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../../core/snapshot/snapshot.ts';
import { listOf, textAt } from '../../../../formats/data.ts';
import { decisionsOf } from '../decisions.ts';
import type { Draft } from '../draft.ts';

const MOST_DECISIONS = 50;
const MOST_FILES = 500;
const MOST_CANDIDATES = 5;
const NOT_WALKED = ['node_modules', '.git', '.twining', 'dist', 'build', 'coverage'];
const COMMON = new Set('the and for with over into from that this not are was use chose instead'.split(' '));

export interface AmendCandidates {
  decisions_scanned: number;
  decisions_truncated: number;
  skipped_project_scope: number;
  scope_missing: number;
  scope_unreadable: number;
  scope_outside_root: number;
  note: string;
  decisions_with_candidates: {
    id: string;
    summary: string;
    scope: string;
    status: string;
    candidates: { file: string; overlap: number }[];
    walk_truncated?: true;
  }[];
}

/** For decisions that name no file, the files in their scope whose paths share their words. */
export async function amendCandidates(draft: Draft): Promise<AmendCandidates> {
  const {
    base,
    files: { snapshot },
  } = draft.store;
  const bare = (await decisionsOf(draft))
    .map(({ value }) => value)
    .filter(
      ({ status, affected_files: files }) => ['active', 'provisional'].includes(status) && listOf(files).length === 0,
    );
  const scoped = bare.filter(({ scope }) => scope !== 'project');
  const report: AmendCandidates = {
    decisions_scanned: 0,
    decisions_truncated: Math.max(scoped.length - MOST_DECISIONS, 0),
    skipped_project_scope: bare.length - scoped.length,
    scope_missing: 0,
    scope_unreadable: 0,
    scope_outside_root: 0,
    note: 'These are guesses from the names of files. Confirm each before you amend its decision.',
    decisions_with_candidates: [],
  };
  for (const decision of scoped.slice(0, MOST_DECISIONS)) {
    const { id, summary, scope, status } = decision;
    const path = /^(?:\/|[A-Za-z]:[/\\])/.test(scope) ? undefined : joinPath(base, scope);
    report[path === base ? 'skipped_project_scope' : 'decisions_scanned']++;
    if (path === base) continue;
    const found =
      path !== undefined && isInside(path, base) ? (locate(snapshot, path) ?? 'scope_missing') : 'scope_outside_root';
    if (typeof found === 'string' || found.kind === 'unknown') {
      report[
        typeof found === 'string'
          ? found
          : snapshot.entry(found.path)?.kind === 'link'
            ? 'scope_outside_root'
            : 'scope_unreadable'
      ]++;
      continue;
    }
    const walked = found.kind === 'file' ? [found.path] : filesIn(snapshot, found.path);
    const said = termsOf(`${summary} ${textAt(decision, 'rationale')}`);
    const candidates = walked
      .slice(0, MOST_FILES)
      .map((one) => relativePath(base, one))
      .map((file) => ({ file, overlap: [...termsOf(file)].filter((term) => said.has(term)).length }))
      .filter(({ overlap }) => overlap > 0)
      .sort((a, b) => b.overlap - a.overlap || a.file.localeCompare(b.file, 'en'))
      .slice(0, MOST_CANDIDATES);
    if (candidates.length > 0)
      report.decisions_with_candidates.push({
        id,
        summary,
        scope,
        status,
        candidates,
        ...(walked.length > MOST_FILES && { walk_truncated: true }),
      });
  }
  return report;
}

/** Stops soon after the limit. */
function filesIn(snapshot: Snapshot, top: string): string[] {
  const [files, pending]: [string[], string[]] = [[], [top]];
  for (let folder = pending.pop(); folder !== undefined && files.length <= MOST_FILES; folder = pending.pop()) {
    for (const path of snapshot.list(folder).sort(compareText)) {
      const kind = snapshot.entry(path)?.kind;
      if (kind === 'file') files.push(path);
      else if (kind === 'folder' && !NOT_WALKED.includes(nameOf(path))) pending.push(path);
    }
  }
  return files;
}

function termsOf(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .match(/[a-z0-9]{3,}/g)
      ?.filter((term) => !COMMON.has(term)),
  );
}
