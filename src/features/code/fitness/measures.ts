import type { CheckContext, Problem } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { isGeneratedCode } from '../format/module.ts';
import { readEach, sourcesOf } from '../graph/sources.ts';

export const NO_SOURCE = 'no source files';

/** Of the source files that people wrote. */
export const lineCountsOf = memo(
  async (context: CheckContext): Promise<{ lines: Map<string, number>; problems: Problem[] }> => {
    const lines = new Map<string, number>();
    const problems = await readEach(context, sourcesOf(context), (file) => {
      if (!isGeneratedCode(file.text)) lines.set(file.path, file.position(Math.max(file.text.length - 1, 0)).line);
    });
    return { lines, problems };
  },
);
