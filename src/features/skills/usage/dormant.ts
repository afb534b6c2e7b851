import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { shellWord } from '../../../core/text/shell-word.ts';
import type { Personal } from '../../../core/usage.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { creationAnchors } from './creation-dates.ts';
import { type Facts, type SkillFacts, watchedIn } from './facts.ts';
import { gatherFacts } from './gather.ts';
import { type Judged, judgeSkills, shouldGo } from './judge-skills.ts';

export async function dormantSkills(context: CheckContext, personal: Personal): Promise<CheckOutcome> {
  const facts = await gatherFacts(context, personal);
  const judged = facts.skills.length > 0 ? judge(facts, personal) : [];
  const fileOf = ({ aliases }: SkillFacts): string =>
    `${(aliases.find(({ isLink }) => !isLink) ?? aliases[0])?.place}/SKILL.md`;
  const observations = judged.filter(shouldGo).map(
    ({ skill, state, reason }): Observation => ({
      severity: 'warning',
      ...{ file: fileOf(skill), line: 1, column: 1, subject: skill.name },
      message: `the skill ${skill.name} is ${state}`,
      evidence: [
        { text: reason },
        {
          text: `it costs about ${skill.tokens} tokens a session, which \`harness-gc skills mute ${shellWord(skill.name)}\` saves`,
        },
      ],
    }),
  );
  const files = judged.filter(({ state }) => state !== 'unknown').map(({ skill }) => fileOf(skill));
  return outcomeInScope(
    context,
    { observations, files, problems: [] },
    judged.length > 0 ? 'no transcript shows which skills were offered' : 'no skills',
  );
}

function judge(facts: Facts, personal: Personal): Judged[] {
  const usage = personal.usage(watchedIn(facts));
  const anchors = new Map([...usage.anchors, ...creationAnchors(facts, usage, personal)]);
  return judgeSkills(facts, { ...usage, anchors }, personal).judged;
}
