import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { rejectedSettings } from '../context/misread.ts';
import { brokenHooks } from '../hooks/broken-hooks.ts';

export const brokenHook: Check = {
  id: 'broken-hook',
  category: 'harness',
  summary: 'A hook cannot start, or never fires.',
  explanation: `Reads the hooks of Claude Code (settings, plugins, and the front matter of skills and subagents), Codex, Cursor, Copilot, Gemini CLI, Windsurf and Cline. No hook is ever run.

- **error**: its script or package script is missing or not executable, its event is misspelt, its entry has the wrong shape, or its matcher can match nothing. The message says so when the failure blocks tool calls or prompts, as a missing Python script does.
- **warning**: its event is unknown, one alternative of its matcher is dead, or its script is named by a path in one person's checkout. So is a settings file that Claude Code or Codex skips, since it has a comment or a trailing comma, or is in UTF-16.
- **info**: its script is missing and git ignores it, so it may be built or installed later.

A command that tests for its script first, or ends in \`|| true\`, is fine.

Repointing to a renamed script is a safe fix, and so is making a script executable, unless it was so once and may have been switched off. Removing the entries of a deleted script, naming a script from the project's root, and mending the letter case of an event or a matcher, are for review. A similar name is only suggested.`,
  needs: [],

  async find(context) {
    const [hooks, rejected] = await Promise.all([brokenHooks(context), rejectedSettings(context)]);
    return outcomeInScope(context, { ...hooks, observations: [...rejected, ...hooks.observations] }, 'no hooks');
  },
};
