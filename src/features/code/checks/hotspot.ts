import type { Check, CheckContext, CheckOutcome } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import type { Hotspot } from '../../../core/figures.ts';
import type { Observation } from '../../../core/finding.ts';
import { decode } from '../../../core/text/encoding.ts';
import { amount } from '../../../core/text/phrases.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { CHURN_DAYS, churnOf } from '../fitness/churn.ts';
import { NO_SOURCE } from '../fitness/measures.ts';
import { complexityOf } from '../format/bare-code.ts';
import { isGeneratedCode } from '../format/module.ts';
import { isProduct, readEach, sourcesOf } from '../graph/sources.ts';

const MOST_WARNINGS = 10;
const MOST_LISTED = 100;

export const hotspot: Check = {
  id: 'hotspot',
  category: 'fitness',
  summary: 'A complex file changes often.',
  explanation: `Reads any language, without tests. Churn is the number of commits in the 30 days up to the last one, apart from those that touch over 200 files. Complexity is one more than the number of branches in the file.

- **warning**: the ten highest products of the two, among files in the busiest quarter with at least three commits and a complexity over 10 (\`thresholds.complexity\`).
- **info**: the other such files.

There is no fix.`,
  needs: ['history'],
  find: hotspots,
};

async function hotspots(context: CheckContext): Promise<CheckOutcome> {
  const { changes, isBusy } = await churnOf(context);
  const files = sourcesOf(context).filter(isProduct);
  const measured: Hotspot[] = [];
  const problems = await readEach(
    context,
    files.filter((path) => changes.has(path)),
    ({ path, text }) => {
      const [commits, complexity] = [changes.get(path)?.length ?? 0, complexityOf(path, text)];
      if (!isGeneratedCode(text)) measured.push({ file: path, commits, complexity, score: commits * complexity });
    },
  );
  measured.sort((a, b) => b.score - a.score || compareText(a.file, b.file));
  const isHot = ({ file, complexity }: Hotspot): boolean =>
    isBusy(file) && complexity > context.policy.thresholds.complexity;
  const series = await Promise.all(
    measured
      .filter((one, rank) => rank < MOST_LISTED || isHot(one))
      .map(async (one) => {
        const bytes = await changes.get(one.file)?.at(-1)?.readBefore(one.file);
        return { ...one, complexityBefore: bytes && complexityOf(one.file, decode(bytes)?.text ?? '') };
      }),
  );
  const hot = series.filter(isHot);
  const observations = hot.map(({ file, commits, complexity, complexityBefore = complexity }, rank): Observation => {
    const last = changes.get(file)?.[0];
    return {
      severity: rank < MOST_WARNINGS ? 'warning' : 'info',
      ...wholeFile(file),
      message: `hotspot ${rank + 1} of ${hot.length}: ${amount(commits, 'commit')} in ${CHURN_DAYS} days, at a complexity of ${complexity}`,
      evidence: [
        ...(complexityBefore === complexity
          ? []
          : [{ text: `its complexity ${complexityBefore < complexity ? 'rose' : 'fell'} from ${complexityBefore}` }]),
        ...(last ? [changeEvidence('last changed', last)] : []),
      ],
    };
  });
  return { ...outcomeInScope(context, { observations, files, problems }, NO_SOURCE), result: { hotspots: series } };
}
