import type { Check, CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { settingsFilesOf } from '../../../documents/settings.ts';
import { rejectedSettings } from '../context/misread.ts';
import { hookFilesOf } from '../hooks/hook-files.ts';

export const brokenHook: Check = {
  id: 'broken-hook',
  category: 'harness',
  summary: 'A hook cannot start, never fires, or cannot do its job.',
  explanation: `Reads the hooks of Claude Code (settings, plugins, and the front matter of skills and subagents), Codex, Cursor, Copilot, Gemini CLI, Windsurf and Cline, and their scripts in shell, Python and JavaScript. No hook is ever run. The message says what the host does: it skips the hook, ignores the whole file, or blocks every call.

- **error**, for any of these:
  - The file cannot be parsed.
  - The host rejects the entry's shape, or its event is misspelt. In Cursor, Windsurf and Cline these are warnings.
  - Its matcher or its \`if\` can match nothing, as \`edit|write\` for the tools \`Edit\` and \`Write\`.
  - Its script, a package script or a file that the script imports is missing.
  - The script is not executable, has Windows line ends or goes to the wrong interpreter.
  - The script takes its input from a variable that the host never sets, or refuses with JSON that the host throws away.
- **warning**, for any of these:
  - Its event belongs to another host or to git, or a key stands where it is ignored.
  - An empty alternative, as in \`Edit||Write\`, makes its matcher match everything.
  - Its script is found only from the project's root, only on one person's machine, or only while the plugin's path has no spaces.
  - The script needs bash and gets sh, or reads a field that the input does not have.
  - It is meant to block and cannot, since it exits with 1, runs in the background or ends in \`|| true\`.
  - It prints a plain reminder that nobody is shown.
  - The instructions rely on a hook that is not in the settings.
  - Claude Code or Codex skips the settings file, since it has a comment or a trailing comma, or is in UTF-16.
- **info**: its event is merely unknown, its timeout seems to be in milliseconds, or its script is missing and git ignores it, so it may be built or installed later.

A command that tests for its script first, or ends in \`|| true\`, may lack that script.

Repointing to a renamed file is a safe fix, and so is making a script executable, unless it was so once and may have been switched off on purpose. All other fixes are for review, since they make a hook run or block that did not before. They are mending a shape, a matcher, line ends, a field or an exit status, naming a script from the project's root, and removing the entries of a deleted script. A similar name is only suggested, and so is an event's right name where its hooks would still not run.`,
  needs: [],

  async find(context) {
    const [hooks, rejected] = await Promise.all([brokenHooks(context), rejectedSettings(context, 'hooks')]);
    return outcomeInScope(context, { ...hooks, observations: [...rejected, ...hooks.observations] }, 'no hooks');
  },
};

async function brokenHooks(context: CheckContext): Promise<Examined> {
  const { hookFiles, unparsed, problems } = await hookFilesOf(context);
  const cline = [
    ...context.snapshot.paths.children('.clinerules/hooks'),
    ...context.userFiles.children('~/Documents/Cline/Hooks'),
  ];
  const judged =
    hookFiles.length > 0
      ? await (await import('../hooks/judge-hooks.ts')).judgeHooks(context, hookFiles)
      : { observations: await mentionsWithoutHooks(context), files: [] };
  const ofCline = await Promise.all(
    cline.map(async (path) => (await import('../hooks/cline-hooks.ts')).judgeClineHook(context, path) ?? []),
  );
  return {
    observations: [...unparsed, ...judged.observations, ...ofCline.flat()],
    files: [...hookFiles.map(({ file }) => file.path), ...judged.files, ...cline],
    problems,
  };
}

/** The instructions may still rely on a hook that was taken out, or was never put in. */
async function mentionsWithoutHooks(context: CheckContext): Promise<Observation[]> {
  const mayHaveHad =
    context.snapshot.paths.hasFolder('.claude/hooks') ||
    (await settingsFilesOf(context)).some(({ hasHooks }) => hasHooks);
  return mayHaveHad ? (await import('../hooks/scripts/unwired.ts')).unwiredHooks(context, [], []) : [];
}
