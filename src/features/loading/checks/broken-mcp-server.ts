import type { Check, CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { jsonRemoval } from '../../../documents/json-removal.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import type { Server } from '../../../formats/hosts/servers.ts';
import { rejectedSettings } from '../context/misread.ts';
import { launchesOfWords } from '../launch/launches.ts';
import { describeScriptFault, findScriptFault } from '../launch/script-fault.ts';
import { relativeInPlugin } from '../servers/plugin-paths.ts';
import { CLAUDE_STATE, type ServerFile, serverFilesOf } from '../servers/server-files.ts';

export const brokenMcpServer: Check = {
  id: 'broken-mcp-server',
  category: 'harness',
  summary: 'An MCP server cannot start, because its script is gone or its host refuses the entry.',
  explanation: `Reads the MCP configuration of every host, and of plugins. No server is started, and no value of \`env\` or \`headers\` is printed, not even in a diff.

- **error**: the file cannot be parsed, the script is missing or not executable, or the entry has a shape that its host refuses, such as a \`url\` without a \`type\` in \`.mcp.json\`. The finding says whether the host skips the server or the file, or does not start.
- **warning**, for any of these:
  - The servers stand under another host's key, or the entry has a key or a variable that its host ignores.
  - The script is named by a path in one person's checkout, or in a plugin by a relative path.
  - Claude Code skips the whole \`.mcp.json\`, since it has a comment or a trailing comma, or is in UTF-16.
- **info**: the script is missing and looks built or installed, as \`dist/index.js\` does.

Repointing to a renamed script is a safe fix, and removing the server is for review. A similar name is only suggested. \`~/.claude.json\` is never edited, since Claude Code rewrites it while it runs.`,
  needs: [],

  async find(context) {
    const [servers, rejected] = await Promise.all([brokenServers(context), rejectedSettings(context, 'servers')]);
    const hasFiles = (await serverFilesOf(context)).serverFiles.length > 0;
    const misshapen = hasFiles
      ? await (await import('../settings/host-files.ts')).shapeObservations(context, 'servers')
      : [];
    const observations = [...rejected, ...misshapen, ...servers.observations];
    return outcomeInScope(context, { ...servers, observations }, 'no MCP servers');
  },
};

async function brokenServers(context: CheckContext): Promise<Examined> {
  const { serverFiles, unparsed, problems } = await serverFilesOf(context);
  const filled = serverFiles.filter(({ servers }) => servers.length > 0);
  // Several hosts may read one file through links.
  const distinct = filled.filter(
    (one) => one.file.path === CLAUDE_STATE || one === filled.find(({ file }) => file === one.file),
  );
  const found = await Promise.all(distinct.flatMap((one) => one.servers.map((server) => judge(context, one, server))));
  return {
    observations: [...unparsed, ...found.filter((one) => one !== undefined)],
    files: distinct.map(({ file }) => file.path),
    problems,
  };
}

async function judge(
  context: CheckContext,
  { file, origin, settings }: ServerFile,
  server: Server,
): Promise<Observation | undefined> {
  const relative = settings.host === 'claude' ? await relativeInPlugin(context, file, origin, server) : undefined;
  if (relative) return relative;
  const isShared = context.snapshot.paths.hasFile(file.path);
  for (const launch of launchesOfWords(server.words, server.folder === undefined ? [] : [server.folder])) {
    const fault = await findScriptFault(context, origin, launch, { file: file.path, isShared });
    if (!fault) continue;
    // The search for the script's name must not stray into `env`.
    const keys = [...server.keys, server.hasArgs && launch.script !== server.words[0] ? 'args' : 'command'];
    const found = await describeScriptFault(fault, file, keys, `the MCP server "${server.name}"`);
    if (file.path === CLAUDE_STATE) return { ...found, fix: fault.fix };
    const isRemovable = fault.kind === 'missing' && fault.severity === 'error' && !fault.heir;
    const removal = isRemovable
      ? await jsonRemoval(file, [server.keys], server.keys.length - 1, [{ path: fault.script.path, state: 'absent' }])
      : undefined;
    return { ...found, fix: found.fix ?? removal };
  }
  return undefined;
}
