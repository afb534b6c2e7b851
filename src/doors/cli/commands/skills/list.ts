import { resolve } from 'node:path';
import { amount, listed } from '../../../../core/text/phrases.ts';
import { startCostsOf } from '../../../../features/loading/index.ts';
import type { Terms } from '../../../../features/skills/index.ts';
import {
  type ArchivedSkill,
  archivedSkills,
  catalogueOf,
  exportOf,
  type Item,
  indexLines,
  isArchivable,
  isShared,
  type Judged,
  openSkillReport,
  type SkillReport,
  type SkillReportOptions,
  shouldGo,
} from '../../../../features/skills/index.ts';
import { HOSTS } from '../../../../formats/hosts/hosts.ts';
import { serialize } from '../../../../report/json.ts';
import { tableLines } from '../../../../report/table.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { commandLine } from '../../command-line.ts';
import { plainOutcome } from '../../plain-outcome.ts';
import { tuneForShortRun } from '../../short-run.ts';
import { catalogueLines, listCostLines, remarksOn } from './catalogue-text.ts';

export function skillReportFor(
  invocation: Invocation,
  { evidence, writes }: Pick<SkillReportOptions, 'evidence' | 'writes'> = {},
): Promise<SkillReport> {
  invocation.progress.update('Reading transcripts');
  return openSkillReport({
    ...invocation,
    writes,
    evidence: evidence === undefined ? undefined : resolve(invocation.cwd, evidence),
  });
}

export async function list(invocation: Invocation, flags: { evidence?: string }): Promise<Outcome> {
  await tuneForShortRun();
  const skillReport = await skillReportFor(invocation, flags);
  const { judged, requests, people, hosts, facts } = skillReport;
  const archived = archivedSkills(skillReport.project.context);
  const others = skillReport.others.filter((other) => !archived.some(({ name }) => name === other.name));
  const skills = [...judged.map(skillJson), ...archived.map(archivedJson)];
  const settings = { project: settingsJson(facts.terms.project), global: settingsJson(facts.terms.global) };
  const rows = [
    ...judged.map(({ skill, state, opportunity, maturity, uses, views, tally, reason }) => [
      ...[skill.name, skill.layer, state, opportunity < maturity ? `${opportunity}/${maturity}` : String(opportunity)],
      ...[String(uses), String(views), tally.lastUse?.slice(0, 10) ?? '', String(skill.tokens), reason],
    ]),
    ...archived.map(({ name, layer, parts }) => [name, layer, 'archived', '', '', '', '', '', `in ${parts[0]?.path}`]),
  ];
  const { items, notes: caveats } = await catalogueOf(skillReport);
  const notes = [...skillReport.notes, ...caveats];
  const start = await startCostsOf(skillReport.project.context);
  const isUseKnown = judged.some(({ state, uses, views }) => state !== 'unknown' || uses + views > 0) || requests > 0;
  const isJudged = ({ file }: Item): boolean =>
    judged.some(({ skill }) => skill.aliases.some(({ place }) => `${place}/SKILL.md` === file));
  // What the catalogue cannot read, and what is archived, has its row in the table of use all the same.
  const useRows = rows.filter(
    (_, at) => isUseKnown || !items.some(({ kind, name }) => kind === 'skill' && name === judged[at]?.skill.name),
  );
  const table = [
    ...(useRows.length > 0
      ? [
          ...tableLines([
            ['Skill', 'Layer', 'State', 'Offered', 'Uses', 'Views', 'Last use', 'Tokens', 'Why'],
            ...useRows,
          ]),
          '',
        ]
      : []),
    ...catalogueLines(items.filter((item) => !isUseKnown || !isJudged(item) || remarksOn(item).length > 0)),
  ];
  return plainOutcome({
    json: { notes, result: { skills, catalogue: items, requests, people, hosts, settings, others } },
    lines: [
      ...(table.length > 0 ? table : ['No skills are installed here, or in your home folder.']),
      ...notes.map((note) => `note: ${note}`),
      ...listCostLines(start),
      ...summaryOf({ ...skillReport, others }),
      ...adviceOn(invocation, skillReport, flags.evidence),
      ...(items.some(({ deadReferences }) => deadReferences.length > 0)
        ? [`For the evidence on dead references: ${commandLine(invocation.cwd, 'check')}`]
        : []),
    ],
  });
}

export async function index(invocation: Invocation): Promise<Outcome> {
  const lines = indexLines((await skillReportFor(invocation)).facts);
  return plainOutcome({
    json: { result: { index: lines.join('\n') } },
    lines: lines.length > 0 ? lines : ['No skill is managed, so the index is empty.'],
  });
}

export async function exportCounts(invocation: Invocation): Promise<Outcome> {
  const { judged, requests } = await skillReportFor(invocation);
  const counts = exportOf(judged, requests, invocation.env);
  return { status: 'done', render: (format) => serialize(format === 'json' ? { version: 1, result: counts } : counts) };
}

export function skillJson({ skill, state, reason, opportunity, maturity, uses, views, tally }: Judged): object {
  const { name, layer, aliases, isManaged: managed, isCommitted: committed, tokens, mentions } = skill;
  const { channels, lastUse = null, nameOnly } = tally;
  return {
    name,
    layer,
    state,
    managed,
    opportunity,
    uses,
    views,
    maturity,
    channels,
    lastUse,
    nameOnly,
    tokens,
    reason,
    committed,
    paths: aliases.map(({ path }) => path),
    mentions,
  };
}

function settingsJson({ maturity, capacity, isReviewSuspended }: Terms): object {
  return { maturity, capacity, graduationSuspended: isReviewSuspended };
}

function archivedJson({ name, layer, parts }: ArchivedSkill): object {
  return {
    name,
    layer,
    state: 'archived',
    managed: false,
    opportunity: 0,
    uses: 0,
    views: 0,
    tokens: 0,
    reason: 'no host loads it',
    paths: parts.map(({ path }) => path),
  };
}

function summaryOf({ requests, people, hosts, others }: SkillReport): string[] {
  const unused = others.filter(({ uses }) => uses === 0).length;
  const seen =
    hosts.length > 0
      ? `Observed${requests === 0 ? ', in other projects only' : ''}: ${listed(hosts.map((host) => HOSTS[host].name))}. Use in other hosts is unknown.`
      : 'No transcripts of Claude Code or Codex were found for this project, so use is unknown.';
  return [
    `${amount(requests, 'request')} in this project${people > 1 ? `, by ${people} people` : ''}.`,
    seen,
    ...(others.length > 0
      ? [
          `Sessions here also listed ${amount(others.length, 'skill')} from elsewhere, such as plugins and hosts, ${unused} of them never used here. --json has them.`,
        ]
      : []),
  ];
}

export function judgedBy(people: number): string {
  return people === 0
    ? 'judged without a transcript of this project'
    : `judged by the sessions of only ${amount(people, 'person', 'people')}`;
}

function adviceOn({ cwd }: Invocation, { judged, people }: SkillReport, evidence: string | undefined): string[] {
  const [managed, lost] = [judged.filter(isArchivable), judged.filter(shouldGo)];
  const names = lost.filter((one) => !managed.includes(one)).map(({ skill }) => skill.name);
  const shared = lost.filter(isShared).map(({ skill }) => skill.name);
  return [
    ...(shared.length > 0
      ? [
          `Committed, and ${judgedBy(people)}: ${listed(shared)}. --evidence adds the counts that teammates make with "skills export".`,
        ]
      : []),
    ...(names.length > 0
      ? [
          `To stop paying for a skill, and still call it by name: ${commandLine(cwd, 'skills', 'mute', ...names.slice(0, 5))}`,
        ]
      : []),
    ...(managed.length > 0
      ? [
          `${amount(managed.length, 'managed skill')} can be archived: ${commandLine(cwd, 'skills', 'archive', ...(evidence ? ['--evidence', evidence] : []))}`,
        ]
      : []),
  ];
}
