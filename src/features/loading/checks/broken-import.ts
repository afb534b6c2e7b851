import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { brokenImports } from '../context/broken-imports.ts';

export const brokenImport: Check = {
  id: 'broken-import',
  category: 'harness',
  summary: 'An `@import` or a symbolic link loads nothing.',
  explanation: `Resolves each \`@path\` as its host does. Claude Code and Gemini CLI start from the folder of the file that holds it, so a path that works only from the root is broken. Cursor starts from the workspace.

- **error**: the file is not there, it lies beyond the host's last hop (4 in Claude Code, 5 in Gemini CLI), or a link to an agent file or folder leads nowhere.
- **warning**: the import closes a cycle, names a folder, or has punctuation stuck to it.
- **info**: the text gives it as an example or as optional.

Package names, user names and files that git ignores are not reported.

The fix is safe when the file's content can be followed to one present name, or when the file exists from exactly one other folder. A similar name is only suggested.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await brokenImports(context), 'no instruction files');
  },
};
