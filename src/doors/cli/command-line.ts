import { shellWord } from '../../core/text/shell-word.ts';
import type { Invocation } from './command.ts';
import type { ScopeFlags } from './scope-flags.ts';

/** The flags of a command that collects: it previews, and on a terminal asks. */
export interface CollectFlags {
  execute?: boolean;
  dryRun?: boolean;
  savePlan?: string;
}

/** A command that can be pasted into the shell that started this one. */
export function commandLine(cwd: string, ...words: string[]): string {
  return ['harness-gc', ...(cwd === process.cwd() ? [] : ['-C', cwd]), ...words].map(shellWord).join(' ');
}

/** These are on unless `--no-NAME` is given. */
const ON_BY_DEFAULT = ['baseline', 'commit'];

/** Parsed flags as the words that would repeat them, without those that choose between preview and execution. */
export function flagWords({ execute, dryRun, savePlan, ...flags }: CollectFlags & Record<string, unknown>): string[] {
  return Object.entries(flags).flatMap(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (ON_BY_DEFAULT.includes(key)) return value === false ? [`--no-${key}`] : [];
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [flag, value instanceof Date ? value.toISOString() : String(value)];
  });
}

/** The `fix` command that sees the findings of this run. */
export function fixCommandFor({ cwd }: Invocation, flags: ScopeFlags, ...more: string[]): string {
  const { command = ['fix'], paths = [], only, skip, since, all, docs, user, trust, baseline } = flags;
  return commandLine(
    cwd,
    ...command,
    ...paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
    ...flagWords({ only, skip, since, all, docs, user, trust, baseline }),
    ...more,
  );
}

/** The `ignore` command that sees the findings of this run. */
export function ignoreCommandFor({ cwd }: Pick<Invocation, 'cwd'>, flags: ScopeFlags, ...words: string[]): string {
  const { paths = [], only, since, docs, user, trust } = flags;
  const scope = [...paths.map((path) => `--in=${path}`), ...flagWords({ only, since, docs, user, trust })];
  return commandLine(cwd, 'ignore', ...words, ...scope);
}

/** The same for a report, with a place for the reason. */
export function ignoreHintFor(where: Pick<Invocation, 'cwd'>, flags: ScopeFlags): (id: string) => string {
  return (id) => `${ignoreCommandFor(where, flags, id)} --reason "..."`;
}

/** The commands that see the findings of one rule: its own run, and `fix` with the flags of its built-in checks. */
export function ruleCommandsFor(
  cwd: string,
  { trust, all }: Pick<ScopeFlags, 'trust' | 'all'>,
): { run(rule: { name: string }): string; fix(flags: string[]): string } {
  return {
    run: ({ name }) => commandLine(cwd, 'run', name.replace(/^-+/, ''), ...flagWords({ trust, all })),
    fix: (flags) => commandLine(cwd, 'fix', ...flags, ...flagWords({ trust })),
  };
}
