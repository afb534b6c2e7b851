import { shellWord } from '../core/text/shell-word.ts';
import type { Invocation } from './command.ts';
import type { ScopeFlags } from './scope-flags.ts';

/** The `fix` command that sees the findings of this run. */
export function fixCommandFor({ cwd }: Invocation, flags: ScopeFlags, ...more: string[]): string {
  const words = [
    ...(flags.paths ?? []).map((path) => (path.startsWith('-') ? `./${path}` : path)),
    ...(flags.only ? ['--only', flags.only.join(',')] : []),
    ...(flags.skip ? ['--skip', flags.skip.join(',')] : []),
    ...(flags.since === undefined ? [] : ['--since', flags.since]),
    ...(['all', 'docs', 'user', 'trust'] as const).filter((flag) => flags[flag]).map((flag) => `--${flag}`),
  ];
  return commandLine(cwd, ...(flags.command ?? ['fix']), ...words, ...more);
}

/** A command that can be pasted into the shell that started this one. */
export function commandLine(cwd: string, ...words: string[]): string {
  return ['harness-gc', ...(cwd === process.cwd() ? [] : ['-C', cwd]), ...words].map(shellWord).join(' ');
}
