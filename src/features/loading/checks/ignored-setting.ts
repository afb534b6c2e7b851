import type { Check } from '../../../core/check.ts';
import { notePathPattern, searching } from '../../../core/recording.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { settingsFilesOf } from '../../../documents/settings.ts';
import { UNREAD_PLACES } from '../../../formats/hosts/unread-places.ts';

export const ignoredSetting: Check = {
  id: 'ignored-setting',
  category: 'harness',
  summary: 'A host ignores a setting, a permission rule or a whole file of settings.',
  explanation: `Reads each host's settings as that host does. Each finding says what the host does then, and with which version that was checked. A key that is merely unknown is not reported.

- **error**, for any of these:
  - A value of the wrong shape, or syntax that the host refuses, makes it drop the whole file or not start.
  - A list or an object is lost because its key stands twice.
  - A \`deny\` or \`ask\` rule matches nothing, as \`Write(PATH)\` does.
  - A setting names a script or a file that is not there.
- **warning**, for any of these:
  - A key is misspelt, stands in the wrong place, or counts only in another file.
  - An \`allow\` rule matches nothing, or a rule names a script or a server that has moved or gone.
  - A model is retired.
  - A file lies where its host never looks.
- **info**: the dead \`allow\` rule is in \`settings.local.json\`, or another rule does its work. Or a script names the misplaced file, and may pass it on.

Following a renamed script, or making it executable, is a safe fix. Every other fix, and each of a permission rule, is for review. No value of \`env\` or \`headers\` is printed.`,
  needs: [],

  async find(context) {
    const names = (await settingsFilesOf(context)).map(({ name }) => name);
    for (const { path } of UNREAD_PLACES) notePathPattern(path);
    const strays = searching(() => context.snapshot.paths.files)
      .filter((path) => path[0] === '.' || !path.includes('/'))
      .concat(context.userFiles.files)
      .flatMap((path) => UNREAD_PLACES.filter((place) => place.path.test(path)).map((place) => ({ path, place })));
    const observations =
      names.length + strays.length === 0
        ? []
        : await (await import('../settings/ignored-settings.ts')).ignoredSettings(context, strays);
    return outcomeInScope(context, { observations, files: names, problems: [] }, 'no settings');
  },
};
