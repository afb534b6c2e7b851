import { join } from 'node:path';
import { refuseFutureDeletion } from '../../../core/apply/apply.ts';
import { listedPaths, reasonOf } from '../../../core/apply/refusals.ts';
import { UserError } from '../../../core/errors.ts';
import type { Operation } from '../../../core/plan/plan.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { rehearsePlan } from '../../../engine/apply.ts';
import { despiteRaces } from '../../../engine/races.ts';
import { Series } from '../../../engine/series.ts';
import { Visibility } from '../../../system/git/visibility.ts';
import { prettyJson } from '../format/layout.ts';
import { SYNC_TRIES } from '../knowledge/knowledge.ts';
import { ARCHIVED_STATE, LOG, SEAL, sealOf } from './seal.ts';
import { only, type Planned, removalOf, STEPS, type Step, type StepName } from './steps.ts';
import { openSubject, type RetireOptions, type Subject } from './subject.ts';

const GATED: StepName[] = ['complianceEvidence', 'auditVerify'];
const ORDER: StepName[] = ['backupState', ...GATED, 'pushKnowledge', 'tombstoneRegistry', 'archive'];

interface StepOutcome {
  step: StepName;
  ok: boolean;
  detail: string;
}

/** `retirement.json`, with CrewHaus's keys in its order. */
interface RetirementLog {
  specName: string;
  harnessDir: string;
  retiredAt: string;
  force: boolean;
  activePinsAtRetirement: { env: string; version: string; tenant?: string; spec?: string }[];
  outcomes: StepOutcome[];
  archived: boolean;
}

export interface Course {
  outcomes: StepOutcome[];
  /** At the gate of the audit, or at a step that failed. */
  stopped?: 'gate' | 'step';
}

export interface Retirement {
  subject: Subject;
  /** What the run will do, as far as it will get. Empty when there is nothing to retire. */
  foreseen: Course & Pick<Planned, 'plan' | 'knowledge'>;
  execute(summary: string): Promise<Course & { log: RetirementLog; series: Series }>;
}

/** Every refusal comes from here, before anything is written. */
export async function planRetirement(
  options: RetireOptions,
  replacedSteps: Partial<Record<StepName, Step>> = {},
): Promise<Retirement> {
  const subject = await openSubject(options);
  const { root, files, state, archive, registry, versions, specName } = subject;
  const planStep = (name: StepName): Promise<Planned> => (replacedSteps[name] ?? STEPS[name])(subject);
  const isEmpty = !files.snapshot.entry(state) && versions.length === 0;
  const names = ORDER.filter((name) => !isEmpty && (name !== 'pushKnowledge' || options.pushKnowledge));
  const removal = await removalOf(subject);
  refuseFutureDeletion(removal.plan, options.now);

  async function pass(
    carryOut: (name: StepName) => Promise<Planned>,
    after?: (outcomes: StepOutcome[]) => Promise<void>,
  ): Promise<Course> {
    const outcomes: StepOutcome[] = [];
    for (const step of names) {
      const { detail, hasFailed } = await carryOut(step).catch((error: unknown) => ({
        detail: reasonOf(error),
        hasFailed: true,
      }));
      outcomes.push({ step, ok: !hasFailed, detail });
      await after?.(outcomes);
      if (hasFailed && !GATED.includes(step)) return { outcomes, stopped: 'step' };
      if (step === GATED.at(-1) && !options.forceUnverified && outcomes.some(({ ok }) => !ok))
        return { outcomes, stopped: 'gate' };
    }
    return { outcomes };
  }

  const planned = new Map<StepName, Planned>();
  const foreseen = await pass(async (name) => {
    const result = await planStep(name);
    planned.set(name, result);
    return result;
  });
  const listing = (path: string): Operation => ({ op: 'create', ...archive.at(path), content: new Uint8Array() });
  const ending = foreseen.stopped ? [] : [listing(SEAL), ...removal.plan.operations];
  const operations = isEmpty
    ? []
    : [...['.gitignore', LOG].map(listing), ...[...planned.values()].flatMap(({ plan }) => plan.operations), ...ending];
  const roots = { ...archive.roots, ...registry.outer?.roots };
  const everyRoot = { ...roots, ...planned.get('pushKnowledge')?.roots };
  rehearsePlan({ root, roots: everyRoot, env: options.env, plan: only(operations) });

  async function execute(summary: string): ReturnType<Retirement['execute']> {
    const series = new Series({ root, roots, env: options.env, now: options.now, command: 'retire', summary });
    const logFile = new LogFile(subject, options, series);
    await logFile.begin();

    async function finish(): Promise<void> {
      const ignored = await ignoredInState(subject, options.env);
      const seal = await sealOf(archive.contents(), { specName, registry: registry.inner ?? null, ignored });
      // Read back from the disk, and compared with the very hashes that the removal is held to.
      const unlike = [...removal.copies].filter(([path, mark]) => seal.files[path] !== mark).map(([path]) => path);
      if (unlike.length > 0)
        throw new UserError(`The archive's ${listedPaths(unlike)} is not what was to be removed.`, {
          code: 'archive-damaged',
          hint: 'Retire again.',
        });
      await series.record(only([{ op: 'create', ...archive.at(SEAL), content: prettyJson(seal) }]), logFile.summary);
      await series.apply(removal.plan);
    }

    const course = await pass(
      (name) =>
        despiteRaces(name === 'pushKnowledge' ? SYNC_TRIES : 1, async (isRepeat) => {
          const result = (!isRepeat && planned.get(name)) || (await planStep(name));
          await series.record(result.plan, logFile.summary, result.roots);
          return result;
        }).then(async (result) => {
          if (name === 'archive' && !result.hasFailed) await finish();
          return result;
        }),
      (outcomes) => logFile.update(outcomes),
    );
    return { ...course, log: logFile.log, series };
  }
  const knowledge = planned.get('pushKnowledge')?.knowledge;
  return { subject, foreseen: { ...foreseen, plan: only(operations), knowledge }, execute };
}

/** A restore may go to a checkout that lacks this one's ignore rules. */
async function ignoredInState(
  { root, files: { snapshot }, state }: Subject,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const paths = walk(snapshot, state).filter((path) => snapshot.entry(path)?.kind !== 'folder');
  const ignored = await new Visibility(root, env).ignoredAmong(paths.map((path) => join(root, path)));
  return paths.filter((path) => ignored.has(join(root, path))).map((path) => ARCHIVED_STATE + path.slice(state.length));
}

/** Written anew after every step, so that it tells how far a run got, however that ended. */
class LogFile {
  readonly summary: string;
  log: RetirementLog;

  constructor(
    private readonly subject: Subject,
    { force = false }: RetireOptions,
    private readonly series: Series,
  ) {
    const { root, folder, specName, entry, now, activePins } = subject;
    this.summary = `Began to retire ${specName}`;
    this.log = {
      specName,
      harnessDir: join(root, folder),
      retiredAt: new Date(now).toISOString(),
      force,
      activePinsAtRetirement: activePins.map(({ env, version, tenant, spec }) => ({
        env,
        version,
        tenant,
        spec: spec === entry ? undefined : spec,
      })),
      outcomes: [],
      archived: false,
    };
  }

  /** The folder is private, and hidden from git, before any transcript or token is in it. */
  begin(): Promise<void> {
    const { archive } = this.subject;
    const operations: Operation[] = [
      { op: 'create', ...archive.at('.gitignore'), content: Buffer.from('*\n') },
      { op: 'create', ...archive.at(LOG), content: prettyJson(this.log) },
      ...archive.lockingAway(),
    ];
    return this.series.record(only(operations), this.summary);
  }

  async update(outcomes: StepOutcome[]): Promise<void> {
    const log = {
      ...this.log,
      outcomes: [...outcomes],
      archived: outcomes.some(({ step, ok }) => step === 'archive' && ok),
    };
    const edits = [{ offset: 0, expected: prettyJson(this.log), replacement: prettyJson(log) }];
    await this.series
      .record(only([{ op: 'edit', ...this.subject.archive.at(LOG), edits }]), this.summary)
      .catch((cause: unknown) => {
        const last = outcomes.at(-1);
        const standing = log.archived
          ? 'The harness is retired, and its archive is whole.'
          : 'This run left the live harness untouched.';
        throw new UserError(
          `${LOG} could not be written after ${last?.step} (${last?.detail}): ${reasonOf(cause)}. ${standing}`,
          {
            code: 'write-failed',
            hint: 'Check the free space and the permissions of the archive.',
            cause,
          },
        );
      });
    this.log = log;
  }
}
