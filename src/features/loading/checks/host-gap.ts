import type { Check } from '../../../core/check.ts';
import { discover } from '../../../documents/discover.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { misreadInstructions } from '../context/misread.ts';
import { hiddenInstructions } from '../gaps/hidden-instructions.ts';
import { instructionGaps } from '../gaps/instruction-gaps.ts';
import { serverGaps } from '../gaps/server-gaps.ts';
import { skillGaps } from '../gaps/skill-gaps.ts';

export const hostGap: Check = {
  id: 'host-gap',
  category: 'harness',
  summary: 'One host loads instructions, skills or MCP servers that another does not.',
  explanation: `Compares the hosts that the project is set up for, which their own files show: \`CLAUDE.md\`, \`.codex/config.toml\`, \`.cursor/rules\` and the like. Each gap is one finding, however many files fall into it.

- **warning**: a host in use misses the project's main instruction file, nested \`AGENTS.md\` files or servers. A \`CLAUDE.md\` keeps Claude Code from reading any \`AGENTS.md\`, and an \`AGENTS.override.md\` keeps Codex from reading the one beside it. Claude Code, Codex and Gemini CLI cannot read a file that is in UTF-16.
- **info**, where the gap may be meant:
  - The host misses skills, which are often written for one host.
  - It has a guide of its own of 2,000 characters or more, or is told in prose to read the file.
  - It misses only what lies in another host's folder, and has skills of its own or nothing but an instruction file.
  - It seems out of use: the main instructions have changed ten times since its own files did, and recent commits do not name it.
  - It misses a server. That is a warning after all if the instructions name the server, or the host has at least half of the others in \`.mcp.json\`.

An import, a link, a copy and a generated file all close a gap. So does a path that git ignores, which a script is taken to make.

The fix, for review, adds the import or the link. A gap that may be meant has none. No file is imported into a guide, or into a file that repeats or contradicts it.`,
  needs: [],

  async find(context) {
    const found = await Promise.all([
      instructionGaps(context),
      skillGaps(context),
      serverGaps(context),
      misreadInstructions(context),
      hiddenInstructions(context),
    ]);
    const files = (await discover(context)).agentFiles.map(({ path }) => path);
    return outcomeInScope(context, { observations: found.flat(), files, problems: [] }, 'no instruction files');
  },
};
