import type { CheckReport } from '../../core/report.ts';
import type { Paint } from '../../report/paint.ts';
import { runCheck } from '../../workflows/check.ts';
import type { Format, Invocation, Outcome } from '../command.ts';
import { type FailOn, failsAt } from '../exit-codes.ts';
import { fixCommandFor } from '../fix-command.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';

interface CheckFlags extends ScopeFlags {
  at?: string;
  staged?: boolean;
  failOn: FailOn;
}

export async function check(invocation: Invocation, flags: CheckFlags): Promise<Outcome> {
  invocation.progress.update('Checking');
  // A past commit cannot be fixed.
  const fixCommand = flags.at === undefined ? fixCommandFor(invocation, flags) : undefined;
  // The workflow goes first, so that the reporter loads while git is at work.
  const [report, render] = await Promise.all([
    runCheck({ ...checkOptionsOf(invocation, flags), at: flags.at, staged: flags.staged }),
    loadReporter(invocation.format, fixCommand),
  ]);
  return { status: statusOf(report, flags.failOn), render: (_, paint) => render(report, paint) };
}

export function statusOf({ checks, findings }: CheckReport, failOn: FailOn): Outcome['status'] {
  if (checks.some(({ status }) => status === 'failed')) return 'failed';
  return failsAt(failOn, findings) ? 'findings' : 'done';
}

type Reporter = (report: CheckReport, paint: Paint) => string;

export async function loadReporter(
  format: Format,
  fixCommand: string | undefined,
  summary?: string,
): Promise<Reporter> {
  switch (format) {
    case 'text': {
      const { renderText } = await import('../../report/text.ts');
      return (report, paint) => renderText(report, paint, fixCommand);
    }
    case 'json': {
      const { printJson, reportJson } = await import('../../report/json.ts');
      return (report) => printJson(reportJson(report));
    }
    case 'sarif': {
      const [{ renderSarif }, { CHECKS }] = await Promise.all([
        import('../../report/sarif.ts'),
        import('../../checks/index.ts'),
      ]);
      return (report) => renderSarif(report, CHECKS);
    }
    case 'github': {
      const { renderGithub } = await import('../../report/github.ts');
      return (report) => renderGithub(report, summary);
    }
    case 'markdown': {
      const { renderMarkdown } = await import('../../report/markdown.ts');
      return (report) => renderMarkdown(report, fixCommand);
    }
  }
}
