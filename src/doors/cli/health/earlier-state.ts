// What the checks of a page find at one earlier commit. It is kept, so only the first page pays for it.

import type { CheckContext, Machine } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { digestOf, sha256 } from '../../../core/digest.ts';
import type { Commit, Finding } from '../../../core/finding.ts';
import { POLICY_FILE } from '../../../core/policy/policy.ts';
import { NEEDS_WORKING_TREE } from '../../../core/report.ts';
import { Reader } from '../../../documents/reader.ts';
import { examineAgain, findingsIn } from '../../../engine/examine-again.ts';
import { sharedCostsOf } from '../../../features/loading/index.ts';
import type { Examined } from './examined.ts';

/** Enough of a finding to count it and to know it again. The subject is a digest, since it may be a secret. */
export type Counted = Pick<Finding, 'check' | 'severity' | 'file' | 'subject'>;

export interface EarlierState {
  /** Of every severity, and whether or not a baseline accepts them. */
  findings: Counted[];
  references: number;
  /** What each host loaded at every start, by its id. */
  tokens: Record<string, number>;
  /** Checks that cannot judge a commit: they need the files on disk, the project's tools or the network. */
  unrepeatable: string[];
  /** What the checks asked of this machine. The state holds only while the answers do. */
  asked: [question: Question, of: string, answer: boolean][];
}

type Question = 'hasProgram' | 'hasPath';

const OUTSIDE = 'an earlier commit is judged without programs and without the network';

export function counted({ check, severity, file, subject }: Finding): Counted {
  return { check, severity, file, subject: digestOf(subject) };
}

/** Undefined if a check could not finish: its low count would look like health. */
export async function earlierState(
  examined: Examined,
  commit: Commit,
  mayKeep: boolean,
): Promise<EarlierState | undefined> {
  const { kept, machine } = examined.project.context;
  const key = ['earlier state', commit.id, await termsOf(examined)];
  const known = mayKeep ? kept.read<EarlierState>(key) : undefined;
  if (known?.asked.every(([question, of, answer]) => machine[question](of) === answer)) return known;
  const state = await stateAt(examined, commit);
  if (state && mayKeep) kept.write(key, state);
  return state;
}

/** All that a commit's state depends on, besides the commit and the machine. */
async function termsOf({ project: { context }, examinations, ruleNames }: Examined): Promise<unknown> {
  // Some of a policy is functions, which a key would lose.
  const policyFile = await new Reader(context).text(POLICY_FILE);
  const parts = examinations.map(({ checks, project }) => {
    const { scope, policy } = project.context;
    return [checks.map(({ id }) => id), scope, policy];
  });
  return [parts, ruleNames, policyFile && sha256(policyFile.bytes), context.network !== undefined];
}

async function stateAt({ project, examinations }: Examined, commit: Commit): Promise<EarlierState | undefined> {
  const then = await project.at(commit);
  const asked = new Map<string, EarlierState['asked'][number]>();
  const noting =
    (question: Question): Machine[Question] =>
    (of) => {
      const answer = then.machine[question](of);
      asked.set(`${question} ${of}`, [question, of, answer]);
      return answer;
    };
  const refuse = (): Promise<never> => Promise.reject(new Error(OUTSIDE));
  const context: CheckContext = {
    ...then,
    ignored: { instructions: [], areChecked: false },
    machine: { ...then.machine, hasProgram: noting('hasProgram'), hasPath: noting('hasPath') },
    tools: refuse,
    network: then.network && refuse,
  };
  const options = { all: true, baseline: false };
  const again = await examineAgain(examinations, { ...project, context, isWorkingTree: false }, options);
  const statuses = again.flatMap(({ report }) => report.checks);
  const unrepeatable = statuses.filter(({ reason }) => reason === NEEDS_WORKING_TREE || reason?.includes(OUTSIDE));
  if (statuses.some((one) => one.status === 'failed' && !unrepeatable.includes(one))) return undefined;
  const costs = await sharedCostsOf(again[0]?.project.context ?? context);
  return {
    findings: findingsIn(again).map(counted),
    references: Math.max(0, ...again.map(({ report }) => report.referencesChecked)),
    tokens: Object.fromEntries(costs.map(({ host, tokens }) => [host, tokens])),
    unrepeatable: unique(unrepeatable.map(({ id }) => id)),
    asked: [...asked.values()],
  };
}
