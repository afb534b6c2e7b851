import type { Command } from 'commander';
import type { Choose } from './command.ts';
import { addCollectFlags, needlessExecuteOption } from './flags.ts';
import { usageError } from './invocation.ts';
import { withoutSubcommand } from './subcommands.ts';

const ACTS = {
  mute: 'take skills out of the listing; you can still call them by name',
  unmute: 'put muted skills back in the listing',
  restore: 'bring archived skills back, with a new probation',
  adopt: 'let skills that were written by hand be archived like learned ones',
  pin: 'keep skills, however little they are used',
  unpin: 'let pinned skills be judged again',
};

export function declareSkills(parent: Command, choose: Choose): void {
  parent.option(
    '--evidence <dir>',
    'for the table and archive: add the counts that teammates have exported into this folder',
  );
  const shared = (): { evidence?: string } => parent.opts();
  parent.hook('preAction', (_, command) => {
    if (shared().evidence === undefined || command === parent || command.name() === 'archive') return;
    throw usageError(`"skills ${command.name()}" takes no --evidence.`, 'It is for "skills" and "skills archive".');
  });

  addCollectFlags(parent.command('archive').description('move skills to where no host loads them'))
    .argument('[name...]', 'by default, the managed skills that are dormant or outcompeted')
    .action((names, flags) =>
      choose(async (call) =>
        (await import('./commands/skills/archive.ts')).archive(call, names, { ...flags, ...shared() }),
      ),
    );

  for (const act of ['mute', 'unmute', 'restore', 'adopt', 'pin', 'unpin'] as const) {
    parent
      .command(act)
      .description(ACTS[act])
      .argument('<name...>', 'or a path, where two skills have one name')
      .addOption(needlessExecuteOption())
      .action((names) => choose(async (call) => (await import('./commands/skills/acts.ts'))[act](call, names)));
  }

  parent
    .command('index')
    .description('print the index of managed skills that a session starts with')
    .action(() => choose(async (call) => (await import('./commands/skills/list.ts')).index(call)));

  parent
    .command('export')
    .description("print this project's counts, for your teammates; --output writes them to a file")
    .action(() => choose(async (call) => (await import('./commands/skills/list.ts')).exportCounts(call)));

  withoutSubcommand(parent, () =>
    choose(async (call) => (await import('./commands/skills/list.ts')).list(call, shared())),
  );
}
