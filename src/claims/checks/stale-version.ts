import type { Check } from '../../core/check.ts';
import { documentOutcome } from '../../documents/outcome.ts';
import { staleVersions } from '../versions/stale-versions.ts';

export const staleVersion: Check = {
  id: 'stale-version',
  category: 'documentation',
  summary: 'The instructions state a version that the project contradicts.',
  explanation: `Holds statements such as "Node.js 18+" and "React 18" against the manifests, lock files and toolchain files of npm, Python, Go and Rust, and against \`.tool-versions\` and mise. In a workspace, any package that agrees is enough.

- **error**: the release differs, and git shows the commit that moved the project on.
- **warning**: the release differs and history does not show why, or only the minor version differs.
- **info**: only the patch version differs.

A stated minimum is wrong only if the project refuses it. A sentence about a tool's past, an upgrade or an example is passed over.

The fix, for review, writes the manifest's version.`,
  needs: [],

  async find(context) {
    return documentOutcome(context, await staleVersions(context));
  },
};
