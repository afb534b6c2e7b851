import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { invalidSkills } from '../skill-files/invalid-skills.ts';

export const invalidSkill: Check = {
  id: 'invalid-skill',
  category: 'harness',
  summary: 'A skill or subagent does not load, or loads without what it needs.',
  explanation: `Holds each skill to the rules of the hosts that find it. Claude Code needs no front matter and forgives unquoted text; the other hosts and skill installers want valid YAML with a name and a description.

- **error**: the front matter cannot be read or lacks a key that its host requires, or a subagent preloads a skill that was removed.
- **warning**: only strict parsers reject the front matter; a support file is missing; the skill lies where no host looks; or another skill, command or subagent has its name. With \`--user\`, that includes a personal skill that shadows the project's.
- **info**: the fault matters only to hosts that the project is not set up for.

Quoting a plain one-line value is a safe fix, and so is following a skill's rename. Moving a file is for review, and is not offered while a workflow or a script names its path.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await invalidSkills(context), 'no skills or subagents');
  },
};
