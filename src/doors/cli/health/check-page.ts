import type { Examination } from '../../../engine/examine.ts';
import { renderHealth } from '../../../report/html/health-page.ts';
import type { Commands } from '../../../report/next-steps.ts';
import { unselectedPhrases } from '../../../report/selection.ts';
import { healthOf } from './health.ts';
import type { HealthOptions } from './options.ts';

export async function checkPage(
  examination: Examination,
  options: HealthOptions,
  { fix, trim, review }: Commands,
): Promise<string> {
  const { project, report } = examination;
  return renderHealth({
    ...(await healthOf({ project, report, examinations: [examination] }, options)),
    unselected: unselectedPhrases({ ...options, paths: project.context.scope.paths }),
    fixed: 0,
    commands: {
      trim,
      review,
      safeFixes: fix === undefined ? [] : [fix],
      fixOf: ({ id }) => fix && `${fix} --finding ${id}`,
    },
  });
}
