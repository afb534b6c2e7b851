// The entry of the `harness-gc` command. It prints a kept answer, or else loads either the hook or the command line.

import { printKeptOutput } from './cli/kept-output.ts';

/** A hook runs in every session and must never exit with a usage error, so it does not pass through the command line. */
function isHook(args: string[]): boolean {
  const command = args.find(
    (arg, at) => !arg.startsWith('-') && !/^-(?:C|-now|-format|-output)$/.test(args[at - 1] ?? ''),
  );
  return command === 'hook' && !args.includes('--help') && !args.includes('-h');
}

async function launch(args: string[]): Promise<void> {
  const code = isHook(args) ? undefined : await printKeptOutput();
  // All is written. Left alone, Node would free its heap piece by piece.
  if (code !== undefined) process.exit(code);
  // From version 22.8, Node can keep compiled code from one run to the next.
  (process.getBuiltinModule('node:module') as { enableCompileCache?: () => void }).enableCompileCache?.();
  await (isHook(args) ? import('./hook/main.ts') : import('./cli/main.ts'));
}

void launch(process.argv.slice(2));
