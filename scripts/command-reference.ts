import type { Command } from 'commander';
import { examplesOf } from '../src/doors/cli/examples.ts';
import { CommandLine, wordsOf } from '../src/doors/cli/program.ts';
import { subcommandsOf } from '../src/doors/cli/subcommands.ts';

/** Each command before its subcommands. */
export function allCommands(parent: Command = new CommandLine().program): Command[] {
  return subcommandsOf(parent).flatMap((command) => [command, ...allCommands(command)]);
}

export function commandReference(): string {
  const { program } = new CommandLine();
  const commands = subcommandsOf(program);
  const groups = [...new Set(commands.map((command) => command.helpGroup()))].map((group) => {
    const rows = commands
      .filter((command) => command.helpGroup() === group)
      .map((command) => row(`[\`${command.name()}\`](#${command.name()})`, command.summary() || command.description()));
    return [`| ${group.replace(/:$/, '')} | |`, '|---|---|', ...rows].join('\n');
  });
  const parts = [
    '<!-- Generated from src/doors/cli by `npm run generate`. Do not edit. -->',
    '# Commands',
    '`--help` prints the same for any command. [Output](output.md) has the exit codes and the JSON.',
    'A bare `harness-gc` means `check`; to give it a path, write that word. Every path on the line is relative to `-C`.\n' +
      '`--now` takes a time such as `2026-03-02` or `2026-03-02T14:30:00Z`.',
    ...groups,
    'These flags go before or after any command.',
    ...flagTable(program),
    ...allCommands(program).flatMap(sectionOf),
  ];
  return `${parts.join('\n\n')}\n`;
}

function sectionOf(command: Command): string[] {
  const words = wordsOf(command);
  const hasSubcommands = subcommandsOf(command).length > 0;
  const examples = hasSubcommands ? [] : [['```sh', ...examplesOf(words), '```'].join('\n')];
  return [
    `${words.includes(' ') ? '###' : '##'} ${words}`,
    `${capitalised(command.description())}.`,
    ...flagTable(command),
    ...examples,
  ];
}

function flagTable(command: Command): string[] {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((one) =>
      row(`\`${one.name().toUpperCase()}${one.variadic ? '…' : ''}\``, one.description),
    ),
    ...command.options.map((option) => row(`\`${option.flags}\``, help.optionDescription(option))),
  ];
  return rows.length > 0 ? [['| Takes | Means |', '|---|---|', ...rows].join('\n')] : [];
}

function row(term: string, description: string): string {
  return `| ${term} | ${capitalised(description).replace(/--[a-z-]+(?: json)?|\$[A-Z_]+/g, '`$&`')} |`;
}

function capitalised(text: string): string {
  return text.replace(/^(?!text\b|context\b|session-)\w/, (letter) => letter.toUpperCase());
}
