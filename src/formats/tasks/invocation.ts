import { unwrap } from '../programs.ts';
import type { Word } from '../shell.ts';
import { OTHER_PROGRAMS, otherInvocationsIn } from './other-invocations.ts';
import { RUNNERS, type Runner } from './runners.ts';

/** A command line's request to run one task. */
export interface Invocation {
  runner: Runner;
  program: string;
  name: Word;
  /** From a flag such as `-C`. */
  folder?: string;
  /** From a flag such as `-f`. */
  file?: string;
  /** Names, folders or globs of workspace packages. */
  workspaces: string[];
  /** Without such a script, the program would run a dependency's binary of that name. */
  mayBeBinary: boolean;
}

interface Syntax {
  runner: Runner;
  folder: RegExp;
  file?: RegExp;
  workspace?: RegExp;
  everyWorkspace?: RegExp;
  /** Other flags that take the next word. */
  valued: RegExp;
  /** With one of these, no task needs to exist. */
  passive: RegExp;
  builtIns?: Set<string>;
}

const words = (list: string): Set<string> => new Set(list.split(' '));
const COMMON =
  'add audit bin cache config create dedupe dlx exec help i info init install link list login logout ls outdated pack patch publish rebuild remove rm un uninstall unlink up update upgrade version view whoami why x';

const SYNTAX: Record<string, Syntax> = {
  npm: {
    runner: RUNNERS.package,
    folder: /^(?:--prefix|-C)$/,
    workspace: /^(?:--workspace|-w)$/,
    everyWorkspace: /^(?:--workspaces|--?ws)$/,
    valued: /^--(?:loglevel|script-shell|registry)$/,
    passive: /^(?:--if-present|--help|-g)$/,
  },
  pnpm: {
    runner: RUNNERS.package,
    folder: /^(?:--dir|-C|--prefix)$/,
    workspace: /^(?:--filter(?:-prod)?|-F)$/,
    everyWorkspace: /^(?:--recursive|-r|--parallel)$/,
    valued: /^--(?:loglevel|reporter|workspace-concurrency|resume-from)$/,
    passive: /^(?:--if-present|--help|-g)$/,
    builtIns: words(
      `${COMMON} approve-builds ci clean deploy doctor env fetch import licenses m multi patch-commit patch-remove prune recursive root self-update server setup store t`,
    ),
  },
  yarn: {
    runner: RUNNERS.package,
    folder: /^--cwd$/,
    valued: /^--(?:mutex|network-timeout)$/,
    passive: /^(?:--help|--version)$/,
    builtIns: words(
      `${COMMON} autoclean check constraints explain global import licenses node npm owner plugin policies search set stage tag team unplug upgrade-interactive versions workspaces`,
    ),
  },
  bun: {
    runner: RUNNERS.package,
    folder: /^--cwd$/,
    workspace: /^(?:--filter|-F)$/,
    everyWorkspace: /^--workspaces$/,
    valued: /^(?:--env-file|--preload|-r|--config|--shell|--elide-lines)$/,
    passive: /^(?:--if-present|--help|--version|-e|-p|--eval|--print)$/,
    builtIns: words(`${COMMON} a build c ci completions pm repl test`),
  },
  make: {
    runner: RUNNERS.make,
    folder: /^(?:-C|--directory)$/,
    file: /^(?:-f|--file|--makefile)$/,
    valued: /^-[IoW]$/,
    passive: /^(?:--help|--version)$/,
  },
  just: {
    runner: RUNNERS.just,
    folder: /^$/,
    file: /^(?:-f|--justfile)$/,
    valued: /^(?:-d|--working-directory|--shell|--dotenv-\w+|--color)$/,
    passive: /^(?:--help|-l|--list|--summary|--evaluate|--fmt|--set|-g|--global-justfile|-c|--command|--completions)$/,
  },
  task: {
    runner: RUNNERS.task,
    folder: /^(?:-d|--dir)$/,
    file: /^(?:-t|--taskfile)$/,
    valued: /^(?:-o|--output|-C|--concurrency|-I|--interval)$/,
    passive: /^(?:--help|-l|--list|-a|--list-all|-g|--global|--init|--completion)$/,
  },
};

export const MENTIONS_RUNNER = new RegExp(
  String.raw`(?<![\w./-])(?:(?:p?npm|yarn|bun) |(?<![a-z] )(?:make|just|task) )|\b(?:${OTHER_PROGRAMS.join('|')}) `,
);
const TASK_NAME = /^[\w][\w:.@/+-]*(?<![:.-])$/;

/** Scripts that any package may have, and that are hardly ever a dependency's binary. */
export const CONVENTIONAL_TASK =
  /^(?:dev|start|serve|build|test|lint|format|check|typecheck|preview|watch|clean|install|deploy)$/;

/** Whether a package manager would not take this word for a script, unless `run` stands before it. */
export function isOwnCommand(program: string, word: string): boolean {
  return program === 'npm' ? word !== 'test' && word !== 'start' : SYNTAX[program]?.builtIns?.has(word) === true;
}

export function invocationsIn(words: Word[]): Invocation[] {
  const others = otherInvocationsIn(words).map((one) => ({ ...one, workspaces: [], mayBeBinary: false }));
  return [...mainInvocationsIn(words), ...others.filter(({ name }) => TASK_NAME.test(name.value))];
}

function mainInvocationsIn(allWords: Word[]): Invocation[] {
  const [first, ...args] = unwrap(allWords);
  const program = first?.value ?? '';
  const syntax = Object.hasOwn(SYNTAX, program) ? SYNTAX[program] : undefined;
  const line = syntax && readFlags(syntax, program, args);
  if (!syntax || !line) return [];
  const { operands, ...place } = line;
  const invoke = (name: Word | undefined, more: Partial<Invocation> = {}): Invocation[] =>
    name && TASK_NAME.test(name.value)
      ? [{ runner: syntax.runner, program, name, mayBeBinary: false, ...place, ...more }]
      : [];

  if (program === 'just') return invoke(operands[0]);
  if (syntax.runner !== RUNNERS.package)
    return operands.flatMap((name) => (/^\d+$/.test(name.value) ? [] : invoke(name)));
  if (program === 'yarn' && operands[0]?.value === 'workspace')
    place.workspaces = operands
      .splice(0, 2)
      .slice(1)
      .map(({ value }) => value);
  const [command, name] = operands;
  if (command?.value === 'run' || command?.value === 'run-script') {
    const isFile = program === 'bun' && /\/|\.\w+$/.test(name?.value ?? '');
    return isFile ? [] : invoke(name, { mayBeBinary: program === 'yarn' || program === 'bun' });
  }
  if (program === 'npm') return command?.value === 'test' || command?.value === 'start' ? invoke(command) : [];
  return syntax.builtIns?.has(command?.value ?? '') || /\/|\.\w+$/.test(command?.value ?? '')
    ? []
    : invoke(command, { mayBeBinary: true });
}

type Line = Pick<Invocation, 'folder' | 'file' | 'workspaces'> & { operands: Word[] };

function readFlags(syntax: Syntax, program: string, args: Word[]): Line | undefined {
  const line: Line = { operands: [], workspaces: [] };
  // npm, make and task read flags anywhere. The others hand everything after the name to the task.
  const isDone = (): boolean =>
    !['npm', 'make', 'task'].includes(program) &&
    line.operands.filter(({ value }) => value !== 'run').length >= (line.operands[0]?.value === 'workspace' ? 3 : 1);
  for (let at = 0, word = args[0]; word && word.value !== '--' && !isDone(); word = args[++at]) {
    const [flag = '', attached] = word.value.split(/=(.*)/s);
    const value = (): string => attached ?? args[++at]?.value ?? '';
    if (!flag.startsWith('-')) {
      if (attached === undefined) line.operands.push(word);
    } else if (syntax.passive.test(flag)) return undefined;
    else if (syntax.folder.test(flag)) line.folder = value();
    else if (syntax.file?.test(flag)) line.file = value();
    else if (syntax.workspace?.test(flag)) line.workspaces.push(value());
    else if (syntax.everyWorkspace?.test(flag)) line.workspaces.push('*');
    else if (syntax.valued.test(flag)) value();
  }
  return line;
}
