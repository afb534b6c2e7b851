import { outdated } from '../../../core/apply/refusals.ts';
import { foldersUpFrom, parentOf } from '../../../core/paths.ts';
import { type Plan, PROJECT } from '../../../core/plan/plan.ts';
import type { Attestation } from '../../../core/plan/saved-plan.ts';
import { inputAt } from '../../../core/plan/streamed-input.ts';
import { nearNames, refuseNearName } from '../../../core/policy/near-names.ts';
import { USER_POLICY_FILE } from '../../../core/policy/policy.ts';
import { planInRoots, reachesHome } from '../../../core/snapshot/home.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { amount } from '../../../core/text/phrases.ts';
import { planOf } from '../../../engine/files.ts';
import { Series } from '../../../engine/series.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { loadPersonal } from '../../skills/index.ts';
import { movedSessions, newest, type Skipped } from '../format/sessions.ts';
import { type Attested, AuditLog, executeAttested } from './attest.ts';
import { harnessAround, type Location, type LocationOptions, openLocation, runningDaemon } from './harness.ts';
import { caveatsOf, type HarnessReview, reviewHarness } from './harness-review.ts';
import { isPinnedBy, OBSERVED, reviewTranscripts } from './transcripts.ts';
import { FATES, idsOf, type Judged } from './verdict.ts';

export interface SweepOptions extends LocationOptions {
  action: 'sweep' | 'purge';
  before?: Date;
  /** For transcripts, in place of the limits in the user's file. */
  maxAgeDays?: number;
}

export interface Sweep {
  root: string;
  harness: string | undefined;
  judged: Judged[];
  skipped: Skipped[];
  notes: string[];
  plan: Plan;
  /** Without one, and with an empty plan, there is nothing to do. */
  attestation: Attestation | undefined;
  execute(label: { command: string; summary: string; byHook?: boolean }): Promise<Attested>;
}

/** Whoever asks, a person or a hook, gets this one plan. */
export async function planSweep(options: SweepOptions): Promise<Sweep> {
  const location = await openLocation(options);
  const { root, files, now } = location;
  const harness = harnessAround(location);
  const review =
    harness === undefined ? undefined : await reviewHarness(files, harness, now, options.before?.getTime());
  const notes = [...location.notes, ...(review ? await notesOn(location, review, options.env) : [])];
  const transcripts = options.user ? await sweepTranscripts(location, options) : { judged: [], skipped: [], notes: [] };
  const judged = [...(review?.judged ?? []), ...transcripts.judged];

  const log = harness === undefined ? undefined : new AuditLog(root, harness);
  const isRecorded =
    log && (locate(files.snapshot, log.folder) || review?.judged.some(({ fate }) => fate === 'deleted'));
  if (isRecorded) await log.whole();
  const attestation =
    isRecorded && review ? { harness: review.harness, payload: payloadOf(review, options) } : undefined;
  const policies = [
    ...(review ? [review.policy.path] : []),
    ...(transcripts.judged.length > 0 ? [USER_POLICY_FILE] : []),
  ];
  const plan = await deletionOf(location, judged, policies);
  const { env } = options;
  return {
    ...{ root, harness, judged, plan, attestation },
    skipped: [...(review?.skipped ?? []), ...transcripts.skipped],
    notes: [...notes, ...transcripts.notes],
    async execute(label) {
      const run = { root, env, now: options.now, user: reachesHome(plan), ...label };
      if (attestation) return executeAttested(run, plan, attestation, log);
      const series = new Series(run);
      await series.apply(plan);
      return { runId: series.id, notes: [...series.notes], series };
    },
  };
}

async function notesOn({ files, now }: Location, review: HarnessReview, env: NodeJS.ProcessEnv): Promise<string[]> {
  const [moved, daemon] = [await movedSessions(files, review.harness, env), await runningDaemon(files, review.harness)];
  return [
    ...(await caveatsOf(files.snapshot, review, now)),
    ...(moved ? [`CREWHAUS_SESSION_DIR moves the sessions to ${moved}, which is not swept.`] : []),
    ...(daemon ? [`${daemon}. It takes no lock on the audit chain, so it is safer to stop it first.`] : []),
  ];
}

/** A transcript goes only when what it says of skills is safely kept. */
async function sweepTranscripts(
  { root, files, now }: Location,
  { env, before, maxAgeDays }: SweepOptions,
): Promise<Pick<Sweep, 'judged' | 'skipped' | 'notes'>> {
  const given = maxAgeDays === undefined ? {} : { claude: { maxAgeDays }, codex: { maxAgeDays } };
  if (maxAgeDays !== undefined && !files.snapshot.entry(USER_POLICY_FILE))
    refuseNearName(nearNames(files.snapshot, [parentOf(USER_POLICY_FILE)], 'harness-gc'), USER_POLICY_FILE);
  const policy = { ...files.policy.transcripts, ...given };
  const all = reviewTranscripts(files.snapshot, policy, now, before?.getTime());
  const notes = OBSERVED.filter((host) => !policy[host]).map(
    (host) =>
      `No limit is set for ${HOSTS[host].name}, so its transcripts stay. Set transcripts.${host}.maxAgeDays in ${USER_POLICY_FILE}.`,
  );
  const sessions = all.flatMap(({ session }) => session ?? []);
  for (const pin of policy.pins?.filter((one) => !sessions.some(isPinnedBy(one))) ?? [])
    notes.push(`The pin "${pin}" in ${USER_POLICY_FILE} matches none of these transcripts.`);
  if (!all.some(({ fate }) => fate === 'deleted')) return { judged: all, skipped: [], notes };

  const user = new (await loadPersonal()).ThisUser(root, env);
  const unread = new Set(user.usage([]).unread.map((file) => user.realPathOf(file)));
  if (user.intake?.unsaved) throw user.intake.unsaved;
  const isUncounted = (path: string): boolean =>
    unread.size > 0 && foldersUpFrom(path).some((it) => it !== '' && unread.has(user.realPathOf(user.absolute(it))));
  const held = new Set(all.filter(({ fate, session }) => fate === 'deleted' && session?.paths.some(isUncounted)));
  const reason = 'it cannot be read here, so its uses of skills have not been counted';
  if (held.size > 0)
    notes.push(
      `${amount(held.size, 'expired transcript')} could not be read. Compressed ones need Node 22.15 or later.`,
    );
  return {
    judged: all.filter((one) => !held.has(one)),
    skipped: [...held].map(({ session }) => ({ path: session?.paths.at(-1) ?? '', reason })),
    notes,
  };
}

async function deletionOf({ files, userRoots }: Location, judged: Judged[], policies: string[]): Promise<Plan> {
  const { snapshot } = files;
  const hashedAfter = Date.now();
  const plan = await planOf(files, [
    { operations: [], premises: policies.map((path) => ({ path, state: 'content' })) },
  ]);
  for (const { fate, session } of judged) {
    if (fate !== 'deleted' || !session) continue;
    for (const path of [...session.paths, ...session.absent]) plan.inputs.push(await inputAt(snapshot, path));
    // The hashes must be of the bytes that were judged to be old.
    const own = session.paths.filter((path) => snapshot.entry(path)?.kind === 'file');
    if (newest(snapshot, own) !== session.time) throw outdated(session.id, 'was written to just now');
    for (const path of session.paths) plan.operations.push({ op: 'remove', root: PROJECT, path });
  }
  return { ...planInRoots(userRoots, plan), hashedAfter };
}

/** With CrewHaus's keys, in its order. */
function payloadOf(
  { policy, judged, skipped }: HarnessReview,
  { action, before }: SweepOptions,
): Attestation['payload'] {
  return {
    action,
    dryRun: false,
    before: before?.toISOString(),
    policy: {
      sessionMaxAgeDays: policy.maxAgeDays,
      pins: policy.pins,
      auditWindows: policy.windows.map(({ frameworkId, controlId }) => `${frameworkId}/${controlId}`),
    },
    deletedSessionIds: idsOf(judged, 'deleted'),
    counts: { ...Object.fromEntries(FATES.map((fate) => [fate, idsOf(judged, fate).length])), skipped: skipped.length },
  };
}
