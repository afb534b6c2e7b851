import type { Finding } from '../core/finding.ts';
import { overlay } from '../core/snapshot/overlay.ts';
import { diffLines } from '../report/diff.ts';
import { fixSummary } from '../report/fix.ts';
import type { Paint } from '../report/paint.ts';
import { printable } from '../report/printable.ts';
import { totalsSentence } from '../report/run.ts';
import { errorLines, issueLines, ruleHeading, ruleLines } from '../report/run-text.ts';
import { findingLines, noteLines } from '../report/text.ts';
import type { RuleRun } from '../workflows/rules/examine-rules.ts';
import type { CollectFlags } from './collect.ts';
import type { Invocation } from './command.ts';
import type { FailOn } from './exit-codes.ts';
import { commandLine } from './fix-command.ts';

export interface RunFlags extends CollectFlags {
  due?: boolean;
  commit: boolean;
  issues?: boolean;
  agent?: string;
  budget?: number;
  timeout?: number;
  trust?: boolean;
  finding?: string[];
  all?: boolean;
  failOn: FailOn;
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

  async diff({ plan, project: { context } }: RuleRun): Promise<string[]> {
    return diffLines(plan, context.snapshot, await overlay(context.snapshot, plan.operations), this.paint);
  }

  report(run: RuleRun, diff: string[]): string[][] {
    const { paint } = this;
    const { cwd } = this.invocation;
    if (run.rules.length === 0) return [errorLines(run, paint), noteLines(run.notes, paint)];
    const commands = {
      run: ({ name }: { name: string }): string =>
        commandLine(cwd, 'run', name.replace(/^-+/, ''), ...this.switches('trust', 'all')),
      fix: (flags: string[]): string => commandLine(cwd, 'fix', ...flags, ...this.switches('trust')),
    };
    return [
      ruleLines(run, paint, commands),
      run.chosen.length > 0 ? diff : [],
      ...issueLines(run, paint),
      [...errorLines(run, paint), ...noteLines([...run.report.notes, ...run.notes], paint)],
      [paint('bold', totalsSentence(run))],
    ];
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
    const { due, agent, budget, timeout, commit, finding = [] } = this.flags;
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
      return run.runId === undefined
        ? []
        : [`${this.paint('green', fixSummary(run))} (run ${run.runId}). To take it back: ${command('undo')}`];
    if (run.savedPlan !== undefined)
      return [`The fixes are saved. To apply them, without a commit: ${command('apply', run.savedPlan)}`];
    const words = [
      ...this.names,
      ...this.switches('due', 'issues', 'trust', 'all'),
      ...Object.entries({ agent, budget, timeout }).flatMap(([flag, value]) =>
        value === undefined ? [] : [`--${flag}`, String(value)],
      ),
      ...(commit ? [] : ['--no-commit']),
      ...finding.flatMap((id) => ['--finding', id]),
    ];
    return [
      `This was a preview: nothing was fixed, filed or recorded. To do so: ${command('run', ...words, '--execute')}`,
    ];
  }

  private switches(...names: (keyof RunFlags)[]): string[] {
    return names.filter((name) => this.flags[name]).map((name) => `--${name}`);
  }
}
