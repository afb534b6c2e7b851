import { resolve } from 'node:path';
import { listedPaths } from '../../../core/apply/refusals.ts';
import type { Files } from '../../../core/check.ts';
import { sha256 } from '../../../core/digest.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import { childOf, isInside, nameOf } from '../../../core/paths.ts';
import { type Input, type Operation, type Place, type Plan, PROJECT, type Roots } from '../../../core/plan/plan.ts';
import { inputAt } from '../../../core/plan/streamed-input.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { NamedFolder } from '../../../engine/named-folder.ts';
import { keepPrivate } from '../../../engine/privacy/keep-private.ts';
import { listOf, strictJson, textAt, valueAt } from '../../../formats/data.ts';
import { describeBreak, verifyChain } from '../format/audit.ts';
import { orRefuse, SPEC_FILE, STATE, specNameIn, textIfAny } from '../format/layout.ts';
import { registryName, SPEC_MANIFEST, TOMBSTONE } from '../format/registry.ts';
import { type Location, openLocation } from '../retention/harness.ts';
import { ARCHIVED_REGISTRY, ARCHIVED_STATE, breachesOf, LOG, markOf, readSeal, SEAL, type Seal } from './seal.ts';
import { type RetireOptions, registryPlace } from './subject.ts';

export interface Restoration {
  root: string;
  roots: Roots;
  specName: string;
  /** How many files the seal vouches for. */
  verified: number;
  plan: Plan;
  notes: string[];
}

/** One side of a comparison. */
interface Tree {
  snapshot: Snapshot;
  path: string;
  placeOf(path: string): Place;
}

/** The archive is only read. What is there already must be the same, so half a harness can be made whole. */
export async function planRestore(options: RetireOptions & { restore: string }): Promise<Restoration> {
  const location = await openLocation(options);
  const archive = new NamedFolder(location.root, resolve(options.cwd, options.restore));
  const stored = { ...location.files, snapshot: archive.contents() };
  const { seal, notes } = await orRefuse(() => verified(stored, archive.folder, options.forceUnverified));
  await refuseOtherHarness(location, seal.specName);

  const entry = registryName(seal.specName);
  const { outer } = seal.registry === null ? registryPlace(location, options) : { outer: undefined };
  const state = childOf(location.folder, STATE);
  const inArchive = (path: string): Tree => ({ snapshot: stored.snapshot, path, placeOf: (it) => archive.at(it) });
  const live = (path: string): Tree => ({
    snapshot: location.files.snapshot,
    path,
    placeOf: (it) => ({ root: PROJECT, path: it }),
  });
  const versions = inArchive(`${ARCHIVED_REGISTRY}/${entry}`);
  const hasVersions = stored.snapshot.entry(versions.path) !== undefined;
  const inner = hasVersions && seal.registry !== null ? childOf(seal.registry, entry) : undefined;

  const merge = new Merge(
    inner === undefined ? undefined : { path: `${ARCHIVED_STATE}/${inner}`, by: versions },
    seal.ignored ?? [],
  );
  if (stored.snapshot.entry(ARCHIVED_STATE)) await merge.bring(inArchive(ARCHIVED_STATE), live(state));
  if (hasVersions && outer)
    await merge.bring(versions, { snapshot: outer.contents(), path: entry, placeOf: (it) => outer.at(it) });
  else if (hasVersions && seal.registry === null)
    notes.push(`Its registry lay outside the harness. To put the versions back, run this again with --root-dir.`);
  if (merge.clashes.length > 0)
    throw new Refusal(`${listedPaths(merge.clashes)} exists, and differs from the archive. No files were modified.`, {
      code: 'target-exists',
      hint: `Nothing is ever overwritten. Move ${state} away, or restore in another folder.`,
    });
  // The plan may wait for an answer, and what it copies then must be what was verified.
  const inputs: Input[] = [];
  for (const path of [ARCHIVED_STATE, ARCHIVED_REGISTRY].flatMap((top) => walk(stored.snapshot, top)))
    inputs.push({ ...(await inputAt(stored.snapshot, path)), ...archive.at(path) });
  const roots = { ...archive.roots, ...outer?.roots };
  const { plan } = await keepPrivate(
    { root: location.root, roots, env: options.env },
    { operations: merge.operations, inputs, locks: [] },
  );
  return {
    root: location.root,
    roots,
    specName: seal.specName,
    verified: Object.values(seal.files).filter((mark) => mark !== 'folder').length,
    plan,
    notes: [...location.notes, ...notes],
  };
}

async function verified(archive: Files, folder: string, isForced = false): Promise<{ seal: Seal; notes: string[] }> {
  const damaged = (what: string, hint: string): UserError => new UserError(what, { code: 'archive-damaged', hint });
  const seal = await readSeal(archive);
  if (seal) {
    const breaches = await breachesOf(archive.snapshot, seal);
    const what = `In ${folder}, ${listedPaths(breaches)} is missing, changed or new since the retirement.`;
    if (breaches.length > 0 && !isForced)
      throw damaged(what, 'Use another copy of the archive, or pass --force-unverified.');
    return { seal, notes: breaches.length > 0 ? [what] : [] };
  }
  const file = await textIfAny(archive, LOG);
  const log = file && (await strictJson(file));
  if (valueAt(log, 'archived') !== true || !archive.snapshot.entry(ARCHIVED_STATE))
    throw damaged(
      `${folder} is no archive of a finished retirement.`,
      `Name the folder that holds ${LOG} and ${ARCHIVED_STATE}.`,
    );
  // Our archives have this file before they are sealed. An archive that CrewHaus made has neither the file nor a seal.
  const hasLostSeal =
    archive.snapshot.entry('audit-verify.json') &&
    listOf(valueAt(log, 'outcomes')).some((it) => textAt(it, 'detail').includes(ARCHIVED_STATE));
  const { broken } = await verifyChain(archive.snapshot, `${ARCHIVED_STATE}/audit`);
  const doubt = hasLostSeal
    ? `${folder} has lost its ${SEAL}.`
    : broken && describeBreak(`${ARCHIVED_STATE}/audit`, broken);
  if (doubt && !isForced) throw damaged(doubt, 'Use another copy of the archive, or pass --force-unverified.');
  const registry = archive.snapshot.entry(ARCHIVED_REGISTRY) ? 'specs' : null;
  return {
    seal: { specName: textAt(log, 'specName'), registry, files: {} },
    notes: [
      doubt ??
        'CrewHaus made this archive, so only its audit chain could be verified. The tombstoned versions are only in its tarball.',
    ],
  };
}

async function refuseOtherHarness({ files, folder }: Location, specName: string): Promise<void> {
  const spec = await textIfAny(files, childOf(folder, SPEC_FILE));
  const name = spec && (await specNameIn(spec));
  if (name === undefined || name === specName) return;
  throw new Refusal(`The archive is of ${specName}, and this folder's harness is ${name}. No files were modified.`, {
    code: 'wrong-spec',
    hint: 'Restore it in its own folder, or in an empty one.',
  });
}

class Merge {
  readonly operations: Operation[] = [];
  readonly clashes: string[] = [];

  /** The state has the spec's folder tombstoned, so the saved one stands in for it. */
  constructor(
    private readonly replaced: { path: string; by: Tree } | undefined,
    private readonly ignored: string[],
  ) {}

  async bring(source: Tree, to: Tree): Promise<void> {
    const from = source.path === this.replaced?.path ? this.replaced.by : source;
    const [theirs, ours] = [await markOf(from.snapshot, from.path), await markOf(to.snapshot, to.path)];
    if (ours === '') this.copy(from, to);
    else if (ours === 'folder' && theirs === 'folder') {
      for (const path of from.snapshot.list(from.path).sort())
        await this.bring({ ...from, path }, { ...to, path: `${to.path}/${nameOf(path)}` });
    } else if (ours !== theirs && nameOf(to.path) === SPEC_MANIFEST && ours === sha256(TOMBSTONE.toString())) {
      this.operations.push({ op: 'remove', ...to.placeOf(to.path) });
      this.copy(from, to);
    } else if (ours !== theirs) this.clashes.push(to.path);
  }

  private copy(from: Tree, to: Tree): void {
    const entry = from.snapshot.entry(from.path);
    if (entry?.kind === 'link') this.operations.push({ op: 'create', ...to.placeOf(to.path), link: entry.target });
    else {
      const sealed = from === this.replaced?.by ? this.replaced.path : from.path;
      const ignored = this.ignored
        .filter((path) => isInside(path, sealed))
        .map((path) => path.slice(sealed.length + 1));
      this.operations.push({
        op: 'copy',
        ...from.placeOf(from.path),
        to: to.placeOf(to.path),
        keepsTime: true,
        ignored,
      });
    }
    if (!this.replaced?.path.startsWith(`${from.path}/`)) return;
    const landed = (path: string): Tree => ({ ...to, path: to.path + path.slice(from.path.length) });
    for (const path of walk(from.snapshot, this.replaced.path).reverse())
      this.operations.push({ op: 'remove', ...to.placeOf(landed(path).path) });
    this.copy(this.replaced.by, landed(this.replaced.path));
  }
}
