import { type Command, Option } from 'commander';
import type { Choose } from './command.ts';
import { wholeNumber } from './flag-values.ts';
import { addCollectFlags, allOption, findingOption, needlessExecuteOption } from './flags.ts';
import { withoutSubcommand } from './subcommands.ts';

/** Declares the subcommands of `reflections`. */
export function declareReflections(parent: Command, choose: Choose): void {
  parent
    .command('read')
    .description('print the newest entries, within the bounds that HARNESS.md sets')
    .option('--all', 'every active entry')
    .option('--include-archived', 'the archived entries too')
    .option('--about <text>', 'the entries on this topic, the most relevant first')
    .option('--max-bytes <size>', 'stop before the entries exceed this size', wholeNumber)
    .action((flags) => choose(async (call) => (await import('./commands/reflections/read.ts')).read(call, flags)));

  parent
    .command('add')
    .description("write an entry, in the log's own layout")
    .requiredOption('--task <text>', 'what was being done')
    .requiredOption('--surprise <text>', 'what was unexpected')
    .option('--proposal <text>', 'what future agents should know')
    .option('--improvement <text>', 'what would have made it easier')
    .option('--signal <word>', 'context, instruction, workflow, failure or none')
    .option('--constraint <text>', 'a rule that would have prevented it')
    .option('--agent <name>', 'who did the task')
    .option('--date <day>', 'by default today')
    .addOption(needlessExecuteOption())
    .action(({ execute, ...flags }) =>
      choose(async (call) => (await import('./commands/reflections/add.ts')).add(call, flags)),
    );

  const lesson = ['lesson', 'section'];
  parent
    .command('promote')
    .description("write an entry's lesson to AGENTS.md and mark it promoted, or close it")
    .argument('<entry>', 'its id from "read", its date, or the name of its fragment')
    .option('--lesson <text>', "by default the entry's Proposal")
    .option('--section <heading>', 'the section of AGENTS.md; by default GOTCHAS')
    .addOption(
      new Option('--close <reason>', 'close it without a promotion').conflicts([...lesson, 'agedOut', 'supersededBy']),
    )
    .addOption(new Option('--aged-out', 'close it as too old to matter').conflicts([...lesson, 'supersededBy']))
    .addOption(new Option('--superseded-by <entry>', 'close it in favour of another entry').conflicts(lesson))
    .addOption(needlessExecuteOption())
    .action((entry, flags) =>
      choose(async (call) => (await import('./commands/reflections/promote.ts')).promote(call, entry, flags)),
    );

  addCollectFlags(parent.command('archive').description('archive the entries whose Promoted line verifies')).action(
    (flags) => choose(async (call) => (await import('./commands/reflections/archive.ts')).archive(call, flags)),
  );

  parent
    .command('review')
    .description('show the evidence on old entries that were never promoted; changes nothing')
    .option('--older-than <days>', "by default the rule's Threshold, or 180", wholeNumber)
    .action((flags) => choose(async (call) => (await import('./commands/reflections/review.ts')).review(call, flags)));

  addCollectFlags(
    parent
      .command('consolidate')
      .description('merge duplicates, flag contradictions, index topics, and offer to prune'),
  )
    .option('--session', 'only the quick pass: duplicates, contradictions and the index')
    .addOption(findingOption())
    .addOption(allOption())
    .action((flags) =>
      choose(async (call) => (await import('./commands/reflections/consolidate.ts')).consolidate(call, flags)),
    );

  withoutSubcommand(parent);
}
