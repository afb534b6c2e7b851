// The steps of a retirement. Each only plans, so a preview and a run share them.

import { join } from 'node:path';
import type { Content } from '../../../core/content.ts';
import { UserError } from '../../../core/errors.ts';
import { childOf, stemOf } from '../../../core/paths.ts';
import { type Operation, type Plan, PROJECT, type Roots } from '../../../core/plan/plan.ts';
import { inputAt } from '../../../core/plan/streamed-input.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { amount } from '../../../core/text/phrases.ts';
import { describeBreak, verdictOf, verifyChain } from '../format/audit.ts';
import { bundlesOf } from '../format/compliance.ts';
import { prettyJson } from '../format/layout.ts';
import { SPEC_MANIFEST, TOMBSTONE } from '../format/registry.ts';
import { planSync, type Synced } from '../knowledge/knowledge.ts';
import { backupOf } from './backup.ts';
import { ARCHIVED_REGISTRY, ARCHIVED_STATE, markIn } from './seal.ts';
import type { Subject } from './subject.ts';

export interface Planned {
  plan: Plan;
  detail: string;
  /** Where the plan writes, beyond the harness, its registry and the archive. */
  roots?: Roots;
  /** Its plan still applies, to record that. */
  hasFailed?: boolean;
  /** What it pushes and holds back. */
  knowledge?: Synced;
}

export type Step = (subject: Subject) => Promise<Planned>;

/** In their order. Tests replace single ones, to make them fail. */
export const STEPS = {
  async backupState(subject: Subject): Promise<Planned> {
    const { root, files, state, entry, now } = subject;
    const { content, files: count } = await backupOf(files.snapshot, state, join(root, state), now);
    const name = `${entry}-state.tar.gz`;
    return { plan: only([streamed(subject, name, content)]), detail: `${amount(count, 'file')} in ${name}` };
  },

  async complianceEvidence(subject: Subject): Promise<Planned> {
    const bundles = await bundlesOf(subject.files.snapshot, `${subject.state}/audit`, subject.now);
    const records = bundles.reduce((sum, { recordCount }) => sum + recordCount, 0);
    return {
      plan: only(bundles.map(({ path, content }) => streamed(subject, path, content))),
      detail: `${amount(bundles.length, 'bundle')} from the whole chain, with ${amount(records, 'record')}`,
    };
  },

  async auditVerify({ files, state, archive }: Subject): Promise<Planned> {
    const chain = await verifyChain(files.snapshot, `${state}/audit`);
    const tail = chain.anchor || chain.tip.count === 0 ? '' : '; tail not checked, since it has no anchor';
    return {
      plan: only([{ op: 'create', ...archive.at('audit-verify.json'), content: prettyJson(verdictOf(chain)) }]),
      detail: chain.broken
        ? describeBreak(`${state}/audit`, chain.broken)
        : `${amount(chain.tip.count, 'record')} intact${tail}`,
      hasFailed: chain.broken !== undefined,
    };
  },

  async pushKnowledge(subject: Subject): Promise<Planned> {
    const { shared } = subject;
    if (shared === undefined) return { plan: only([]), detail: 'skipped without --push-knowledge' };
    const sync = await planSync(subject, {
      harnesses: [subject.folder],
      shared,
      pushes: true,
      pulls: false,
      isLast: true,
    });
    const [[own], [problem]] = [sync.harnesses, sync.problems];
    if (problem) throw new UserError(problem.message, { code: 'unreadable-file', hint: problem.hint });
    if (!own) return { plan: only([]), detail: 'skipped, since the harness has not opted in to sharing' };
    const memories = own.pushed.filter(({ kind }) => kind === 'memory').length;
    const record = {
      memories,
      fragments: own.pushed.length - memories,
      droppedSecrets: own.heldBack.map(({ name }) => name),
    };
    const receipt: Operation = {
      op: 'create',
      ...subject.archive.at('knowledge-pushed.json'),
      content: prettyJson(record),
    };
    return {
      plan: { ...sync.push, operations: [...sync.push.operations, receipt] },
      roots: sync.roots,
      knowledge: own,
      detail: `${amount(own.pushed.length, 'item')} for ${sync.shared}, ${own.heldBack.length} held back`,
    };
  },

  /** It only saves the versions. They go in the same plan as the live state, so that no crash can part the two. */
  async tombstoneRegistry(subject: Subject): Promise<Planned> {
    const { registry, entry, versions, archive } = subject;
    const [snapshot, folder] = entryIn(subject);
    if (!snapshot.entry(folder)) return { plan: only([]), detail: `the registry has no ${entry}` };
    const from = registry.outer?.at(entry) ?? { root: PROJECT, path: folder };
    return {
      plan: only([{ op: 'copy', ...from, to: archive.at(`${ARCHIVED_REGISTRY}/${entry}`), keepsTime: true }]),
      detail: `${amount(versions.length, 'version')} saved in ${ARCHIVED_REGISTRY}/${entry}, to leave the registry with the live state`,
    };
  },

  async archive(subject: Subject): Promise<Planned> {
    const { files, state, registry, entry, archive } = subject;
    if (!files.snapshot.entry(state)) return { plan: only([]), detail: 'there is no live state' };
    const inArchive = (path: string): Operation & { op: 'remove' } => ({
      op: 'remove',
      ...archive.at(ARCHIVED_STATE + path.slice(state.length)),
    });
    const tombstoned = registry.outer ? [] : tombstonedIn(subject);
    const operations: Operation[] = [
      { op: 'copy', root: PROJECT, path: state, to: archive.at(ARCHIVED_STATE), keepsTime: true },
      ...tombstoned.map(inArchive),
      ...tombstoned.slice(0, 1).map(
        (): Operation => ({
          ...inArchive(`${entryIn(subject)[1]}/${SPEC_MANIFEST}`),
          op: 'create',
          content: TOMBSTONE,
          mode: 0o600,
        }),
      ),
    ];
    return {
      plan: only(operations),
      detail: `${state} is copied to ${ARCHIVED_STATE}, verified, and removed${tombstoned.length > 0 ? `; ${entry} is tombstoned there` : ''}`,
    };
  },
} satisfies Record<string, Step>;

export type StepName = keyof typeof STEPS;

/** The one plan that changes anything live. `copies` has each file that it takes, and where the archive has it. */
export async function removalOf(subject: Subject): Promise<{ plan: Plan; copies: Map<string, string> }> {
  const { files, state, registry, entry } = subject;
  const [plan, copies] = [only([]), new Map<string, string>()];
  const [snapshot, folder] = entryIn(subject);
  const tombstoned = tombstonedIn(subject);
  const savedAs = (path: string): string => `${ARCHIVED_REGISTRY}/${entry}${path.slice(folder.length)}`;
  const take = async (from: Snapshot, path: string, copy: string, place = { root: PROJECT, path }): Promise<void> => {
    const input = { ...(await inputAt(from, path)), ...place };
    plan.inputs.push(input);
    plan.operations.push({ op: 'remove', ...place });
    copies.set(copy, markIn(input));
  };
  for (const path of walk(files.snapshot, state).reverse())
    await take(
      files.snapshot,
      path,
      !registry.outer && tombstoned.includes(path) ? savedAs(path) : ARCHIVED_STATE + path.slice(state.length),
    );
  if (registry.outer && tombstoned.length > 0) {
    for (const path of tombstoned) await take(snapshot, path, savedAs(path), registry.outer.at(path));
    plan.operations.push({
      op: 'create',
      ...registry.outer.at(`${entry}/${SPEC_MANIFEST}`),
      content: TOMBSTONE,
      mode: snapshot.modeOf(`${entry}/${SPEC_MANIFEST}`),
    });
  }
  return { plan, copies };
}

function entryIn({ files, state, registry: { inner, outer }, entry }: Subject): [Snapshot, string] {
  return outer ? [outer.contents(), entry] : [files.snapshot, `${state}/${childOf(inner, entry)}`];
}

/** The versions and the manifest. The changelog and the tenants' files stay. */
function tombstonedIn(subject: Subject): string[] {
  const [snapshot, folder] = entryIn(subject);
  if (subject.versions.length === 0) return [];
  return snapshot
    .list(folder)
    .filter(
      (path) =>
        path.endsWith(`/${SPEC_MANIFEST}`) || (path.endsWith('.yaml') && subject.versions.includes(stemOf(path))),
    )
    .sort();
}

function streamed({ archive }: Subject, path: string, stream: Content): Operation {
  return { op: 'create', ...archive.at(path), content: new Uint8Array(), stream, mode: 0o600 };
}

export function only(operations: Operation[]): Plan {
  return { operations, inputs: [], locks: [] };
}
