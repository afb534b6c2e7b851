import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Holdings, holdingsOf, isSharing } from '../analysis/knowledge/holdings.ts';
import { pull } from '../analysis/knowledge/pull.ts';
import { type Item, push } from '../analysis/knowledge/push.ts';
import { type Redactor, redactForSharing } from '../analysis/knowledge/redactor.ts';
import type { Problem } from '../core/check.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { childOf } from '../core/paths.ts';
import type { Plan, Roots } from '../core/plan/plan.ts';
import { inputAt } from '../core/plan/streamed-input.ts';
import { listFolder, locate } from '../core/snapshot/locate.ts';
import { amount } from '../core/text/phrases.ts';
import { harnessesUnder, inState, SPEC_FILE } from '../formats/crewhaus/layout.ts';
import { damagedLines } from '../formats/crewhaus/memories.ts';
import { readSharedStore, SHARED_MEMORIES } from '../formats/crewhaus/shared-store.ts';
import { Reach } from './reach.ts';
import type { Site } from './retention/harness.ts';

/** A whole fleet may push to one store at the same moment. */
export const SYNC_TRIES = 40;

export interface SyncOptions {
  harnesses: string[];
  /** Absolute. */
  shared: string;
  pushes: boolean;
  pulls: boolean;
  redactor?: Redactor;
}

export interface Synced {
  name: string;
  folder: string;
  pushed: Item[];
  heldBack: Item[];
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
  /** A push is never undone, so it is a plan of its own. */
  push: Plan;
  pull: Plan;
}

/** A note names each harness that only a link leads to. */
export function findHarnesses({ root, folder, files }: Site): { harnesses: string[]; linkNotes: string[] } {
  const { harnesses, links } = harnessesUnder(files.snapshot, folder);
  const isSynced = (link: string): boolean => harnesses.some((it) => it === locate(files.snapshot, link)?.path);
  const linkNotes = links
    .filter((link) => existsSync(join(root, link, SPEC_FILE)) && !isSynced(link))
    .map(
      (link) => `${link} is a link to a harness, and links are not followed. Sync it with --root ${link} and --shared.`,
    );
  return { harnesses, linkNotes };
}

/** All push, and then all pull from the store as the pushes leave it. */
export async function planSync(site: Site, options: SyncOptions): Promise<Sync> {
  const { root, files, now } = site;
  const { pushes, pulls, redactor = redactForSharing } = options;
  const shared = new Reach(root, options.shared);
  const view = shared.look();
  const input = { ...(await inputAt(view, SHARED_MEMORIES)), ...shared.at(SHARED_MEMORIES) };
  const store = await readSharedStore(view);
  const exchange = { store, redactor, at: new Date(now).toISOString(), placeOf: (path: string) => shared.at(path) };
  const { all, doubts, ...rest } = await gather(site, options.harnesses, redactor);

  const sent = all.map((holdings) => (pushes ? push(holdings, exchange) : undefined));
  const got = all.map((holdings) => (pulls ? pull(files.snapshot, holdings, exchange) : undefined));
  return {
    shared: shared.folder,
    roots: shared.roots,
    harnesses: all.map(({ name, harness }, at) => ({
      ...{ name, folder: harness || '.' },
      ...{ pushed: sent[at]?.pushed ?? [], heldBack: sent[at]?.heldBack ?? [] },
      ...{ pulled: got[at]?.pulled ?? [], retracted: got[at]?.retracted ?? [] },
    })),
    ...rest,
    notes: [...site.notes, ...doubts, ...store.warnings, ...all.flatMap((holdings) => warningsOn(holdings, all))],
    push: {
      operations: sent.flatMap((it) => it?.operations ?? []),
      inputs: [input],
      locks: [shared.at(SHARED_MEMORIES)],
    },
    pull: {
      operations: got.flatMap((it) => it?.operations ?? []),
      inputs: all.flatMap(({ inputs }) => inputs),
      locks: [],
    },
  };
}

async function gather(
  { root, files, now }: Site,
  harnesses: string[],
  redactor: Redactor,
): Promise<Pick<Sync, 'others' | 'problems'> & { all: Holdings[]; doubts: string[] }> {
  const [all, others, problems]: [Holdings[], string[], Problem[]] = [[], [], []];
  const doubts: string[] = [];
  const broken = (error: unknown): boolean => {
    doubts.push(`${messageOf(error)} That counts as no opt-in.`);
    return false;
  };
  for (const harness of harnesses) {
    const name = redactor(basename(join(root, harness))) ?? 'unknown';
    try {
      if (await isSharing(files, harness).catch(broken)) {
        doubts.push(...(await damageIn(files, harness)));
        all.push(await holdingsOf(files, harness, name, now));
      } else others.push(harness || '.');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push({ file: childOf(harness, SPEC_FILE), message: error.message, hint: error.hint });
    }
  }
  return { all, others, problems, doubts };
}

async function damageIn({ snapshot }: Site['files'], harness: string): Promise<string[]> {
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

function warningsOn({ harness, name, fragments, memories }: Holdings, all: Holdings[]): string[] {
  const file = inState(harness, 'memories/shared.jsonl');
  const unrecalled = memories.filter((memory) => memory.file === file && memory.status === 'live').length;
  const twin = all.find((other) => other.name === name);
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
    ...(twin && twin.harness !== harness
      ? [`${twin.harness} and ${harness} have one name in the store, so neither pulls from the other. Rename a folder.`]
      : []),
  ];
}
