import { nameOf } from '../../../../core/paths.ts';
import type { Plan } from '../../../../core/plan/plan.ts';
import { listed } from '../../../../core/text/phrases.ts';
import type { SkillFacts } from '../../../../features/skills/index.ts';
import {
  archivedSkills,
  findSkill,
  listPlan,
  mutePlan,
  named,
  restorePlan,
  type SkillReport,
  startAnew,
  unmutePlan,
} from '../../../../features/skills/index.ts';
import { planJson } from '../../../../report/json.ts';
import { applyNow, planningAfresh } from '../../apply-now.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { mentionNotes } from './archive.ts';
import { skillReportFor } from './list.ts';

type Act = (invocation: Invocation, names: string[]) => Promise<Outcome>;

function act(
  command: string,
  done: string,
  planFor: (skillReport: SkillReport, skills: SkillFacts[]) => Promise<Plan>,
): Act {
  return planningAfresh(async (invocation, names) => {
    const skillReport = await skillReportFor(invocation, { writes: true });
    const judged = named(skillReport, names);
    const skills = judged.map(({ skill }) => skill);
    const plan = await planFor(skillReport, skills);
    const which = listed(skills.map(({ name }) => name));
    const notes = [
      ...skillReport.notes,
      ...(command === 'mute' ? judged.flatMap((one) => mentionNotes(skillReport, one)) : []),
    ];
    return applyNow(
      invocation,
      { root: skillReport.project.root, notes },
      {
        command: `skills ${command}`,
        summary:
          plan.operations.length > 0
            ? `${done} ${which}, in ${listed([...new Set(planJson(plan).map(({ path }) => path))])}`
            : `${which}: already ${done.toLowerCase()}`,
        plan,
        result: { skills: skills.map(({ name, layer, mentions }) => ({ name, layer, mentions })) },
      },
    );
  });
}

export const mute = act('mute', 'Muted', mutePlan);
export const unmute = act('unmute', 'Unmuted', unmutePlan);
export const adopt = act('adopt', 'Adopted', (skillReport, skills) =>
  listPlan(
    skillReport,
    skills.filter(({ isManaged }) => !isManaged),
    'adopted',
    true,
  ),
);
export const pin = act('pin', 'Pinned', (skillReport, skills) => listPlan(skillReport, skills, 'pinned', true));
export const unpin = act('unpin', 'Unpinned', (skillReport, skills) => listPlan(skillReport, skills, 'pinned', false));

export const restore: Act = planningAfresh(async (invocation, names) => {
  const skillReport = await skillReportFor(invocation, { writes: true });
  const all = archivedSkills(skillReport.project.context);
  const archived = [
    ...new Set(
      names.map((name) =>
        findSkill(all, name, (one) => [one.name, ...one.parts.map(({ path }) => path)], 'archived skill'),
      ),
    ),
  ];
  const origins = archived.flatMap(({ parts }) => parts.map(({ origin }) => origin));
  const restored = [...new Set(origins.map(nameOf))];
  const outcome = await applyNow(
    invocation,
    { root: skillReport.project.root, notes: skillReport.notes },
    {
      command: 'skills restore',
      summary: `Restored ${listed(restored)}, with a new probation`,
      plan: await restorePlan(skillReport, archived),
      result: { skills: restored.map((name) => ({ name })) },
    },
  );
  const after = await skillReportFor(invocation);
  startAnew(
    after,
    after.judged.filter(({ skill }) => skill.aliases.some(({ place }) => origins.includes(place))),
  );
  return outcome;
});
