import type { Problem } from '../../../core/check.ts';
import { messageOf, UserError } from '../../../core/errors.ts';
import { memoByName } from '../../../core/memo.ts';
import { childOf } from '../../../core/paths.ts';
import type { Plan, Roots } from '../../../core/plan/plan.ts';
import { inputAt } from '../../../core/plan/streamed-input.ts';
import { listFolder } from '../../../core/snapshot/locate.ts';
import { amount } from '../../../core/text/phrases.ts';
import { NamedFolder } from '../../../engine/named-folder.ts';
import { inState, SPEC_FILE } from '../format/layout.ts';
import { damagedLines } from '../format/memories.ts';
import { RETRACTIONS, readSharedStore, SHARED_MEMORIES } from '../format/shared-store.ts';
import type { Location } from '../retention/harness.ts';
import { appending, type Exchange, type Item } from './exchange.ts';
import { identityOf } from './harness-identity.ts';
import { type Holdings, holdingsOf, isSharing } from './holdings.ts';
import { OWN_LOG, ownLines } from './identity.ts';
import { pastsOf } from './past.ts';
import { pull } from './pull.ts';
import { push } from './push.ts';
import { type Redactor, redactForSharing } from './redactor.ts';

/** A whole fleet may push to one store at the same moment. */
export const SYNC_TRIES = 40;

export interface SyncOptions {
  harnesses: string[];
  /** Absolute. */
  shared: string;
  pushes: boolean;
  pulls: boolean;
  redactor?: Redactor;
  /** The harnesses are being retired, so nothing is written in them. */
  isLast?: boolean;
}

export interface Synced {
  name: string;
  folder: string;
  pushed: Item[];
  heldBack: Item[];
  withdrawn: Item[];
  pulled: Item[];
  retracted: Item[];
}

export interface Sync {
  shared: string;
  roots: Roots;
  harnesses: Synced[];
  /** Those that have not opted in. */
  others: string[];
  /** Each kept one harness from syncing. */
  problems: Problem[];
  notes: string[];
  /** A push is never undone, so it is a plan of its own. It has each harness's record of what it has shared, too. */
  push: Plan;
  pull: Plan;
}

/** All push, and then all pull from the store as the pushes leave it. */
export async function planSync(location: Location, options: SyncOptions): Promise<Sync> {
  const { root, files, now } = location;
  const { pushes, pulls } = options;
  const redactor = memoByName(options.redactor ?? redactForSharing);
  const shared = new NamedFolder(root, options.shared);
  const view = shared.contents();
  const inputs = await Promise.all(
    [SHARED_MEMORIES, RETRACTIONS].map(async (path) => ({ ...(await inputAt(view, path)), ...shared.at(path) })),
  );
  const store = await readSharedStore(view);
  const exchange: Exchange = {
    ...{ store, redactor, at: new Date(now).toISOString(), isAhead: now > Date.now() },
    placeOf: (path) => shared.at(path),
  };
  const { all, doubts, ...rest } = await gather(location, options.harnesses, redactor);

  const sent = all.map((holdings) => (pushes ? push(holdings, exchange) : undefined));
  const pasts = pastsOf(all, exchange);
  const records = (options.isLast ? [] : all).flatMap(({ harness, identity }, at) =>
    appending(files.snapshot, inState(harness, OWN_LOG), ownLines(identity, pasts[at]?.keys ?? [])),
  );
  const got = all.map((it, at) => (pulls ? pull(files.snapshot, it, pasts[at]?.keys ?? [], exchange) : undefined));
  return {
    shared: shared.folder,
    roots: shared.roots,
    harnesses: all.map(({ identity, harness }, at) => ({
      ...{ name: identity.name, folder: harness || '.' },
      ...{ pushed: sent[at]?.pushed ?? [], heldBack: sent[at]?.heldBack ?? [], withdrawn: sent[at]?.withdrawn ?? [] },
      ...{ pulled: got[at]?.pulled ?? [], retracted: got[at]?.retracted ?? [] },
    })),
    ...rest,
    notes: [
      ...location.notes,
      ...doubts,
      ...store.warnings,
      ...all.flatMap((it, at) => warningsOn(it, pasts[at]?.byNameAlone)),
    ],
    push: {
      operations: [...sent.flatMap((it) => it?.operations ?? []), ...records],
      inputs,
      locks: [shared.at(SHARED_MEMORIES)],
    },
    pull: {
      operations: got.flatMap((it) => it?.operations ?? []),
      inputs: all.flatMap((it) => it.inputs),
      locks: [],
    },
  };
}

async function gather(
  location: Location,
  harnesses: string[],
  redactor: Redactor,
): Promise<Pick<Sync, 'others' | 'problems'> & { all: Holdings[]; doubts: string[] }> {
  const { files, now } = location;
  const [all, others, problems]: [Holdings[], string[], Problem[]] = [[], [], []];
  const doubts: string[] = [];
  const broken = (error: unknown): boolean => {
    doubts.push(`${messageOf(error)} That counts as no opt-in.`);
    return false;
  };
  for (const harness of harnesses) {
    try {
      if (await isSharing(files, harness).catch(broken)) {
        doubts.push(...(await damageIn(files, harness)));
        const taken = all.map(({ identity }) => identity.id);
        all.push(await holdingsOf(files, harness, await identityOf(location, harness, redactor, taken), now));
      } else others.push(harness || '.');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push({ file: childOf(harness, SPEC_FILE), message: error.message, hint: error.hint });
    }
  }
  return { all, others, problems, doubts };
}

async function damageIn({ snapshot }: Location['files'], harness: string): Promise<string[]> {
  const notes: string[] = [];
  for (const file of listFolder(snapshot, inState(harness, 'memories')).filter((it) => it.endsWith('.jsonl'))) {
    const [first, ...others] = await damagedLines(snapshot, file);
    const more = others.length > 0 ? ` The same goes for ${amount(others.length, 'later line')}.` : '';
    if (first !== undefined)
      notes.push(
        `${file}:${first} is no memory that CrewHaus can read, so it is not shared. Mend it, or take it out.${more}`,
      );
  }
  return notes;
}

function warningsOn({ harness, identity, fragments, memories }: Holdings, byNameAlone = 0): string[] {
  const file = inState(harness, 'memories/shared.jsonl');
  const unrecalled = memories.filter((memory) => memory.file === file && memory.status === 'live').length;
  return [
    ...fragments
      .filter(({ origin }) => origin === 'edited')
      .map(
        (it) =>
          `${it.file} no longer matches its name, so it is neither pushed nor overwritten. To share it, rename it.`,
      ),
    ...(unrecalled > 0
      ? [
          `${file} has ${amount(unrecalled, 'memory', 'memories')} from CrewHaus's own pulls, and the agent never recalls from that file.`,
        ]
      : []),
    ...(byNameAlone > 0
      ? [
          `The store has ${amount(byNameAlone, 'item')} signed only with the name ${identity.name}. ${harness || identity.name} takes that for its own past, and does not pull it.`,
        ]
      : []),
  ];
}
