import { digestOf } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import type { StateStore } from '../../core/state.ts';
import { isRecord } from '../../formats/data.ts';

const VERSION = 1;
/** A job in CI keeps this folder, and no other, from one run to the next. */
const LAST_RUNS = 'last-runs';

/** Times are in ISO form, from the real clock. */
export interface LastRun {
  /** The last executed run that came to a verdict. */
  time?: string;
  /** The last of those in which an agent took part. */
  agentTime?: string;
  /** Of the last executed run. */
  status: string;
}

/** What is remembered of one project's rules. Each has its own records, so two runs at once lose nothing. */
export class RuleMemory {
  constructor(
    private readonly state: StateStore,
    private readonly root: string,
  ) {}

  lastRunOf(rule: string): LastRun | undefined {
    const record = this.read(LAST_RUNS, rule);
    const timeOf = (value: unknown): string | undefined =>
      typeof value === 'string' && !Number.isNaN(Date.parse(value)) ? value : undefined;
    return record && { time: timeOf(record.time), agentTime: timeOf(record.agentTime), status: String(record.status) };
  }

  recordRun(rule: string, run: LastRun): void {
    this.write(LAST_RUNS, rule, run);
  }

  /** An agent would not say the same twice, so its last answer is kept for `--finding`. */
  answerOf(rule: string): unknown {
    return this.read('agent-answers', rule)?.answer;
  }

  keepAnswer(rule: string, answer: unknown): void {
    this.write('agent-answers', rule, { answer });
  }

  /** A damaged record is as good as none: the rule merely runs again. */
  private read(folder: string, rule: string): Record<string, unknown> | undefined {
    try {
      const value = this.state.read(this.nameOf(folder, rule));
      return isRecord(value) && value.version === VERSION ? value : undefined;
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  private write(folder: string, rule: string, value: object): void {
    this.state.write(this.nameOf(folder, rule), { version: VERSION, root: this.root, rule, ...value });
  }

  private nameOf(folder: string, rule: string): string {
    return [folder, ...[this.root, rule].map(digestOf)].join('/');
  }
}
