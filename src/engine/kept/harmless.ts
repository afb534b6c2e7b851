// Whether what has changed since a run is within its leeway. Nothing here may load the checks.

import { digestOf } from '../../core/digest.ts';
import { memo } from '../../core/memo.ts';
import { foldersUpFrom } from '../../core/paths.ts';
import { unrecorded } from '../../core/recording.ts';
import { peekAt } from '../../core/snapshot/peek.ts';
import { statsIfAny } from '../../core/stats.ts';
import { MOST_SOURCE_BYTES } from '../../formats/source/source-bytes.ts';
import { Git } from '../../system/git/git.ts';
import { type Modification, modifiedBetween, modifiedInIndex } from '../../system/git/modifications.ts';
import { blobReader } from '../../system/git/objects.ts';
import { givenIndex } from '../../system/git/settings.ts';
import type { Base } from '../views.ts';
import { imprintOf, type Targets } from './imprint.ts';

export interface Leeway {
  root: string;
  /** The newest commit of the history that the run saw. */
  tip: string;
  /** The files of the working tree that only searches read, as they are stamped and as the project names them. */
  searched: [file: string, path: string][];
  /** Of those among them that differed from the tip. */
  imprints: [path: string, imprint: string][];
  targets: Targets;
  /** Any commit or judged change that touches one of these matters. With a final `/`, anything in that folder. */
  named: string[];
  needsEveryCommit: boolean;
}

type Content = Uint8Array | undefined;

export interface Version {
  path: string;
  before(): Promise<Content>;
  after(): Promise<Content>;
}

export interface Changes {
  /** Files whose stamps no longer hold. */
  files: string[];
  /** Where a name, such as `HEAD`, led then and leads now. */
  commits: [string, string][];
  staged?: boolean | undefined;
  base?: Base | undefined;
  /** Changes of a blob that need no test. Those that are tested now are added. */
  passed: Set<string>;
}

export async function areHarmless(leeway: Leeway, changes: Changes, env: NodeJS.ProcessEnv): Promise<boolean> {
  const { base, staged, passed } = changes;
  const git = new Git(leeway.root, env).unrecorded();
  const blob = blobReader(git);
  const isNew = ({ path, before, after }: Modification): boolean => {
    const key = digestOf(`${before} ${after} ${path}`);
    const isKnown = passed.has(key);
    passed.add(key);
    return !isKnown;
  };
  const ofBlobs = async (modified: Promise<Modification[] | undefined>): Promise<boolean> => {
    const versions = (await modified)?.filter(isNew).map(({ path, before, after }) => ({
      path,
      before: () => blob(before),
      after: () => blob(after),
    }));
    return versions !== undefined && isHarmless(leeway, versions);
  };
  const moves = [...changes.commits, ...(base ? [[leeway.tip, base.commit ?? '']] : [])].filter(([a, b]) => a !== b);
  if (moves.length > 0 && leeway.needsEveryCommit) return false;
  const verdicts = [
    ...moves.map(([then = '', now = '']) => ofBlobs(modifiedBetween(git, then, now))),
    !staged || ofBlobs(modifiedInIndex(git, leeway.tip, givenIndex(leeway.root, env))),
    !base || isJudgedChangeHarmless(leeway, git, base),
    areEditsHarmless(leeway, git, changes.files),
  ];
  // The reader of blobs starts up while git finds out which are wanted.
  if (moves.length > 0 || staged) void blob(leeway.tip);
  return (await Promise.all(verdicts)).every(Boolean);
}

/** Nothing asked for these files by name, and each search would see in them what it saw before. */
export async function isHarmless(leeway: Leeway, versions: Version[]): Promise<boolean> {
  if (versions.some(({ path }) => isNamed(leeway, path) || isLarge(leeway, path))) return false;
  const contents = await Promise.all(versions.map(({ before, after }) => Promise.all([before(), after()])));
  return versions.every(({ path }, at) => {
    const [before, after] = (contents[at] ?? []).map((content) => imprintOf(leeway.targets, path, content));
    return before !== undefined && before === after;
  });
}

async function areEditsHarmless(leeway: Leeway, git: Git, files: string[]): Promise<boolean> {
  const [paths, imprints] = [new Map(leeway.searched), new Map(leeway.imprints)];
  const verdicts = files.map(async (file) => {
    const path = paths.get(file) ?? '';
    const committed = imprints.has(path) ? undefined : await blobReader(git)(`${leeway.tip}:${path}`);
    const before = imprints.get(path) ?? imprintOf(leeway.targets, path, committed);
    return before !== undefined && before === imprintOf(leeway.targets, path, peekAt(file, MOST_SOURCE_BYTES));
  });
  return (await Promise.all(verdicts)).every(Boolean);
}

async function isJudgedChangeHarmless(leeway: Leeway, git: Git, { commit, edits, differing }: Base): Promise<boolean> {
  if (!differing) return false;
  const versions = differing.map(async (path): Promise<Version[]> => {
    const before = edits?.has(path) ? edits.get(path) : await blobReader(git)(`${commit}:${path}`);
    const bytes = peekAt(`${leeway.root}/${path}`, MOST_SOURCE_BYTES);
    const after = bytes && Buffer.from(bytes);
    const isSame = before && after ? Buffer.compare(before, after) === 0 : before === after;
    return isSame ? [] : [{ path, before: async () => before, after: async () => after }];
  });
  return isHarmless(leeway, (await Promise.all(versions)).flat());
}

/** Git gives a blob only whole, and so large a file has no imprint anyway. Today's size stands for that of every version. */
function isLarge({ root }: Leeway, path: string): boolean {
  return (unrecorded(() => statsIfAny(`${root}/${path}`))?.size ?? 0) > MOST_SOURCE_BYTES;
}

function isNamed(leeway: Leeway, path: string): boolean {
  const named = namesOf(leeway);
  return named.has(path) || foldersUpFrom(path).some((folder) => named.has(`${folder}/`));
}

const namesOf = memo(({ named }: Leeway) => new Set(named));
