// The built-in checks that stand for a rule of a known name.

import { stalePath } from '../../claims/checks/stale-path.ts';
import type { Check, CheckContext } from '../../core/check.ts';
import type { Threshold } from '../../core/policy/policy.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { type Examined, outcomeInScope } from '../../documents/scope.ts';
import { checkIds } from '../../engine/extensions.ts';
import { plainName } from '../../formats/harness-md/rules.ts';
import { driftedCopy, scannerFaults } from '../loading/index.ts';
import { STORE_CHECKS } from '../twining/index.ts';
import { outdatedDerivatives } from './checks/outdated-derivative.ts';
import { CONVENTION_FILES, type Lineage, OBJECTION_RECORDS, ONBOARDING, PROMPTS } from './schedule/derivations.ts';
import { NO_AFFORDANCES, unreviewedAffordances } from './schedule/reviews.ts';
import { NO_SNAPSHOTS, staleSnapshot } from './schedule/snapshots.ts';
import { NO_SUNSETS, passedSunsets } from './schedule/sunsets.ts';

export interface KnownRule {
  /** The first is the usual one. */
  names: string[];
  /** Ids and categories. */
  checks: string[];
  /** For a check with several subjects, the part that this rule is about. */
  parts?: Record<string, Check['find']>;
  docs?: boolean;
  /** With `--agent`, it has the passages read that are due. */
  reviews?: boolean;
  /** Present if the checks do only part of what the name promises. Completes "built-in checks cover only". */
  covers?: string;
  /** The limit that the rule may give, and its unit in prose. */
  limit?: [Threshold, RegExp];
}

const dated = (
  find: (context: CheckContext) => Promise<Examined>,
  nothing: string,
): Pick<KnownRule, 'checks' | 'parts'> => ({
  checks: ['overdue'],
  parts: { overdue: async (context) => outcomeInScope(context, await find(context), nothing) },
});

const derived = (lineage: Lineage): Pick<KnownRule, 'checks' | 'parts'> => ({
  checks: ['outdated-derivative'],
  parts: { 'outdated-derivative': (context) => outdatedDerivatives(context, [lineage], lineage.nothing) },
});

const pathsOfAgentsFile: Check['find'] = async (context) =>
  locate(context.snapshot, 'AGENTS.md')
    ? stalePath.find({ ...context, scope: { ...context.scope, paths: ['AGENTS.md'] } })
    : { observations: [], files: [], skipped: 'no AGENTS.md' };

/** Files that are no copies of each other have not passed as copies. */
const driftedConventions: Check['find'] = async (context) => {
  const outcome = await driftedCopy.find(context);
  const hasSubject = outcome.observations.length > 0 || (await CONVENTION_FILES.derivationsIn(context)).length > 0;
  return hasSubject ? outcome : { ...outcome, files: [], skipped: CONVENTION_FILES.nothing };
};

const entries = (): KnownRule[] => [
  {
    names: ['Documentation freshness', 'Stale documentation check', 'Stale documentation', 'Stale references'],
    checks: [
      'stale-path',
      'stale-command',
      'stale-link',
      'stale-symbol',
      'stale-dependency',
      'incomplete-list',
      'stale-statement',
    ],
    docs: true,
    reviews: true,
    covers: 'the paths, commands, links, symbols and lists in Markdown',
  },
  { names: ['Instruction review'], checks: ['stale-statement'], reviews: true },
  { names: ['Outdated version numbers'], checks: ['stale-version'], docs: true },
  { names: ['Dependency currency'], checks: ['vulnerable-dependency', 'lagging-dependency'] },
  { names: ['Known vulnerabilities'], checks: ['vulnerable-dependency'] },
  { names: ['Major version lag'], checks: ['lagging-dependency'] },
  {
    names: ['Dependency age budget'],
    checks: ['lagging-dependency'],
    limit: ['libyears', /libyears?/],
    covers: "today's total",
  },
  { names: ['Snapshot staleness'], ...dated(staleSnapshot, NO_SNAPSHOTS) },
  { names: ['Redirect sunset'], ...dated(passedSunsets, NO_SUNSETS) },
  { names: ['Affordance review staleness'], ...dated(unreviewedAffordances, NO_AFFORDANCES) },
  { names: ['Observability archive'], checks: ['old-snapshot'] },
  { names: ['Onboarding document staleness'], ...derived(ONBOARDING) },
  { names: ['Command-prompt sync'], ...derived(PROMPTS), covers: 'which of a pair was committed last' },
  { names: ['Objection record freshness'], ...derived(OBJECTION_RECORDS), covers: 'the records of specs' },
  {
    names: ['Convention file sync'],
    checks: ['outdated-derivative', 'drifted-copy'],
    parts: { ...derived(CONVENTION_FILES).parts, 'drifted-copy': driftedConventions },
    covers: 'the names of constraints, the order of commits, and text that was copied',
  },
  {
    names: ['Secret scanner operational'],
    checks: ['missing-tool', 'leaked-secret'],
    parts: {
      'missing-tool': async (context) =>
        outcomeInScope(context, await scannerFaults(context), 'no constraint on secrets'),
    },
    covers: 'whether a scanner is provided and demanded, and secrets in the files that agents load',
  },
  { names: ['Constraint tool existence'], checks: ['missing-tool'] },
  { names: ['Hook script validity'], checks: ['broken-hook'], covers: 'what can be known without running a hook' },
  { names: ['Harness integrity'], checks: ['harness'] },
  {
    names: ['Convention drift'],
    checks: ['naming-drift', 'style-drift'],
    covers: 'the names of files, and formatting',
  },
  { names: ['Naming violations'], checks: ['naming-drift'], covers: 'the names of files' },
  { names: ['Style drift'], checks: ['style-drift'] },
  { names: ['Dead code'], checks: ['orphaned-file', 'unused-export'], covers: 'whole files and exports' },
  { names: ['Orphaned files'], checks: ['orphaned-file'] },
  { names: ['Unused exports'], checks: ['unused-export'] },
  { names: ['Layer boundary compliance'], checks: ['layer-violation'] },
  { names: ['Circular dependency detection', 'Circular dependencies'], checks: ['import-cycle'] },
  { names: ['Coupling trend'], checks: ['coupling-trend'] },
  { names: ['Module fan-in/fan-out'], checks: ['fan-out'], limit: ['fanOut', /dependencies|imports/] },
  { names: ['Complexity hotspots'], checks: ['hotspot'] },
  { names: ['File size growth'], checks: ['large-file'], limit: ['fileLines', /lines?/] },
  {
    names: ['Reflection-driven regression detection', 'Reflection patterns'],
    checks: ['recurring-surprise'],
    covers: 'surprises that share their words',
  },
  { names: ['Assessment gap analysis'], checks: ['assessment-gap'] },
  { names: ['Reflection log archival of promoted entries'], checks: ['promoted-reflection'] },
  { names: ['Reflection log aged-out review'], checks: ['aged-reflection'] },
  {
    names: ['Stale AGENTS.md'],
    checks: ['aged-reflection', 'stale-path'],
    parts: { 'stale-path': pathsOfAgentsFile },
    covers: 'old reflections, and the paths in AGENTS.md',
  },
  {
    names: ['Memory entropy'],
    checks: ['duplicate-memory', 'contradicted-memory', 'memory-index'],
    covers: 'duplicates, plain contradictions and indexes',
  },
  {
    names: ['Session retention', 'Retention sweep'],
    checks: ['expired-session'],
    covers: 'finding the expired sessions',
  },
  { names: ['Store housekeeping'], checks: STORE_CHECKS.map(({ id }) => id) },
];

/** The id of a check is a name too. */
export async function knownRuleFor(name: string): Promise<KnownRule | undefined> {
  const plain = plainName(name);
  const ofChecks = (await checkIds()).map((id) => ({ names: [id], checks: [id] }));
  return [...entries(), ...ofChecks].find(({ names }) => names.some((one) => plainName(one) === plain));
}

/** Why a rule of this name has nothing to tell, whoever runs it. */
export function retirementOf(name: string): string | undefined {
  return plainName(name) === plainName('Template currency')
    ? 'its plugin has retired this rule, which fired on releases that changed nothing'
    : undefined;
}
