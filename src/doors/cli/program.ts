import { Command, CommanderError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { nearestWord } from '../../core/policy/spelling.ts';
import { declareBaseline, declareIgnore } from './adopt-commands.ts';
import { type Choose, FORMATS, type Format, type Invocation, type Outcome } from './command.ts';
import { examplesOf } from './examples.ts';
import {
  addCollectFlags,
  addScopeFlags,
  addSelectionFlags,
  failOnOption,
  findingOption,
  needlessExecuteOption,
} from './flags.ts';
import { declareFleet } from './fleet-commands.ts';
import { HELP_LAYOUT } from './help.ts';
import { type CommonFlags, usageError } from './invocation.ts';
import { declareKnowledge, declareRetention, declareRetire } from './lifecycle-commands.ts';
import { declareReflections } from './reflections-commands.ts';
import { addReaderFlags, declareReview, READER_FORMATS } from './review-commands.ts';
import { declareInit, declareRules, declareRun } from './rules-commands.ts';
import { declareSkills } from './skills-commands.ts';
import { declareStore } from './store-commands.ts';
import { declareTrim } from './trim-commands.ts';

const EXIT_CODES = `Exit codes:
  0  done
  1  findings, or a broken audit chain
  2  could not run, or a check failed
  3  refused, and nothing changed`;

/** Those after `harness-gc`. */
export function wordsOf(command: Command): string {
  return command.parent ? `${wordsOf(command.parent)} ${command.name()}`.trim() : '';
}

interface ChosenCommand {
  formats: readonly Format[];
  run(invocation: Invocation): Promise<Outcome>;
}

/** Declares every command and flag. A command's own code is loaded only when it runs. */
export class CommandLine {
  /** Known even when the rest of the line is wrong, so that the failure has that command's shape. */
  commandName: string | undefined;
  /** The innermost command that the line names. */
  private reached: Command | undefined;
  private chosen: ChosenCommand | undefined;
  private printed = '';
  readonly program = new Command('harness-gc')
    .description('Keeps what coding agents load true, working and lean.')
    .version(manifest.version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .option('-C <dir>', 'run as if started in this folder')
    .option(
      '--format <format>',
      'text or json; for check and run also short, sarif, github, markdown or html; for fleet check also html; for review, fix and trim also prompt',
    )
    .option('--json', 'short for --format json')
    .option('--output <file>', 'write the result to a file, not to stdout')
    .option('--now <iso-time>', 'count ages from this time')
    // Commander tells a command's ancestors too.
    .addHelpText('afterAll', ({ command }) =>
      [
        '',
        'Examples:',
        ...examplesOf(wordsOf(command)).map((line) => `  ${line}`),
        ...(command.parent ? [] : ['', EXIT_CODES]),
      ].join('\n'),
    )
    .configureHelp(HELP_LAYOUT)
    .configureOutput({ writeOut: (text) => (this.printed += text), writeErr: () => undefined })
    .exitOverride()
    .hook('preAction', (_, command) => {
      // An unset shell variable must not come to mean the whole project.
      if (command.args.includes('')) throw usageError('An argument is empty.', 'Give it a value, or leave it out.');
    })
    .hook('preSubcommand', (_, command) => {
      this.commandName = command.name();
      this.reached = command;
      command.hook('preSubcommand', (_, inner) => {
        this.reached = inner;
      });
    });

  /** A line that starts with `check`, as most do, is spared the declaration of all the other commands. */
  constructor(firstWord?: string) {
    this.program.commandsGroup('Find and fix:');
    addScopeFlags(this.declare('check', 'find what is stale; changes nothing (the default command)'))
      .addOption(new Option('--at <rev>', 'check a commit, not the working tree').conflicts('staged'))
      .option('--staged', 'report only what the staged changes make stale')
      .addOption(failOnOption())
      .addOption(
        new Option(
          '--watch',
          'keep running, and report again when a change of files or a commit alters the result',
        ).conflicts(['at', 'staged', 'trust']),
      )
      .action((paths, flags) => {
        this.refuseBarePaths(paths);
        const load = async () =>
          flags.watch ? (await import('./commands/watch.ts')).watch : (await import('./commands/check.ts')).check;
        this.choose(async (call) => (await load())(call, { ...flags, paths }), FORMATS);
      });
    if (firstWord !== 'check') this.declareOthers();
  }

  private declareOthers(): void {
    const fix = addScopeFlags(
      this.declare('fix', 'show the safe fixes as a diff, and apply them if you agree'),
    ).addOption(findingOption());
    addCollectFlags(addReaderFlags(fix, 'work out the edits that have no safe fix')).action((paths, flags) =>
      this.choose(async (call) => (await import('./commands/fix.ts')).fix(call, { ...flags, paths }), READER_FORMATS),
    );

    this.declare('undo', 'take back the last run, or a named one')
      .argument('[run]', 'a run id from "log"')
      .option('--to <dir>', 'extract the original files into this folder, and leave the project as it is')
      .addOption(needlessExecuteOption())
      .action((run, flags) =>
        this.choose(async (call) => (await import('./commands/undo.ts')).undo(call, { ...flags, run })),
      );

    declareBaseline(
      this.declare('baseline', "accept today's findings, so that check shows only new ones"),
      this.choose,
    );
    declareIgnore(this.declare('ignore', 'silence findings for good, with a reason'), this.choose);

    this.declare('explain', 'list the checks, or explain one')
      .argument('[check]', 'a check id, or a category')
      .action((id) => this.choose(async () => (await import('./commands/explain.ts')).explain(id)));

    this.program.commandsGroup('Find more, and load less:');
    declareReview(
      this.declare('review', 'have a model read the instructions once, for every later check'),
      this.choose,
    );
    declareTrim(this.declare('trim', 'move what is seldom needed out of what loads at every start'), this.choose);
    declareSkills(this.declare('skills', 'show what each skill costs, and how much it is used'), this.choose);

    this.program.commandsGroup('Automate:');
    declareInit(this.declare('init', 'set up session hooks, GitHub workflows, or rules for a schedule'), this.choose);
    declareRun(this.declare('run', 'run the rules: report, fix and commit, and file issues'), this.choose);
    declareRules(this.declare('rules', 'list the rules and how each will run, or add one'), this.choose);

    this.declare('trust', "approve the commands of rules, and the project's own tools")
      .option('--dry-run', 'only show the commands')
      .addOption(new Option('--revoke', 'take the approval back').conflicts('dryRun'))
      .addOption(needlessExecuteOption())
      .action((flags) => this.choose(async (call) => (await import('./commands/trust.ts')).trust(call, flags)));

    declareFleet(this.declare('fleet', 'check many repositories, on this machine or on several'), this.choose);

    this.program.commandsGroup('Past runs and saved plans:');
    this.declare('log', 'list the runs that changed files')
      .option('--all', 'of every project, not only this one')
      .action((flags) => this.choose(async (call) => (await import('./commands/log.ts')).log(call, flags)));

    this.declare('erase', 'erase the originals that undo keeps of past runs')
      .argument('[run]', 'a run id from "log"')
      .option('--execute', 'erase them; without this it only previews')
      .action((run, { execute }) =>
        this.choose(async (call) => (await import('./commands/erase.ts')).erase(call, { run, execute })),
      );

    this.declare('apply', 'apply a saved plan, or refuse it as out of date')
      .argument('<plan>', 'a file from "fix --save-plan"')
      .option('--user', 'let the plan change the agent files in your home folder')
      .addOption(needlessExecuteOption())
      .action((plan, { user }) =>
        this.choose(async (call) => (await import('./commands/apply.ts')).apply(call, { plan, user })),
      );

    this.program.commandsGroup('Started by agents and editors:');
    this.declare('mcp', 'serve the tools to an agent, over stdin and stdout').action(() =>
      this.choose(async (call) => {
        await (await import('../mcp/server.ts')).serve(call);
        return { status: 'done', render: () => '' };
      }),
    );

    addSelectionFlags(this.declare('lsp', 'serve findings and fixes to an editor, over stdin and stdout'))
      .option('--open-files', 'report only on the files that the editor has open')
      .option('--stdio', 'not needed: some editors add it')
      .action((flags) =>
        this.choose(async ({ env, now }) => {
          await (await import('../lsp/server.ts')).serve({ ...flags, env, now });
          return { status: 'done', render: () => '' };
        }),
      );

    // Only for the help: the launcher hands this command to a door of its own.
    this.declare('hook', 'answer an event of a session, given as JSON on stdin; it always exits with 0')
      .summary("answer an event of an agent's session")
      .argument('<event>', 'session-start, prompt, stop or session-end');

    this.program.commandsGroup('For other systems:');
    declareReflections(this.declare('reflections', 'HARNESS.md: read, write and tend the reflection log'), this.choose);
    declareStore(this.declare('store', 'Twining: tend a store of decisions and posts'), this.choose);
    declareRetention(
      this.declare(
        'retention',
        'delete or export old sessions, and verify the audit chain; with --user, also the transcripts of Codex and Claude Code',
      ).summary("CrewHaus: expire sessions; with --user, also hosts' transcripts"),
      this.choose,
    );
    declareKnowledge(
      this.declare('knowledge', 'CrewHaus: share memories, graders and prompts between harnesses'),
      this.choose,
    );
    declareRetire(this.declare('retire', 'CrewHaus: archive a finished harness, or bring one back'), this.choose);

    // Last, or the commands above would inherit it with its group.
    this.program.commandsGroup('Find and fix:').helpCommand('help [command]', 'show the help of a command');
  }

  get commonFlags(): CommonFlags {
    return this.program.opts<CommonFlags>();
  }

  /** The command to run, or the text that `--help` or `--version` asked for. */
  parse(args: string[]): ChosenCommand | string {
    try {
      this.program.parse(args, { from: 'user' });
    } catch (error) {
      if (!(error instanceof CommanderError)) throw error;
      if (error.exitCode !== 0) throw this.explainUsage(error);
    }
    return this.chosen ?? this.printed;
  }

  private declare(name: string, description: string): Command {
    return this.program.command(name, { isDefault: name === 'check' }).description(description);
  }

  private readonly choose: Choose = (run, formats = ['text', 'json']) => {
    this.chosen = { run, formats };
  };

  /** A mistyped command must not be taken for a path. */
  private refuseBarePaths([word]: string[]): void {
    if (word === undefined || this.program.args[0] === 'check') return;
    const names = this.program.commands.map((command) => command.name());
    if (names.includes(word)) {
      throw usageError(`"${word}" must come before its own flags.`, `Start with: harness-gc ${word}`);
    }
    const nearest = nearestWord(word, names);
    const hint = `${nearest ? `Did you mean "${nearest}"? ` : ''}To check a path, run: harness-gc check ${word}`;
    throw usageError(`Unknown command "${word}".`, hint);
  }

  private explainUsage({ code, message }: CommanderError): Error {
    const help = `See: harness-gc ${this.reached ? `${wordsOf(this.reached)} ` : ''}--help`;
    if (code === 'commander.help')
      return usageError(`Unknown command "${(this.reached ?? this.program).args[1]}".`, help);
    const [, fault = message, guess] = /^error: (.*?)\.?(?:\n\((Did you mean .*)\))?$/s.exec(message) ?? [];
    return usageError(`${fault.charAt(0).toUpperCase()}${fault.slice(1)}.`, guess ? `${guess} ${help}` : help);
  }
}
