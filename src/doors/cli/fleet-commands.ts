import { type Command, Option } from 'commander';
import type { Choose } from './command.ts';
import { list, processes, seconds } from './flag-values.ts';
import { addSelectionFlags, failOnOption } from './flags.ts';
import { withoutSubcommand } from './subcommands.ts';

export function declareFleet(parent: Command, choose: Choose): void {
  const queue = (description: string): Option => new Option('--queue <url>', description).env('HARNESS_GC_QUEUE');
  const workers = (): Option =>
    new Option(
      '--workers <count>',
      'repositories to check at a time on this machine; by default one for each core',
    ).argParser(processes);

  addSelectionFlags(parent.command('check').description('check the last commit of each repository'))
    .argument('[source...]', 'folders, git URLs, or files that list them')
    .option('--github-org <name>', 'add the repositories of this organisation or user (repeatable)', list)
    .addOption(workers())
    .addOption(queue('share the work through this Redis or Valkey server'))
    .option('--timeout <seconds>', 'the most time for one repository, its fetch included', seconds, 600)
    .addOption(failOnOption())
    .action((sources, flags) =>
      choose(
        async (call) => (await import('./commands/fleet/check.ts')).check(call, sources, flags),
        ['text', 'json', 'html'],
      ),
    );

  parent
    .command('worker')
    .description('take jobs from a queue until stopped')
    .addOption(queue('the Redis or Valkey server').makeOptionMandatory())
    .addOption(workers())
    .action((flags) => choose(async (call) => (await import('./commands/fleet/worker.ts')).worker(call, flags)));

  // The worker process that `fleet check` and `fleet worker` start, one for each repository that they check at a time.
  parent
    .command('process', { hidden: true })
    .action(() => choose(async (call) => (await import('./commands/fleet/process.ts')).serve(call)));

  withoutSubcommand(parent);
}
