import { stopCleanlyOnSignals } from '../../core/apply/signals.ts';
import { connectFeatures } from '../extensions.ts';
import { EXIT, exitCodeOf } from './exit-codes.ts';
import { invocationOf } from './invocation.ts';
import { deliver, painterFor, warn } from './output.ts';
import { CommandLine } from './program.ts';
import { Progress } from './progress.ts';

async function main(args: string[]): Promise<number> {
  connectFeatures();
  const commandLine = new CommandLine(args[0] ?? 'check');
  const progress = new Progress();
  stopCleanlyOnSignals(async (message) => {
    progress.stop();
    const { printable } = await import('../../report/printable.ts');
    await warn(`${printable(message)}\n`);
  });
  try {
    const command = commandLine.parse(args);
    if (typeof command === 'string') {
      await deliver(command);
      return EXIT.done;
    }
    const invocation = await invocationOf(commandLine.commonFlags, command.formats, progress);
    const outcome = await command.run(invocation);
    const output = await outcome.render(invocation.format, painterFor(invocation.output));
    progress.stop();
    await deliver(output, invocation.output);
    return EXIT[outcome.status];
  } catch (error) {
    progress.stop();
    const { reportFailure } = await import('./failure.ts');
    await reportFailure(error, commandLine.commonFlags, commandLine.commandName);
    return exitCodeOf(error);
  }
}

// This is built into CommonJS, which has no top-level await.
void main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
