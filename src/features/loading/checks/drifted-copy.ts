import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { driftedCopies } from '../copies/drifted-copies.ts';

export const driftedCopy: Check = {
  id: 'drifted-copy',
  category: 'harness',
  summary: 'Two instruction files were copies, and now say different things.',
  explanation: `Compares the files that play one part for different hosts, such as \`CLAUDE.md\` and \`AGENTS.md\`, passage by passage. Wrapping, emphasis, comments, front matter and the hosts' own names do not count.

- **warning**: the files once agreed, or at least as many passages are the same as differ. The finding quotes the differences, and names the commit at which the files parted. Rules, skills and generated files are reported only if history shows that they once agreed.
- **info**: they never agreed, and differ in most of the passages that they share.

Links, identical copies, a file that imports the other, and a section about one host are fine.

There is no fix: only a person knows which text is right.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await driftedCopies(context), 'no instruction files');
  },
};
