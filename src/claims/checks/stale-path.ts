import type { Check } from '../../core/check.ts';
import { judgeKind } from '../engine/judge.ts';
import { outcomeOfKinds } from '../engine/outcome.ts';
import { listedMember } from '../kinds/listed-member.ts';
import { staleReferencesOf } from '../paths/stale-references.ts';

export const stalePath: Check = {
  id: 'stale-path',
  category: 'documentation',
  summary: 'The instructions name a file or folder that is not there.',
  explanation: `Reads paths in inline code, prose, tables, code blocks, tree diagrams and front matter. A path is fine if it resolves from the file's folder, a folder above it, a folder named nearby or a preceding \`cd\`, or if an existing path ends with it.

- **error**: git shows the commit that moved or deleted it, and the line has not been touched since.
- **warning**: it once existed and the line was edited later; or it never existed, and a near twin or its folder does.
- **info**: the text gives it as an example, as optional, as something to create, or as part of another project.

In a table or list of one folder's members, a bare name that the folder lacks is a warning, even without its extension if history shows that it went.

A path that git ignores is not reported, nor is one that its sentence calls gone.

The fix is safe when the finding is an error and the content can be followed to exactly one present path. It is for review where the text may speak of another time, branch, machine or project.`,
  needs: [],

  find: (context) => outcomeOfKinds(context, [staleReferencesOf(context, 'path'), judgeKind(context, listedMember)]),
};
