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
- **warning**, for any of these:
  - The line was edited since that commit.
  - The line is untouched, but gives the path as an example, as optional, as something to create or as part of another project.
  - A folder, or a file name without its folder, is gone and nothing has taken its place.
  - The line was written later, and the file has moved, or is listed or run as if it were there.
  - The path never existed, but a nearly equal path does, such as \`lib/cart.ts\` for \`lib/cart.js\`. Or its folder does, and it stands in a tree or a command, or the text rightly names another file of that folder.
- **info**: the text rules the path out or shows it in a sample. Or it gives it as an example or the like, or tells of the past, in a line that was written or edited later. Or such a line has only the end of the old path, in the middle of a sentence. Or the path's whole package left the project.

A path that git ignores is not reported, nor is one that its sentence calls gone. Where most of a file's paths are dead, the findings share one cause. Instructions at the root whose paths mostly never existed get one warning.

The fix is safe when the finding is an error and the content can be followed to exactly one present path. It is for review where the text may speak of another time, branch, machine or project. A similar name is a suggestion, and no fix. So is the new path if the line or its list already has it, if an entry left the folder of its list, if a script changed its language, or if a warning is about an example or about less than the whole path.`,
  needs: [],

  find: (context) => outcomeOfKinds(context, [staleReferencesOf(context, 'path'), judgeKind(context, listedMember)]),
};
