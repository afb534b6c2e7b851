import type { Check } from '../../../core/check.ts';

export const dormantSkill: Check = {
  id: 'dormant-skill',
  category: 'memory',
  summary: 'A skill has had its chance, and is not used.',
  explanation: `Needs \`--user\`, since it reads your transcripts. \`harness-gc skills\` shows all the counts.

- **warning**: the model was offered the skill in 100 requests (300 for one in your home), and it was never used or read.
- **warning**: more skills that agents wrote, or that you adopted, are in use than \`skills.capacity\` allows, and this one is used least.

A skill that is pinned, or that an instruction file, a subagent, a hook or a workflow names, is fine. There is no fix: \`skills mute\` and \`skills archive\` act on it.`,
  needs: ['working-tree'],

  async find(context) {
    if (!context.personal)
      return { observations: [], files: [], skipped: 'it reads your transcripts, so it needs --user' };
    return (await import('../usage/dormant.ts')).dormantSkills(context, await context.personal());
  },
};
