import type { CheckContext } from '../../../core/check.ts';
import type { Project } from '../../../engine/project.ts';
import { listingBytesOf, setupsOf, skillsLoadedBy, tokensIn } from '../../../features/loading/index.ts';
import { loadSkillReport } from '../../../features/skills/index.ts';
import { LIMITS } from '../../../formats/hosts/hosts.ts';
import { isOn } from '../../../formats/hosts/rules.ts';
import type { Section, SkillCost } from '../../../report/html/health.ts';

const NO_SKILLS = 'No host finds a skill in this project.';

/** Use is known only with `--user`, which lets us read the transcripts. */
export async function skillCostsOf(
  { root, context, isWorkingTree }: Project,
  env: NodeJS.ProcessEnv,
): Promise<Section<SkillCost>> {
  if (!context.personal || !isWorkingTree) {
    const rows = await listedSkills(context);
    const note = 'Their use is unknown. With --user, a check of the working tree counts it in your transcripts.';
    return rows.length > 0 ? { rows, note } : { absence: NO_SKILLS };
  }
  const { judged, hosts } = await (await loadSkillReport()).openSkillReport({
    cwd: root,
    env,
    now: context.now,
  });
  const rows = judged.map(
    ({ skill: { name, tokens }, state, uses, opportunity }): SkillCost => ({
      name,
      tokens,
      use: opportunity + uses > 0 ? { state, uses, opportunity } : undefined,
    }),
  );
  const note = hosts.length > 0 ? undefined : 'Their use is unknown: there is no transcript of Claude Code or Codex.';
  return rows.length > 0 ? { rows, note } : { absence: NO_SKILLS };
}

async function listedSkills(context: CheckContext): Promise<SkillCost[]> {
  const skills = (await Promise.all(setupsOf(context).map(({ host }) => skillsLoadedBy(context, host)))).flat();
  return [...new Map(skills.map((skill) => [skill.id, skill])).values()].map((skill) => ({
    name: skill.id,
    tokens: isOn(skill.frontMatter, 'disable-model-invocation')
      ? 0
      : tokensIn(listingBytesOf(skill, LIMITS.claudeListingCharacters)),
  }));
}
