import type { Examination } from '../../engine/examine.ts';
import type { Paint } from '../../report/paint.ts';
import type { Format } from './command.ts';
import type { HealthOptions } from './health/health.ts';

type Reporter = (examined: Pick<Examination, 'project' | 'report'>, paint: Paint) => string | Promise<string>;

interface Setting extends HealthOptions {
  /** The command that fixes these findings, when there is one. */
  fixCommand?: string;
  reviewCommand?: string;
  /** In place of the usual one. */
  summary?: string;
  all?: boolean;
}

/** Loads only the format that was asked for. */
export async function loadReporter(format: Format, setting: Setting): Promise<Reporter> {
  const { fixCommand, summary, all } = setting;
  switch (format) {
    case 'json': {
      const { printJson, reportJson } = await import('../../report/json.ts');
      return ({ report }) => printJson(reportJson(report));
    }
    case 'sarif': {
      const [{ renderSarif }, { loadChecks }] = await Promise.all([
        import('../../report/sarif.ts'),
        import('../checks.ts'),
      ]);
      const checks = await loadChecks();
      return ({ report }) => renderSarif(report, checks);
    }
    case 'github': {
      const { renderGithub } = await import('../../report/github.ts');
      return ({ report }) => renderGithub(report, summary);
    }
    case 'markdown': {
      const { renderMarkdown } = await import('../../report/markdown.ts');
      return ({ report }) => renderMarkdown(report, fixCommand);
    }
    case 'html': {
      const [{ renderHealth }, { healthOf }] = await Promise.all([
        import('../../report/html/health-page.ts'),
        import('./health/health.ts'),
      ]);
      return async ({ project, report }) => renderHealth(await healthOf(project, report, setting), fixCommand);
    }
    default: {
      const { renderText } = await import('../../report/text.ts');
      return ({ report }, paint) => renderText(report, paint, fixCommand, all, setting.reviewCommand);
    }
  }
}
