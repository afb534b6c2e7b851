import { parseArgs } from 'node:util';
import { commandIn } from '../../../formats/harness-md/tool.ts';
import { commandsIn } from '../../../formats/shell.ts';

/** What a `Tool` such as `harness-gc check --only stale-path` asks for. */
export interface OwnCommand {
  only: string[] | undefined;
  skip: string[];
  paths: string[];
  docs: boolean;
  /** The command is `review`. */
  reviews?: boolean;
}

/** `--trust` and `--user` are not among them: a repository cannot grant itself those. */
const OPTIONS = {
  only: { type: 'string', multiple: true },
  skip: { type: 'string', multiple: true },
  docs: { type: 'boolean' },
  // A run decides these for all its rules.
  all: { type: 'boolean' },
  execute: { type: 'boolean' },
  json: { type: 'boolean' },
  format: { type: 'string' },
  'fail-on': { type: 'string' },
} as const;

/** Undefined for any other line, which is then a command like another, and needs trust. */
export function ownCommandIn(tool: string): OwnCommand | undefined {
  const line =
    commandIn(tool)?.line.replace(/^(?:npx(?: -y| --yes)?|pnpm(?: exec| dlx)?|yarn|bunx) (?=harness-gc)/, '') ?? '';
  const [program, ...args] = commandsIn(line)[0]?.words.map(({ value }) => value) ?? [];
  if (!/^harness-gc(?:@[\w.]+)?$/.test(program ?? '') || /[|&;<>$`*]/.test(line)) return undefined;
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const [command = 'check', ...paths] = positionals;
    const names = (lists: string[]): string[] => lists.flatMap((list) => list.split(',')).map((name) => name.trim());
    if (positionals.join(' ') === 'reflections archive')
      return { only: ['promoted-reflection'], skip: [], paths: [], docs: false };
    if (positionals.join(' ') === 'review')
      return { only: ['stale-statement'], skip: [], paths: [], docs: false, reviews: true };
    if (command !== 'check' && command !== 'fix') return undefined;
    return {
      only: values.only && names(values.only),
      skip: names(values.skip ?? []),
      paths,
      docs: values.docs === true,
    };
  } catch {
    return undefined;
  }
}
