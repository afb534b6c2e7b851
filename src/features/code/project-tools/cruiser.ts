import type { CheckContext } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import type { Observation, Severity } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { childOf, isInside, joinPath } from '../../../core/paths.ts';
import type { ProjectTool } from '../../../core/tools.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { listOf, stringsOf, textAt, valueAt } from '../../../formats/data.ts';
import { isProduct, sourcesOf } from '../graph/sources.ts';
import { jsonIn, toolFailure } from './usable.ts';

const SEVERITIES = new Map<unknown, Severity>([
  ['error', 'error'],
  ['warn', 'warning'],
  ['info', 'info'],
]);

/** `cycles` is undefined when its configuration has no rule about them. */
export const cruiserFindings = memo((context: CheckContext) =>
  memo(async (tool: ProjectTool): Promise<{ cycles: Observation[] | undefined; violations: Observation[] }> => {
    const output = await (await context.tools()).read(context.snapshot, tool);
    const report = jsonIn(output);
    if (valueAt(report, 'summary') === undefined) throw toolFailure('dependency-cruiser', output);
    assertSawSources(
      context,
      tool,
      listOf(valueAt(report, 'modules')).flatMap((module) => stringsOf(valueAt(module, 'source'))),
    );

    const ofType = async (isCycle: boolean): Promise<Observation[]> => {
      const violations = listOf(valueAt(report, 'summary', 'violations')).filter(
        (one) => valueAt(one, 'type') === (isCycle ? 'cycle' : 'dependency'),
      );
      return (await Promise.all(violations.map((one) => describe(context, tool, one)))).flat();
    };
    const forbidsCycles = listOf(valueAt(report, 'summary', 'ruleSetUsed', 'forbidden')).some(
      (rule) => valueAt(rule, 'to', 'circular') === true,
    );
    return { cycles: forbidsCycles ? await ofType(true) : undefined, violations: await ofType(false) };
  }),
);

/** Beside a TypeScript that it cannot use, it skips those files and reports success. */
function assertSawSources(context: CheckContext, { folder, reads }: ProjectTool, seen: string[]): void {
  const folders = reads.map((word) => (word === '.' ? folder : childOf(folder, word)));
  const hasTypeScript = sourcesOf(context).some(
    (path) => /\.tsx?$/.test(path) && isProduct(path) && folders.some((one) => isInside(path, one)),
  );
  if (seen.length > 0 && (!hasTypeScript || seen.some((path) => /\.tsx?$/.test(path)))) return;
  throw new UserError(`dependency-cruiser read no ${hasTypeScript ? 'TypeScript ' : ''}file, so nothing was checked.`, {
    code: 'program-failed',
    hint: '`depcruise --info` shows whether it can use the installed TypeScript.',
  });
}

async function describe(context: CheckContext, { folder }: ProjectTool, violation: unknown): Promise<Observation[]> {
  const inProject = (path: string): string => joinPath(folder, path) ?? path;
  const severity = SEVERITIES.get(valueAt(violation, 'rule', 'severity'));
  if (!severity) return [];
  const [from, to, written] = [
    inProject(textAt(violation, 'from')),
    inProject(textAt(violation, 'to')),
    textAt(violation, 'unresolvedTo'),
  ];
  const file = await new Reader(context).text(from);
  const start = Math.max(...['"', "'"].map((mark) => file?.text.indexOf(mark + written + mark) ?? -1)) + 1;
  const steps = listOf(valueAt(violation, 'cycle')).map((step) =>
    inProject(typeof step === 'string' ? step : textAt(step, 'name')),
  );
  const rule = textAt(violation, 'rule', 'name');
  return [
    {
      severity,
      ...(file && written && start > 0
        ? placeOf(file, { start, end: start + written.length })
        : { ...wholeFile(from), subject: to }),
      message:
        steps.length > 0
          ? `this import leads back here: ${[from, ...steps].join(' → ')}`
          : `the rule ${rule} forbids the import of ${to}`,
      evidence: [
        { text: `found by the project's dependency-cruiser${steps.length > 0 ? `, with its rule ${rule}` : ''}` },
      ],
    },
  ];
}
