import type { Command } from 'commander';
import type { Choose } from './command.ts';
import { fromZero } from './flag-values.ts';
import { addCollectFlags, needlessExecuteOption } from './flags.ts';
import { withoutSubcommand } from './subcommands.ts';

export function declareStore(parent: Command, choose: Choose): void {
  addCollectFlags(
    parent
      .command('housekeeping')
      .description('remove duplicates, orphans and old metrics, mend links, and list what needs a person'),
  )
    .option('--archive', 'move all but decisions, open entries and the newest 200 to the archive')
    .option('--stale-days <days>', 'after which a provisional decision is stale; by default 7', fromZero)
    .option('--metrics-retention-days <days>', 'after which a metric goes; by default 30', fromZero)
    .option('--promote-provisionals', 'make the stale provisional decisions active')
    .option('--staleness-review', 'list records whose files or branch are gone')
    .option('--merge-sweep', 'list records of branches that were deleted since the last sweep')
    .option('--dedup-relations', 'fold relations that are repeated')
    .option('--amend-candidates', 'propose files for decisions that name none')
    .option('--compact-archives', "drop the junk of an old archiver's loop from the archives")
    .option('--repair-entity-scopes', 'give each entity the scopes of its decisions')
    .option('--repair-index', 'add the decision files that the index lacks to it')
    .action((flags) =>
      choose(async (call) => (await import('./commands/store/housekeeping.ts')).housekeeping(call, flags)),
    );

  addCollectFlags(parent.command('archive-stale').description('archive decisions and entries'))
    .argument('[id...]', 'by default, the candidates of the staleness review')
    .option('--reason <text>', 'for the record')
    .action((ids, flags) =>
      choose(async (call) => (await import('./commands/store/archive-stale.ts')).archive(call, ids, flags)),
    );

  parent
    .command('unarchive')
    .description('give archived decisions their earlier status back')
    .argument('<id...>', 'of the decisions')
    .option('--reason <text>', 'for the record')
    .addOption(needlessExecuteOption())
    .action((ids, flags) =>
      choose(async (call) => (await import('./commands/store/acts.ts')).restore(call, ids, flags)),
    );

  parent
    .command('amend')
    .description('add files or symbols to a decision')
    .argument('<id>', 'of the decision')
    .option('--add-affected-files <path...>', 'files that it concerns')
    .option('--add-affected-symbols <name...>', 'functions and classes that it concerns')
    .option('--reason <text>', 'for the record')
    .option('--agent-id <name>', 'who amends it; by default main')
    .addOption(needlessExecuteOption())
    .action((id, flags) => choose(async (call) => (await import('./commands/store/acts.ts')).extend(call, id, flags)));

  withoutSubcommand(parent);
}
