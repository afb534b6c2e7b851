import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CheckOptions } from '../workflows/check.ts';
import type { Invocation } from './command.ts';
import { usageError } from './invocation.ts';

/** What `check` and `fix` look at. */
export type ScopeFlags = Pick<
  CheckOptions,
  'paths' | 'only' | 'skip' | 'all' | 'docs' | 'user' | 'since' | 'trust' | 'checks'
> & {
  /** The words of the command that fixes these findings, where that is not `fix`. */
  command?: string[];
};

export function addSelectionFlags(command: Command): Command {
  return command
    .option('--only <ids>', 'run only these checks or categories (comma-separated)', collect)
    .option('--skip <ids>', 'leave out these checks or categories', collect)
    .option('--all', 'include findings of severity info')
    .option('--docs', 'check all tracked Markdown, not only what agents load');
}

export function addScopeFlags(command: Command): Command {
  return addSelectionFlags(command)
    .argument('[path...]', 'only these files and folders; any Markdown file can be named')
    .option('--user', 'include the agent files in your home folder')
    .option('--trust', "let the project's own tools run, this once")
    .option('--since <rev>', 'only what became stale since the merge base with this revision');
}

export function addCollectFlags(command: Command): Command {
  return command
    .addOption(new Option('--execute', 'apply without asking').conflicts(['dryRun', 'savePlan']))
    .option('--dry-run', 'only show what would change; never ask')
    .option('--save-plan <file>', 'save the plan for "apply", and change nothing');
}

export function needsSubcommand(parent: Command): void {
  parent
    .allowExcessArguments()
    .helpCommand(true)
    .action((_, { args: [word] }: Command) => {
      const names = parent
        .createHelp()
        .visibleCommands(parent)
        .flatMap((one) => (one.name() === 'help' ? [] : one.name()))
        .join(', ');
      throw usageError(
        word === undefined ? `"${parent.name()}" needs a subcommand.` : `Unknown command "${parent.name()} ${word}".`,
        `Choose from: ${names}.`,
      );
    });
}

export function failOnOption(): Option {
  return new Option('--fail-on <level>', 'exit 1 on findings of this severity or worse')
    .choices(['error', 'warning', 'never'])
    .default('error');
}

export function positiveNumber(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0 || Number(text) > 86_400)
    throw new InvalidArgumentError('It must be a number above 0, and at most 86400');
  return Number(text);
}

/** Takes a flag that is repeated, or a list with commas. An empty value is kept, so that it is refused later. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

export function checkOptionsOf({ cwd, now, env, progress }: Invocation, flags: ScopeFlags): CheckOptions {
  const { paths, only, skip, all, docs, user, since, trust, checks } = flags;
  return { cwd, now, env, onProgress: progress.update, paths, only, skip, all, docs, user, since, trust, checks };
}
