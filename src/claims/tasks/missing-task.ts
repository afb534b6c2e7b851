import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { childOf, foldersUpFrom, isInside, joinPath, parentOf } from '../../core/paths.ts';
import { exists } from '../../core/snapshot/locate.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import type { Document } from '../../documents/document.ts';
import { basesOf } from '../../documents/references/bases.ts';
import { sentenceAround } from '../../documents/sentence.ts';
import { readWording, type Wording } from '../../documents/wording.ts';
import { MANIFEST_NAMES, type Runner } from '../../formats/tasks/task-file.ts';
import { type Held, heldBefore } from '../engine/authorship.ts';
import type { WasNamed } from '../paths/successor.ts';
import { blankManifest, type Manifest, type Manifests, offers } from './manifests.ts';
import { findLoss, type Loss, nearTask } from './task-history.ts';
import type { TaskReference } from './task-references.ts';

/** A task that none of the manifests has which its command could mean. */
export interface MissingTask {
  document: Document;
  reference: TaskReference;
  /** The one that had it, else the likeliest. */
  manifest: Manifest;
  manifestIsGone: boolean;
  /** A manifest computes names, and this could be one of them. */
  mayBeComputed: boolean;
  loss: Loss | undefined;
  held: Held;
  /** A manifest in another folder that has it, when the command does not say where it runs. */
  elsewhere: Manifest | undefined;
  /** What it may be a slip for; with `program`, a task of the runner that took over. */
  near: { name: string; program?: string } | undefined;
  wording: Wording;
}

const MOST_SEARCHED = 4;
const PROGRAMS: [Runner, string][] = [
  ['just', 'just'],
  ['make', 'make'],
  ['task', 'task'],
];

export async function findMissingTask(
  context: CheckContext,
  manifests: Manifests,
  document: Document,
  reference: TaskReference,
): Promise<MissingTask | undefined> {
  const { snapshot } = context;
  const { runner, command, workspaces, block, code } = reference;
  const name = reference.name.value;
  if (command.guarded || (command.lastFolder === undefined && workspaces.length === 0)) return undefined;
  const paths =
    workspaces.length > 0
      ? (await Promise.all(workspaces.map(manifests.inWorkspace))).flat()
      : manifestsNear(snapshot, manifests, document, reference);
  if (document.standing.is === 'portable' && !isInside(paths[0] ?? '', document.standing.folder)) return undefined;
  const meant = await Promise.all(paths.map((path) => manifests.load(runner, path)));
  if (meant.some((manifest) => canRun(snapshot, manifest, reference))) return undefined;
  if (reference.mayBeBinary && (await manifests.mayProvide(name))) return undefined;

  const past = await context.history.past();
  const isPlaced =
    workspaces.length > 0 || command.folderIsCertain || reference.folder !== undefined || reference.file !== undefined;
  const others = isPlaced
    ? []
    : await Promise.all(manifests.all(runner).map((path) => manifests.load(runner, path, true)));
  const elsewhere = others.find((other) => offers(other, name));
  // Instructions often name the folder once, and leave out the `cd`.
  if (elsewhere && document.markdown.file.text.includes(`${parentOf(elsewhere.path)}/`)) return undefined;

  const home = document.homes[0] ?? '';
  const former = isPlaced
    ? []
    : foldersUpFrom(home).flatMap((folder) => MANIFEST_NAMES[runner].map((one) => childOf(folder, one)));
  const searched =
    meant.length > 0
      ? meant.slice(0, MOST_SEARCHED)
      : former.filter((path) => past.gone.hasFile(path)).map(blankManifest);
  const wasNamed: WasNamed = async (change) => (await heldBefore(past, change, document, reference.name)) !== 'nothing';
  const loss = (await Promise.all(searched.map((manifest) => findLoss(past, runner, manifest, name, wasNamed)))).find(
    Boolean,
  );
  const manifest = loss?.manifest ?? meant[0];
  if (!manifest) return undefined;

  const slip = nearTask(meant, name);
  return {
    document,
    reference,
    manifest,
    manifestIsGone: meant.length === 0,
    mayBeComputed: meant.some(({ open }) => open),
    loss,
    held: loss ? await heldBefore(past, loss.change, document, reference.name) : 'nothing',
    elsewhere,
    near:
      slip !== undefined
        ? { name: slip }
        : loss && runner !== 'package' && !isPlaced
          ? await inOtherRunner(manifests, reference, home)
          : undefined,
    wording: readWording(sentenceAround(document.markdown, { ...reference.name, block, code })),
  };
}

/** The likeliest first. */
function manifestsNear(
  snapshot: Snapshot,
  manifests: Manifests,
  document: Document,
  { runner, command, folder = '', file }: TaskReference,
): string[] {
  const entered = unique([command.folder, command.lastFolder, command.folderIsCertain ? undefined : '']).filter(
    (cd) => cd !== undefined,
  );
  const starts = entered.flatMap((cd) => basesOf(document).flatMap((base) => joinPath(base, `${cd}/${folder}`) ?? []));
  const paths = unique(starts)
    .filter((start) => exists(snapshot, start))
    .flatMap((start) => (file === undefined ? manifests.nearest(runner, start) : joinPath(start, file)) ?? []);
  return unique(paths).filter((path) => exists(snapshot, path));
}

function canRun({ paths }: Snapshot, manifest: Manifest, { runner, name: { value: name } }: TaskReference): boolean {
  if (offers(manifest, name)) return true;
  // Make has built-in rules for files, and npm starts `server.js` by default.
  if (runner === 'make') return /[./]/.test(name);
  return runner === 'package' && name === 'start' && paths.hasFile(childOf(parentOf(manifest.path), 'server.js'));
}

/** Projects move from make to just or Task, and keep their tasks' names. */
async function inOtherRunner(
  manifests: Manifests,
  { runner, name }: TaskReference,
  home: string,
): Promise<MissingTask['near']> {
  for (const [other, program] of PROGRAMS) {
    const path = other === runner ? undefined : manifests.nearest(other, home);
    const manifest = path === undefined ? undefined : await manifests.load(other, path, true);
    const found = manifest && (manifest.tasks.has(name.value) ? name.value : nearTask([manifest], name.value));
    if (found) return { name: found, program };
  }
  return undefined;
}
