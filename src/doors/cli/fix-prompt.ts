import { confirm, isCancel, select } from '@clack/prompts';
import type { Finding } from '../../core/finding.ts';
import { extentOf, type FixRun } from '../../report/fix.ts';
import { paragraphs } from '../../report/text.ts';
import { deliver } from './output.ts';

interface View<Run> {
  offered(run: Run): Finding[];
  change(run: Run): Promise<string[][]>;
}

/** Asks which fixes to apply: all that were shown, none, or one by one. Cancelling at any point picks none. */
export async function pickFixes<Run extends FixRun>(
  shown: Run,
  view: View<Run>,
  plan: (findings: Finding[]) => Promise<Run>,
  verb = 'Fix',
): Promise<Run> {
  const offered = view.offered(shown);
  const toReview = offered.length - shown.chosen.length;
  const answer = await select({
    output: process.stderr,
    message: shown.chosen.length > 0 ? `${verb} ${extentOf(shown)}?` : 'Review these fixes?',
    options: [
      ...(shown.chosen.length > 0 ? [{ value: 'all', label: 'Yes, as shown in the diff' }] : []),
      { value: 'each', label: toReview > 0 ? `One by one, with the ${toReview} left for review` : 'One by one' },
      { value: 'none', label: 'No' },
    ],
  });
  if (answer === 'all') return shown;
  if (answer !== 'each') return plan([]);
  return plan(await pickEach(offered, async (finding) => view.change(await plan([finding]))));
}

async function pickEach(offered: Finding[], describe: (finding: Finding) => Promise<string[][]>): Promise<Finding[]> {
  const picked: Finding[] = [];
  for (const [index, finding] of offered.entries()) {
    await deliver(`\n${paragraphs(await describe(finding))}`);
    const isSafe = finding.fix?.safety === 'safe';
    const answer = await confirm({
      output: process.stderr,
      message: `Apply fix ${index + 1} of ${offered.length}?${isSafe ? '' : ' It needs your judgement.'}`,
      initialValue: isSafe,
    });
    if (isCancel(answer)) return [];
    if (answer) picked.push(finding);
  }
  return picked;
}
