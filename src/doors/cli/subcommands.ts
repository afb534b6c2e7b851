import type { Command } from 'commander';
import { didYouMean } from '../../core/policy/spelling.ts';
import { usageError } from './invocation.ts';

export function subcommandsOf(parent: Command): Command[] {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== 'help');
}

/** Says what a command does when no subcommand follows it. Without `list`, one must. */
export function withoutSubcommand(parent: Command, list?: () => void): void {
  parent
    .allowExcessArguments()
    .helpCommand(true)
    .action((_, { args: [word] }: Command) => {
      if (list && (word === undefined || word === 'list')) return list();
      const names = subcommandsOf(parent).map((command) => command.name());
      throw word === undefined
        ? usageError(`"${parent.name()}" needs a subcommand.`, `Choose from: ${names.join(', ')}.`)
        : usageError(`Unknown command "${parent.name()} ${word}".`, didYouMean(word, names));
    });
}
