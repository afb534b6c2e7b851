// The entry of the `harness-gc` command. It loads either the hook or the command line, and nothing of the other.

import module from 'node:module';

/** A hook runs in every session and must never exit with a usage error, so it does not pass through the command line. */
function isHook(args: string[]): boolean {
  const command = args.find(
    (arg, at) => !arg.startsWith('-') && !/^-(?:C|-now|-format|-output)$/.test(args[at - 1] ?? ''),
  );
  return command === 'hook' && !args.includes('--help') && !args.includes('-h');
}

// From version 22.8, Node can keep compiled code from one run to the next.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

void (isHook(process.argv.slice(2)) ? import('./hook/main.ts') : import('./cli/main.ts'));
