import { unique } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { overlay } from '../../core/snapshot/overlay.ts';
import { listed } from '../../core/text/phrases.ts';
import type { RuleRun } from '../../features/rules/index.ts';
import {
  errorLines,
  issueLines,
  isWrite,
  recapLines,
  ruleHeading,
  ruleLines,
  runSummary,
  totalsSentence,
} from '../../features/rules/index.ts';
import { diffLines } from '../../report/diff.ts';
import { excerptsOf, linesPointedAt } from '../../report/excerpt.ts';
import { findingLines, type Listing } from '../../report/finding-text.ts';
import { extentOf } from '../../report/fix.ts';
import { stepLines } from '../../report/next-steps.ts';
import type { Paint } from '../../report/paint.ts';
import { printable } from '../../report/printable.ts';
import { noteLines } from '../../report/text.ts';
import { alwaysLoadedOf } from '../always-loaded.ts';
import { doneLine, previewLine } from './closing.ts';
import type { Invocation } from './command.ts';
import type { CollectFlags } from './command-line.ts';
import { commandLine, flagWords, ignoreHintFor, ruleCommandsFor } from './command-line.ts';
import type { FailOn } from './exit-codes.ts';
import { columnsFor } from './output.ts';

export interface RunFlags extends CollectFlags {
  due?: boolean;
  commit: boolean;
  issues?: boolean;
  agent?: string;
  unconfined?: boolean;
  budget?: number;
  timeout?: number;
  trust?: boolean;
  finding?: string[];
  all?: boolean;
  failOn: FailOn;
}

/** What the report shows of the project's files. */
interface Quoted extends Pick<Listing, 'excerpts' | 'alwaysLoaded'> {
  diff: string[];
}

/** The text of `run`, in the pieces that a prompt can come between. */
export class RunView {
  constructor(
    private readonly invocation: Invocation,
    private readonly names: string[],
    private readonly flags: RunFlags,
    private readonly paint: Paint,
  ) {}

  offered({ report, chosen }: RuleRun): Finding[] {
    return this.flags.finding ? chosen : report.findings.filter(({ fix }) => fix);
  }

  async change(run: RuleRun): Promise<string[][]> {
    return [findingLines(run.chosen, { paint: this.paint, now: run.report.now }), await this.diff(run)];
  }

  private async diff({ plan, project, report }: RuleRun): Promise<string[]> {
    const { snapshot } = project.context;
    const withheld = await linesPointedAt(snapshot, report.findings);
    return diffLines(plan, snapshot, await overlay(snapshot, plan.operations), this.paint, withheld);
  }

  /** Call it before anything is written, since the snapshot reads the working tree. */
  async quote(run: RuleRun): Promise<Quoted> {
    const { context } = run.project;
    const { findings } = run.report;
    return {
      diff: await this.diff(run),
      excerpts: await excerptsOf(context.snapshot, findings),
      alwaysLoaded: await alwaysLoadedOf(context, findings),
    };
  }

  report(run: RuleRun, { diff, ...quoted }: Quoted): string[][] {
    const { paint } = this;
    const { cwd } = this.invocation;
    if (run.rules.length === 0) return [errorLines(run, paint), noteLines(run.notes, paint)];
    const { all } = this.flags;
    const commands = ruleCommandsFor(cwd, this.flags);
    return [
      ruleLines(run, commands, { ...quoted, paint, all, columns: columnsFor(this.invocation.output) }),
      run.chosen.length > 0 ? diff : [],
      ...issueLines(run, paint),
      recapLines(run, paint),
      [...errorLines(run, paint), ...noteLines([...run.report.notes, ...run.notes], paint)],
      [paint('bold', totalsSentence(run)), ...this.silenceLines(run)],
    ];
  }

  /** `ignore` runs the built-in checks again to find an id, and no command or agent. */
  private silenceLines({ report, chosen }: RuleRun): string[] {
    const fixed = new Set(chosen.map(({ id }) => id));
    const left = report.findings.filter(({ id, check }) => !fixed.has(id) && check !== 'command' && check !== 'agent');
    const checks = unique(left.map(({ check }) => check));
    const flags = { only: checks.length === 1 ? checks : ['CHECK'], trust: this.flags.trust };
    const ignore = ignoreHintFor(this.invocation, flags);
    return stepLines(left, { ignore }, this.paint);
  }

  /** After the user has had a say. */
  verdict(run: RuleRun): string[][] {
    const { paint } = this;
    if (!run.executed) return [['Nothing was fixed, filed or recorded.']];
    return [
      run.rules.filter(({ commit }) => commit).map((rule) => ruleHeading(run, rule, paint)),
      ...issueLines(run, paint),
      [...errorLines(run, paint), ...noteLines(run.notes, paint)],
      [paint('bold', totalsSentence(run)), ...this.nextSteps(run)],
    ];
  }

  nextSteps(run: RuleRun): string[] {
    const { cwd } = this.invocation;
    const { due, issues, trust, all, agent, unconfined, budget, timeout, commit, finding } = this.flags;
    const command = (...words: string[]): string => this.paint('cyan', printable(commandLine(cwd, ...words)));
    if (run.rules.length === 0) {
      const hasRules = run.rulebook.rules.some(({ isEnabled }) => isEnabled);
      if (due && hasRules) return ['No rule is due.'];
      return [
        run.rulebook.isImplied
          ? 'No rule fits this project yet.'
          : `There are no rules to run. To add those that fit: ${command('init')}`,
      ];
    }
    if (run.executed)
      return run.runId === undefined ? [] : [doneLine(cwd, { summary: runSummary(run), runId: run.runId }, this.paint)];
    const hasSideEffects = run.rules.some(({ changedFiles }) => changedFiles?.length);
    if (run.savedPlan !== undefined) {
      const next = commandLine(cwd, 'apply', run.savedPlan);
      return [
        previewLine({ outlook: `Would fix ${extentOf(run)}, without a commit`, next, hasSideEffects }, this.paint),
      ];
    }
    const acts = [
      ...(run.chosen.length > 0 ? [`fix ${extentOf(run)}`] : []),
      ...(run.issues?.some(isWrite) ? ['change the issues'] : []),
      ...(run.review ? ['record the review'] : []),
      'record this run',
    ];
    const words = flagWords({ due, issues, trust, all, agent, unconfined, budget, timeout, commit, finding });
    const next = commandLine(cwd, 'run', ...this.names, ...words, '--execute');
    return [previewLine({ outlook: `Would ${listed(acts)}`, next, hasSideEffects }, this.paint)];
  }
}
