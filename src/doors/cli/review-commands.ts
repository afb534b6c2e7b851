import { type Command, Option } from 'commander';
import type { Choose } from './command.ts';
import { aboveZero, processes, seconds, wholeNumber } from './flag-values.ts';
import { addCollectFlags } from './flags.ts';

export const READER_FORMATS = ['text', 'json', 'prompt'] as const;

/** For a command that hands passages to a model. `task` completes "let claude, codex or a command of your own". */
export function addReaderFlags(command: Command, task: string): Command {
  return command
    .addOption(new Option('--agent <agent>', `let claude, codex or a command of your own ${task}`).conflicts('answer'))
    .option('--answer <file>', 'take the answer of any other model to "--format prompt"; - is stdin')
    .option('--jobs <n>', 'how many requests the agent gets at once; by default 4', processes)
    .option('--max-cost <usd>', 'the most that Claude Code may spend on one request; by default 2', aboveZero)
    .option('--timeout <seconds>', 'the most time for one request; by default 600', seconds)
    .option('--unconfined', 'let claude or codex run where it cannot be kept from reading your other files');
}

export function declareReview(command: Command, choose: Choose): void {
  command
    .argument('[path...]', 'these files and folders, with any Markdown in them; by default what loads at every start')
    .option('--budget <tokens>', 'so much text this time, from all that agents load', wholeNumber);
  addCollectFlags(addReaderFlags(command, 'read the passages')).action((paths, flags) =>
    choose(async (call) => (await import('./commands/review.ts')).review(call, { ...flags, paths }), READER_FORMATS),
  );
}
