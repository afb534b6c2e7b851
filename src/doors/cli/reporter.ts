import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { HOME, isInside } from '../../core/paths.ts';
import type { Examination } from '../../engine/examine.ts';
import type { Commands } from '../../report/next-steps.ts';
import type { Paint } from '../../report/paint.ts';
import type { Format } from './command.ts';
import type { HealthOptions } from './health/options.ts';

type Reporter<Examined> = (examined: Examined, paint: Paint) => string | Promise<string>;

interface Setting extends HealthOptions {
  cwd: string;
  commands?: Commands;
  /** The width of the terminal. */
  columns?: number;
  /** In place of the usual one. */
  summary?: string;
}

/** Loads only the format that was asked for. */
export async function loadReporter(format: Format, setting: Setting): Promise<Reporter<Examination>> {
  if (format !== 'html') return loadListReporter(format, setting);
  const { checkPage } = await import('./health/check-page.ts');
  return (examination) => checkPage(examination, setting, setting.commands ?? {});
}

/** The formats that only list a report, and so serve a run of rules as well. */
export async function loadListReporter(
  format: Exclude<Format, 'html'>,
  { cwd, commands, columns, summary, all }: Setting,
): Promise<Reporter<Pick<Examination, 'project' | 'report'>>> {
  switch (format) {
    case 'json': {
      const { printJson, reportJson } = await import('../../report/json.ts');
      return ({ report }) => printJson(reportJson(report));
    }
    case 'sarif': {
      const [{ renderSarif }, { filesOf }, { loadChecks }] = await Promise.all([
        import('../../report/sarif.ts'),
        import('../../report/excerpt.ts'),
        import('../checks.ts'),
      ]);
      const checks = await loadChecks();
      return async ({ project, report }) =>
        renderSarif(report, checks, await filesOf(project.context.snapshot, report.findings));
    }
    case 'github': {
      const { renderGithub } = await import('../../report/github.ts');
      return ({ report }) => renderGithub(report, summary);
    }
    case 'markdown': {
      const { renderMarkdown } = await import('../../report/markdown.ts');
      return ({ report }) => renderMarkdown(report, commands ?? {});
    }
    default: {
      const [{ renderShort, renderText }, { excerptsOf }] = await Promise.all([
        import('../../report/check-text.ts'),
        import('../../report/excerpt.ts'),
      ]);
      return async ({ project: { root, context }, report }, paint) => {
        // Only now, since it brings most of the checks, which must not load before git has started.
        const { alwaysLoadedOf } = await import('../always-loaded.ts');
        const alwaysLoaded = await alwaysLoadedOf(context, report.findings);
        if (format === 'short') return renderShort(report, { paint, alwaysLoaded, summary, nameOf: namer(root, cwd) });
        const excerpts = await excerptsOf(context.snapshot, report.findings);
        return renderText(report, { paint, commands, alwaysLoaded, excerpts, columns, all });
      };
    }
  }
}

/** An editor opens a path from the folder in which it ran the command. */
function namer(root: string, cwd: string): (file: string) => string {
  const folder = realpathSync(cwd);
  return (file) => (isInside(file, HOME) ? file : relative(folder, join(root, file)) || '.');
}
