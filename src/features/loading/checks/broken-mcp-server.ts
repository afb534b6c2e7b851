import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { brokenServers } from '../servers/broken-servers.ts';

export const brokenMcpServer: Check = {
  id: 'broken-mcp-server',
  category: 'harness',
  summary: 'An MCP server cannot start, because its script is gone.',
  explanation: `Reads the MCP configuration of every host, and of plugins. No server is started, and no value of \`env\` or \`headers\` is printed, not even in a diff.

- **error**: the script is missing or not executable.
- **warning**: it is named by a path in one person's checkout.
- **info**: it is missing and looks built or installed, as \`dist/index.js\` does.

Repointing to a renamed script is a safe fix, and removing the server is for review. A similar name is only suggested. \`~/.claude.json\` is never edited, since Claude Code rewrites it while it runs.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await brokenServers(context), 'no MCP servers');
  },
};
