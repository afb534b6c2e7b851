import type { CheckContext } from '../../core/check.ts';
import { StateStore } from '../../core/state.ts';
import { commandOf, type ProjectTool, type Trust } from '../../core/tools.ts';
import { openProject } from '../../engine/project.ts';
import { rulesIn } from '../../formats/harness-md/rules.ts';
import { Approvals } from '../../system/programs/approvals.ts';
import { ProjectTools } from '../../system/programs/project-tools.ts';
import { projectToolsOf } from '../code/index.ts';
import { commandOfRule } from './bind.ts';
import { ownHarness } from './rulebook.ts';

export interface TrustedCommand {
  command: string;
  /** What runs on a copy of the project, to plan a fix. */
  onCopy?: string;
  scripts: string[];
  status: Trust;
}

interface TrustOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  action: 'approve' | 'revoke' | 'show';
}

async function ruleCommandsOf(context: CheckContext): Promise<ProjectTool[]> {
  const harness = await ownHarness(context);
  const rules = harness ? rulesIn(harness).filter(({ isEnabled }) => isEnabled) : [];
  const commands = await Promise.all(rules.map(async (rule) => (await commandOfRule(context, rule)).command ?? []));
  return [...new Map(commands.flat().map((command) => [command.line, command])).values()];
}

/** Runs nothing. Returns the commands as they stand afterwards. */
export async function changeTrust({
  cwd,
  env,
  action,
}: TrustOptions): Promise<{ root: string; commands: TrustedCommand[] }> {
  const { root, context } = await openProject({ cwd, env });
  const { snapshot } = context;
  const approvals = new Approvals(StateStore.open(env), root);
  const tools = new ProjectTools({ root, onDisk: snapshot, env, approvals, trustsAll: false });
  const found = [...(await projectToolsOf(context)), ...(await ruleCommandsOf(context))];

  const hadAny = approvals.read().size > 0;
  const digests = new Map<string, string>();
  for (const tool of action === 'approve' ? found : []) {
    if ((await tools.trustIn(snapshot, tool)) !== 'not-installed')
      digests.set(commandOf(tool, tool.reads), await tools.digestOf(snapshot, tool));
  }
  if (action !== 'show' && (hadAny || digests.size > 0)) approvals.write(digests);

  const commands = found.map(async (tool) => ({
    command: commandOf(tool, tool.reads),
    onCopy: tool.writes && commandOf(tool, tool.writes),
    scripts: tool.scripts,
    status: await tools.trustIn(snapshot, tool),
  }));
  return { root, commands: await Promise.all(commands) };
}
