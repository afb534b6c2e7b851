import { join } from 'node:path';
import { reasonOf } from '../../../core/apply/refusals.ts';
import { Refusal } from '../../../core/errors.ts';
import { nameOf } from '../../../core/paths.ts';
import { type Operation, type Plan, PROJECT } from '../../../core/plan/plan.ts';
import { planInRoots } from '../../../core/snapshot/home.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { DAY_MS } from '../../../core/time.ts';
import { rehearsePlan } from '../../../engine/apply.ts';
import { NamedFolder } from '../../../engine/named-folder.ts';
import { keepPrivate } from '../../../engine/privacy/keep-private.ts';
import { Series } from '../../../engine/series.ts';
import { hostFolderOf } from '../../../formats/hosts/user-files.ts';
import { ANCHOR } from '../format/audit.ts';
import { inState, prettyJson } from '../format/layout.ts';
import { inventoryOf, type Skipped } from '../format/sessions.ts';
import { AuditLog, type Evidence } from './attest.ts';
import { harnessAround, type Location, type LocationOptions, noHarness, openLocation } from './harness.ts';
import { OBSERVED, transcriptsOf } from './transcripts.ts';

const MANIFEST = 'manifest.json';

/** With CrewHaus's keys, in its order. */
interface Manifest {
  exportedAt: string;
  rootDir: string;
  since?: string;
  sessions: string[];
  auditDays: string[];
  chainTailCopied: boolean;
  skipped: Skipped[];
  transcripts?: string[];
  evidence?: Evidence;
}

export interface Export {
  plan: Plan;
  manifest: Manifest;
  notes: string[];
  execute(summary: string): Promise<Series>;
}

/** It reads no policy, and works on a broken chain too: that is when a copy is wanted most. */
export async function planExport(options: LocationOptions & { out: string; since?: Date }): Promise<Export> {
  const location = await openLocation(options);
  const { root, files, now } = location;
  const harness = harnessAround(location);
  if (harness === undefined && !options.user) throw noHarness(options.cwd);
  const out = new NamedFolder(root, options.out, true);
  refuseOverlap(location, harness, out, options);

  const since = options.since?.getTime() ?? Number.NEGATIVE_INFINITY;
  const all = harness === undefined ? undefined : inventoryOf(files.snapshot, harness);
  const sessions = all?.sessions.filter(({ time }) => time >= since) ?? [];
  const days = all?.auditDays.filter(({ day }) => Date.parse(day) + DAY_MS > since) ?? [];
  const anchor = inState(harness ?? '', `audit/${ANCHOR}`);
  // In an export of only some days, the anchor would make the chain look truncated.
  const chainTailCopied = days.length > 0 && days.length === all?.auditDays.length && !!locate(files.snapshot, anchor);
  const transcripts = (options.user ? OBSERVED : [])
    .flatMap((host) => transcriptsOf(files.snapshot, host))
    .filter(({ time }) => time >= since);
  const copy = (path: string, to: string): Operation => ({
    op: 'copy',
    root: PROJECT,
    path,
    to: out.at(to),
    keepsTime: true,
  });
  const copies = [
    ...sessions.flatMap(({ paths }) => paths).map((path) => copy(path, `sessions/${nameOf(path)}`)),
    ...[...days.map(({ path }) => path), ...(chainTailCopied ? [anchor] : [])].map((path) =>
      copy(path, `audit/${nameOf(path)}`),
    ),
    ...transcripts
      .flatMap(({ paths }) => paths)
      .filter((path) => files.snapshot.entry(path)?.kind === 'file')
      .map((path) => copy(path, path.replace(/^~\/\.?/, ''))),
  ];

  const notes = [...location.notes, 'An export is a byte-exact copy. Nothing in it is redacted.'];
  const log = harness === undefined ? undefined : new AuditLog(root, harness);
  const skipped = all?.skipped ?? [];
  const counts = { sessions: sessions.length, auditDays: days.length, skipped: skipped.length };
  const payload = {
    action: 'export',
    dryRun: false,
    outDir: out.folder,
    since: options.since?.toISOString(),
    counts,
    chainTailCopied,
  };
  const isRecorded = log && (sessions.length > 0 || locate(files.snapshot, log.folder));
  const foreseen = isRecorded
    ? await log.next(payload, now).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        notes.push(`${reasonOf(error)}.`);
      })
    : undefined;
  const manifest: Manifest = {
    exportedAt: new Date(now).toISOString(),
    rootDir: join(root, harness ?? ''),
    since: payload.since,
    sessions: sessions.map(({ id }) => id),
    auditDays: days.map(({ day }) => day),
    chainTailCopied,
    skipped,
    transcripts: options.user ? transcripts.map(({ id }) => id) : undefined,
    evidence: foreseen ? { seq: foreseen.seq, hash: foreseen.hash } : undefined,
  };
  const content = prettyJson(manifest);
  const isNew = out.contents().list('').length === 0;
  const operations: Operation[] = [
    ...(isNew ? [{ op: 'create' as const, ...out.at('.gitignore'), content: Buffer.from('*\n') }] : []),
    ...copies,
    { op: 'create', ...out.at(MANIFEST), content },
    ...(isNew ? out.lockingAway() : []),
  ];
  const { env, user } = options;
  const copying = planInRoots(location.userRoots, { operations, inputs: [], locks: [] });
  const { plan } = await keepPrivate({ root, env, user, roots: out.roots }, copying);
  if (!options.writes) rehearsePlan({ root, env, user, roots: out.roots, plan });

  async function execute(summary: string): Promise<Series> {
    const series = new Series({ root, env, user, roots: out.roots, command: 'retention export', summary });
    await series.apply(plan);
    const evidence = foreseen
      ? await log?.attest(series, payload, now, 'For an export with its record, export again to a new folder.')
      : undefined;
    if (evidence?.hash === manifest.evidence?.hash) return series;
    // A daemon got in first, so the record is not the one that was foreseen.
    manifest.evidence = evidence;
    const edits = [{ offset: 0, expected: content, replacement: prettyJson(manifest) }];
    await series.record({ operations: [{ op: 'edit', ...out.at(MANIFEST), edits }], inputs: [], locks: [] });
    return series;
  }
  return { plan, manifest, notes, execute };
}

function refuseOverlap(
  { root }: Location,
  harness: string | undefined,
  out: NamedFolder,
  { user, env }: LocationOptions,
): void {
  const own = harness === undefined ? [] : ['sessions', 'audit'].map((name) => join(root, inState(harness, name)));
  const hosts = user ? OBSERVED.map((host) => hostFolderOf(`~/.${host}`, env)) : [];
  const targets = [out, ...['sessions', 'audit'].map((name) => new NamedFolder(root, join(out.folder, name)))];
  const live = [...own, ...hosts].find((folder) => targets.some((target) => target.overlaps(folder)));
  if (live !== undefined)
    throw new Refusal(`${out.folder} overlaps the live folder ${live}. No files were modified.`, {
      code: 'export-overlaps',
      hint: 'Export to a folder of its own.',
    });
  if (out.contents().entry(MANIFEST))
    throw new Refusal(
      `${out.folder} holds an export already, and nothing is ever overwritten. No files were modified.`,
      {
        code: 'target-exists',
        hint: 'Name a new folder.',
      },
    );
}
