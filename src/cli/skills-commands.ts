import type { Command } from 'commander';
import type { Choose } from './command.ts';
import { usageError } from './invocation.ts';
import { addCollectFlags } from './scope-flags.ts';

const ACTS = {
  mute: 'take skills out of the listing; you can still call them by name',
  unmute: 'put muted skills back in the listing',
  restore: 'bring archived skills back, with a new probation',
  adopt: 'let skills that were written by hand be archived like learned ones',
  pin: 'keep skills, however little they are used',
  unpin: 'let pinned skills be judged again',
};

export function declareSkills(parent: Command, choose: Choose): void {
  parent.option('--evidence <dir>', 'add the counts that teammates have exported into this folder');
  const shared = (): { evidence?: string } => parent.opts();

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
      .argument('<name...>')
      .option('--execute', 'not needed: this acts at once, and `undo` takes it back')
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

  parent.allowExcessArguments().action((_, { args: [word], commands }: Command) => {
    if (word !== undefined && word !== 'list')
      throw usageError(
        `Unknown command "skills ${word}".`,
        `Choose from: ${commands.map((command) => command.name()).join(', ')}.`,
      );
    choose(async (call) => (await import('./commands/skills/list.ts')).list(call, shared()));
  });
}
