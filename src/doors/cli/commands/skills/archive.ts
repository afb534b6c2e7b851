import { amount } from '../../../../core/text/phrases.ts';
import {
  archivePlan,
  archiveSummary,
  forgiveArchived,
  isArchivable,
  isShared,
  type Judged,
  named,
  type SkillReport,
  shouldGo,
} from '../../../../features/skills/index.ts';
import { planJson } from '../../../../report/json.ts';
import { printable } from '../../../../report/printable.ts';
import { protectionLines } from '../../../../report/protections.ts';
import { noteLines } from '../../../../report/text.ts';
import { collectPlan } from '../../collect.ts';
import { collectedOutcome } from '../../collected-outcome.ts';
import type { Invocation, Outcome } from '../../command.ts';
import type { CollectFlags } from '../../command-line.ts';
import { painterFor } from '../../output.ts';
import { judgedBy, skillJson, skillReportFor } from './list.ts';

export async function archive(
  invocation: Invocation,
  names: string[],
  { evidence, ...flags }: CollectFlags & { evidence?: string },
): Promise<Outcome> {
  const skillReport = await skillReportFor(invocation, { evidence, writes: flags.execute });
  const going = names.length > 0 ? named(skillReport, names) : skillReport.judged.filter(isArchivable);
  const staying = names.length > 0 ? [] : skillReport.judged.filter((one) => shouldGo(one) && !isArchivable(one));
  const plan = await archivePlan(
    skillReport,
    going.map(({ skill }) => skill),
  );
  const whyKept = ({ skill }: Judged): string =>
    `${skill.isManaged ? skill.onlyByName : 'it was written by hand'}, so it is archived only by name`;
  const paint = painterFor(invocation.output);
  const doubts = (names.length > 0 ? [] : skillReport.judged).flatMap(({ skill: { name, doubt } }) =>
    doubt ? `${name} was not judged: ${doubt}.` : [],
  );
  const notes = [...skillReport.notes, ...doubts, ...going.flatMap((one) => cautionsOn(skillReport, one))];
  const preview = (): string[][] => [
    going.map(({ skill, state, reason }) => printable(`${skill.name} (${skill.layer}, ${state}): ${reason}`)),
    [
      ...planJson(plan).flatMap(({ path, to }) => (to ? paint('dim', printable(`move ${path} to ${to}`)) : [])),
      ...protectionLines(plan, paint),
    ],
    staying.map((one) => printable(`${one.skill.name} is ${one.state}, and stays: ${whyKept(one)}`)),
    noteLines(notes, paint),
  ];
  const extent = amount(going.length, 'skill');
  const run = await collectPlan(invocation, flags, {
    root: skillReport.project.root,
    plan,
    preview,
    question: `Archive ${extent}?`,
    outlook: `Would archive ${extent}`,
    nothing: 'No skill to archive.',
    command: ['skills', 'archive', ...names, ...(evidence === undefined ? [] : ['--evidence', evidence])],
    summary: `Archived ${extent}`,
    record: archiveSummary(going),
  });
  if (run.runId !== undefined) forgiveArchived(skillReport, going);
  const result = {
    archived: going.map(skillJson),
    kept: staying.map((one) => ({ name: one.skill.name, reason: whyKept(one) })),
    people: skillReport.people,
  };
  return collectedOutcome(run, { plan, notes, preview, json: { result } });
}

export function mentionNotes({ facts }: SkillReport, { skill: { name, mentions, namedBy } }: Judged): string[] {
  const skills = facts.skills
    .filter(({ real }) => namedBy.includes(real))
    .map(({ aliases }) => `${aliases[0]?.path}/SKILL.md`);
  return mentions.length + skills.length > 0 ? [`${name} is mentioned in ${[...mentions, ...skills].join(', ')}.`] : [];
}

function cautionsOn(skillReport: SkillReport, judged: Judged): string[] {
  const { name } = judged.skill;
  const team = `${name} is committed, and was ${judgedBy(skillReport.people)}. --evidence adds the counts of teammates.`;
  return [...mentionNotes(skillReport, judged), ...(isShared(judged) ? [team] : [])];
}
