import type { Check } from '../../core/check.ts';
import { judgeKind } from '../engine/judge.ts';
import { outcomeOfKinds } from '../engine/outcome.ts';
import { folderList } from '../kinds/folder-list.ts';
import { subcommandList } from '../kinds/subcommand-list.ts';

export const incompleteList: Check = {
  id: 'incomplete-list',
  category: 'documentation',
  summary: 'A tree, table or list was complete, and now lacks a member.',
  explanation: `Say that a table names all five skills of the project, and a sixth is added: the table now hides it.

Reads lists of three or more members of one folder: files, folders, modules, skills, commands, subagents or packages. A list may be a drawn tree, a table, bullets, or names on a folder's own line. Tables of a program's subcommands count too. History must show that the list stood there, complete, when the first missing member came.

- **warning**: members of the same sort have come since, and the file names them nowhere. A long tree counts as complete even if it left out a few from the start.
- **info**: the list may be a selection: its heading says so, it never was quite complete, it is a few names in brackets, it lists other things too, it may show the project of a plugin's user, or nothing says which folder it is about. So are bullet lists in pages that are no agent files, and bullets or lines that had left something out before and now lack one more.

Tests, index files and hidden files are never expected. Lists of the project's root and other lists within a sentence are not judged.

There is no fix, since a new row needs a description. Add the members, or end the list with \`...\` to say that it is open.`,
  needs: [],

  find: (context) => outcomeOfKinds(context, [judgeKind(context, folderList), judgeKind(context, subcommandList)]),
};
