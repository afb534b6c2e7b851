import { type Command, Help, type HelpConfiguration } from 'commander';

const format = Help.prototype.formatHelp;

/** Gives each command one line, and lists the commands before the flags that all of them share. */
export const HELP_LAYOUT: HelpConfiguration = {
  showGlobalOptions: true,
  subcommandTerm: (command) => (command.parent?.parent ? new Help().subcommandTerm(command) : command.name()),
  formatHelp(command: Command, help: Help): string {
    if (command.parent) return format.call(help, command, help);
    // Each half is formatted alone, so that long flags do not push the commands' text to the right.
    const half = (without: HelpConfiguration): string[] => {
      const own: Help = Object.assign(Object.create(help), without);
      return format.call(own, command, own).trimEnd().split('\n\n');
    };
    const flags = half({ visibleCommands: () => [] }).slice(-1);
    return `${[...half({ visibleOptions: () => [] }), ...flags].join('\n\n')}\n`;
  },
};
