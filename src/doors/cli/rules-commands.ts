import { type Command, InvalidArgumentError, Option } from 'commander';
import { UNATTENDED, type Unattended } from '../../core/policy/policy.ts';
import { ACTION_ADDRESS } from '../../formats/github-workflows.ts';
import { type Choose, FORMATS } from './command.ts';
import { aboveZero, seconds } from './flag-values.ts';
import { addCollectFlags, allOption, failOnOption, findingOption, needlessExecuteOption } from './flags.ts';
import { withoutSubcommand } from './subcommands.ts';

export function declareRules(parent: Command, choose: Choose): void {
  parent
    .command('add')
    .description('write a new rule; on a terminal, asks for what is missing')
    .argument('[name]', "the rule's name")
    .option('--what <text>', 'what it checks')
    .addOption(
      new Option('--frequency <period>', 'by default weekly').choices([
        'daily',
        'weekly',
        'fortnightly',
        'monthly',
        'quarterly',
        'manual',
      ]),
    )
    .addOption(
      new Option('--enforcement <kind>', 'by default deterministic if it has a tool').choices([
        'deterministic',
        'agent',
      ]),
    )
    .option('--tool <command>', 'the command that carries it out')
    .option('--auto-fix', 'let a run apply and commit its safe fixes')
    .addOption(needlessExecuteOption())
    .action((name, flags) => choose(async (call) => (await import('./commands/rules/add.ts')).add(call, name, flags)));

  withoutSubcommand(parent, () => choose(async (call) => (await import('./commands/rules/list.ts')).list(call)));
}

export function declareRun(command: Command, choose: Choose): void {
  addCollectFlags(command)
    .argument('[rule...]', 'names or ids; by default all that are enabled')
    .option('--due', 'only rules that have not run in their calendar period')
    .option('--no-commit', 'apply fixes, and leave them uncommitted')
    .option('--issues', 'keep a GitHub issue for what stays unfixed')
    .option('--agent <agent>', 'let claude, codex or a command of your own do the agent rules')
    .option('--unconfined', 'let claude or codex run where it cannot be kept from reading your other files')
    .option('--budget <usd>', 'the most that Claude Code may spend on one rule; by default 1', aboveZero)
    .option('--timeout <seconds>', 'the most time for one command or agent; by default 600', seconds)
    .option('--trust', "let the rules' commands and the project's own tools run, this once")
    .addOption(findingOption())
    .addOption(allOption())
    .addOption(failOnOption())
    .action((names, flags) =>
      choose(async (call) => (await import('./commands/run.ts')).run(call, names, flags), FORMATS),
    );
}

export function declareInit(command: Command, choose: Choose): void {
  command
    .option('--workflow', 'instead, add a scheduled workflow and a gate for pull requests')
    .addOption(
      new Option('--action <ref>', 'where the Action is, as OWNER/NAME[@REF]; by default where this copy came from')
        .implies({ workflow: true })
        .argParser(actionRef),
    )
    .addOption(
      new Option('--hooks [host]', 'instead, add the session hooks; by default for the hosts that the project uses')
        .choices(['claude', 'codex'])
        .conflicts('workflow'),
    )
    .addOption(new Option('--user', 'add the hooks to your own settings, for every project').conflicts('workflow'))
    .addOption(
      new Option('--unattended <what>', 'let the hooks change this without asking (repeatable); none withdraws it')
        .argParser(unattended)
        .conflicts('workflow'),
    )
    .addOption(needlessExecuteOption())
    .action((flags) => choose(async (call) => (await import('./commands/init.ts')).init(call, flags)));
}

function unattended(text: string, earlier: (Unattended | 'none')[] = []): (Unattended | 'none')[] {
  const words = [...UNATTENDED, 'none'] as const;
  const chosen = text.split(',').map((word) => words.find((one) => one === word.trim()));
  if (chosen.includes(undefined)) throw new InvalidArgumentError(`Choose from: ${words.join(', ')}`);
  return [...earlier, ...chosen.flatMap((one) => one ?? [])];
}

function actionRef(text: string): string {
  if (!ACTION_ADDRESS.test(text)) throw new InvalidArgumentError('Write it as OWNER/NAME, OWNER/NAME@REF or ./PATH');
  return text;
}
