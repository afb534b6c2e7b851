import type { Check } from '../../core/check.ts';
import { documentOutcome } from '../../documents/outcome.ts';
import { judgeClaims } from '../engine/judge.ts';
import { dependency } from '../kinds/dependency.ts';
import { withoutTrace } from '../versions/traces.ts';

export const staleDependency: Check = {
  id: 'stale-dependency',
  category: 'documentation',
  summary: 'The instructions name a package or a tool that the project has dropped.',
  explanation: `Finds a package, a tool or a git submodule that left its manifest while the text named it: in inline code, in bold, or in prose by its product name, as "GrumPHP" for \`phpro/grumphp\`. It reads the same manifests as \`stale-version\`.

Nothing is reported while another manifest, a lock file, a file's name, a setting or a line of code still has the name, or when the sentence tells of the replacement. Skills, commands and subagents are not read, since they often serve other projects too.

- **warning**: git shows the commit that dropped it.
- **info**: the text forbids it, tells of the past or gives it as an example, or the line was edited after that commit.

There is no fix, since the sentence has to be written anew.`,
  needs: ['history'],

  async find(context) {
    const { found, references, problems } = await judgeClaims(context, dependency);
    // The search of all code comes last, and once, since it costs the most.
    const gone = await withoutTrace(
      context,
      found.map(({ claim }) => claim.written),
    );
    const observations = found.filter(({ claim }) => gone.has(claim.written)).map(({ observation }) => observation);
    return documentOutcome(context, { observations, references, problems });
  },
};
