import manifest from '../../../package.json' with { type: 'json' };
import type { Cache } from '../../core/cache.ts';
import { digestOf } from '../../core/digest.ts';
import type { Answer, Fingerprint, Inspection, Job, RepositoryResult } from './result.ts';
import type { Source } from './sources.ts';

const NOTHING = { checks: [], findings: [], problems: [], notes: [], filesChecked: 0, referencesChecked: 0, hidden: 0 };

/** One repository of a run. Its inspection is saved as it arrives, which is all that resuming needs. */
export class Member {
  result: RepositoryResult | undefined;
  prints: Fingerprint[] = [];
  private known: Inspection | undefined;
  private readonly record: string;
  /** Besides the commit, which holds the repository's own policy, a result depends on these. */
  private readonly terms: string;

  constructor(
    private readonly source: Source,
    private readonly order: Omit<Job, 'location' | 'known'>,
    private readonly cache: Cache,
    private readonly onSettled: (result: RepositoryResult) => void,
  ) {
    this.record = `fleet-${digestOf(JSON.stringify([source.location, order.selection]))}`;
    this.terms = `${manifest.version} ${order.now.slice(0, 10)}`;
    this.known = this.saved();
  }

  job(): Job {
    return { ...this.order, location: this.source.location, known: this.known?.stamp };
  }

  remember(answer: Answer): void {
    if (answer.status !== 'checked' || failureIn(answer.inspection) !== undefined) return;
    this.known = answer.inspection;
    this.cache.write(this.record, Buffer.from(JSON.stringify({ terms: this.terms, inspection: this.known })));
  }

  settle(answer: Answer): void {
    this.remember(answer);
    const inspection =
      answer.status === 'checked' ? answer.inspection : answer.status === 'unchanged' ? this.known : undefined;
    const reason = answer.status === 'failed' ? answer.reason : inspection && failureIn(inspection);
    const report = { ...(inspection?.report ?? NOTHING), now: new Date(this.order.now) };
    this.prints = inspection?.prints ?? [];
    this.result = {
      source: this.source.name,
      status: !inspection || reason !== undefined ? 'failed' : report.findings.length > 0 ? 'findings' : 'passed',
      reason,
      commit: inspection?.commit,
      unchanged: answer.status === 'unchanged',
      report,
    };
    this.onSettled(this.result);
  }

  private saved(): Inspection | undefined {
    try {
      const { terms, inspection } = JSON.parse(this.cache.read(this.record)?.toString() ?? '{}');
      return terms === this.terms ? inspection : undefined;
    } catch {
      return undefined;
    }
  }
}

function failureIn({ report }: Inspection): string | undefined {
  return report.checks.find(({ status }) => status === 'failed')?.reason;
}
