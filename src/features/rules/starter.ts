// The rules that `init` writes, and that `run` uses in a project without any.

import type { CheckContext } from '../../core/check.ts';
import { discover } from '../../documents/discover.ts';
import { isMarkdown } from '../../documents/document.ts';
import { memoryFoldersOf } from '../../documents/memory-folders.ts';
import { Reader } from '../../documents/reader.ts';
import type { NewRule } from '../../formats/harness-md/write-rules.ts';
import { directDependencies, languageOf, projectToolsOf, sourcesOf } from '../code/index.ts';
import { assessmentsOf, hasLog } from '../memory/index.ts';
import { type KnownRule, knownRuleFor } from './catalogue.ts';
import { CONVENTION_FILES, type Lineage, OBJECTION_RECORDS, ONBOARDING, PROMPTS } from './schedule/derivations.ts';
import { snapshotsOf } from './schedule/snapshots.ts';
import { passedSunsets } from './schedule/sunsets.ts';

type Applies = (context: CheckContext) => boolean | Promise<boolean>;
type Starter = [name: string, applies: Applies, text: string, more?: Partial<NewRule>];

const hasSnapshots: Applies = (context) => snapshotsOf(context).length > 0;
const hasMarkdown: Applies = ({ snapshot }) => snapshot.paths.files.some(isMarkdown);
const hasImports: Applies = (context) => sourcesOf(context).filter(languageOf).length > 1;
const hasDependencies: Applies = async (context) => (await directDependencies(context, new Reader(context))).length > 0;
const hasDerived =
  (lineage: Lineage): Applies =>
  async (context) =>
    (await lineage.derivationsIn(context)).length > 0;

const MONTHLY = { frequency: 'monthly' } as const;
const FIXED = { autoFix: true };

const starters = (): Starter[] => [
  [
    'Documentation freshness',
    hasMarkdown,
    'Whether Markdown names paths, commands, links or symbols that are gone',
    FIXED,
  ],
  [
    'Outdated version numbers',
    async (context) => (await hasMarkdown(context)) && hasDependencies(context),
    'Whether Markdown gives other versions than the manifests do',
  ],
  [
    'Harness integrity',
    async (context) => (await discover(context)).agentFiles.some(({ name }) => !/harness\.md$/i.test(name)),
    'Whether instructions, hooks, skills and servers load and work as they are written',
  ],
  [
    'Memory entropy',
    async (context) => hasLog(context) || (await memoryFoldersOf(context)).length > 0,
    'Whether memory repeats or contradicts itself, or its index is wrong',
  ],
  [
    'Store housekeeping',
    ({ snapshot }) => snapshot.entry('.twining') !== undefined,
    'Whether the store has duplicates, orphans, or records that need a person',
  ],
  [
    'Reflection log archival of promoted entries',
    hasLog,
    'Whether a reflection with a verified promotion is still in the active log',
    FIXED,
  ],
  [
    'Reflection log aged-out review',
    hasLog,
    'Whether a reflection older than 180 days was neither promoted nor closed',
    MONTHLY,
  ],
  ['Reflection-driven regression detection', hasLog, 'Whether one surprise recurs and no constraint covers it'],
  [
    'Assessment gap analysis',
    (context) => assessmentsOf(context).length > 0,
    'Whether a gap of the newest assessment is covered by nothing',
    MONTHLY,
  ],
  ['Snapshot staleness', hasSnapshots, 'Whether the newest health snapshot is older than its cadence allows'],
  ['Observability archive', hasSnapshots, 'Whether a health snapshot is older than 180 days', { ...MONTHLY, ...FIXED }],
  [
    'Redirect sunset',
    async (context) => (await passedSunsets(context)).files.length > 0,
    'Whether a redirect has outlived its sunset date',
    MONTHLY,
  ],
  [
    'Onboarding document staleness',
    hasDerived(ONBOARDING),
    'Whether the onboarding guide is behind its sources',
    MONTHLY,
  ],
  ['Convention file sync', hasDerived(CONVENTION_FILES), 'Whether the rules of other hosts are behind this file'],
  ['Command-prompt sync', hasDerived(PROMPTS), 'Whether a command changed and its prompt did not, or the reverse'],
  [
    'Objection record freshness',
    hasDerived(OBJECTION_RECORDS),
    'Whether a spec changed after its objections were recorded',
  ],
  ['Dependency currency', hasDependencies, 'Whether a dependency has a known vulnerability, or is far behind'],
  [
    'Style drift',
    async (context) => (await projectToolsOf(context)).some(({ writes }) => writes),
    "Whether files have skipped the project's formatter",
    FIXED,
  ],
  [
    'Layer boundary compliance',
    ({ policy }) => policy.layers.length > 0,
    'Whether an import crosses the declared layers',
  ],
  ['Circular dependency detection', hasImports, 'Whether modules import each other in a circle', MONTHLY],
  ['Dead code', hasImports, 'Whether a file or an export is used by nothing', MONTHLY],
];

export async function starterRules(context: CheckContext): Promise<NewRule[]> {
  const rules = starters().map(async ([name, applies, text, more]): Promise<NewRule[]> => {
    const entry = await knownRuleFor(name);
    if (!entry || !(await applies(context))) return [];
    return [
      { name, text, frequency: 'weekly', enforcement: 'deterministic', tool: toolOf(entry), autoFix: false, ...more },
    ];
  });
  return (await Promise.all(rules)).flat();
}

export function toolOf({ checks, docs }: KnownRule): string {
  return `\`harness-gc check --only ${checks.join(',')}${docs ? ' --docs' : ''}\``;
}
