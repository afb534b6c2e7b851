import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { contextBudget as measure } from '../context/budget.ts';

export const contextBudget: Check = {
  id: 'context-budget',
  category: 'harness',
  summary: 'A host cuts off instructions that are over its size limit.',
  explanation: `Adds up what each host loads at every start: instruction files, their imports, rules that always apply and the list of skills.

- **error**: lines are lost in a host that the project is set up for. Codex reads 32,768 bytes from the root down to the working folder, unless \`project_doc_max_bytes\` is set. Windsurf reads 12,000 characters of a rule. Claude Code skips a file over 4 MiB.
- **warning**: Codex cuts the file at the root, and only recent commits show that it is used here; or Claude Code shortens a skill's description.
- **info**: Codex would cut a file, and nothing shows that it is used there. Also each host's total, in bytes and in tokens, at four bytes to a token.

There is no fix: what to drop is the author's choice.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await measure(context), 'no instruction files');
  },
};
