import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { missingTools } from '../tools/missing-tools.ts';

export const missingTool: Check = {
  id: 'missing-tool',
  category: 'harness',
  summary: 'A hook or a constraint needs a tool that the project does not provide.',
  explanation: `Takes the programs that hooks start, and those in the \`Tool\` field of deterministic constraints and rules. A tool counts as provided if the tree has it, or a manifest, toolchain file or CI workflow names it. Nothing is run, and a \`Tool\` that is prose is passed over.

- **error**: a manifest once had it and no longer does, or a constraint's script was deleted.
- **warning**: nothing provides it, no guide mentions it, and it is not on PATH.
- **info**: it merely is not on this machine's PATH.

A command that tests for its tool first is fine. There is no fix.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await missingTools(context), 'no hooks or constraints');
  },
};
