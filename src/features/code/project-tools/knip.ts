import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { joinPath } from '../../../core/paths.ts';
import type { ProjectTool } from '../../../core/tools.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { listOf, stringsOf, valueAt } from '../../../formats/data.ts';
import { jsonIn, toolFailure } from './usable.ts';

const evidence = [{ text: "found by the project's knip" }];

export const knipFindings = memo((context: CheckContext) =>
  memo(async (tool: ProjectTool): Promise<{ files: Observation[]; exports: Observation[] }> => {
    const output = await (await context.tools()).read(context.snapshot, tool);
    const report = jsonIn(output);
    if (output.status > 1 || !Array.isArray(valueAt(report, 'issues'))) throw toolFailure('knip', output);
    const issues = listOf(valueAt(report, 'issues'));
    const pathsIn = (value: unknown): string[] => stringsOf(value).flatMap((path) => joinPath(tool.folder, path) ?? []);
    // Knip 5 lists unused files apart from the other issues.
    const unused = [
      valueAt(report, 'files'),
      ...issues.filter((issue) => listOf(valueAt(issue, 'files')).length > 0).map((issue) => valueAt(issue, 'file')),
    ];
    return {
      files: unused.flatMap(pathsIn).map((path) => ({
        severity: 'warning',
        ...wholeFile(path),
        message: 'no entry point reaches this file',
        evidence,
      })),
      exports: issues.flatMap((issue) =>
        pathsIn(valueAt(issue, 'file')).flatMap((file) =>
          ['exports', 'types']
            .flatMap((kind) => listOf(valueAt(issue, kind)))
            .map((one): Observation => {
              const [subject = ''] = stringsOf(valueAt(one, 'name'));
              const [line = 1, column = 1] = ['line', 'col'].map((key) => Number(valueAt(one, key)) || 1);
              return {
                severity: 'warning',
                file,
                line,
                column,
                subject,
                message: `${subject} is exported, and no other file uses it`,
                evidence,
              };
            }),
        ),
      ),
    };
  }),
);
