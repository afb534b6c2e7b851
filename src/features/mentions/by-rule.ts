import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { filesMatching, plainGlob } from '../../formats/hosts/globs.ts';
import { readingsOfGlob, rulesOf, scopingGlobsOf } from '../loading/index.ts';
import { isSpecific } from './breadth.ts';
import type { Spoken } from './spoken.ts';

/** The rules that a host loads for this file, and not for all of its kind. */
export async function byRule(context: CheckContext, source: string): Promise<Spoken[]> {
  const { paths } = context.snapshot;
  const found: Spoken[] = [];
  for (const rule of (await rulesOf(context)).rules) {
    const globs = scopingGlobsOf(rule);
    const coveredBy = async (written: string): Promise<string[]> =>
      (
        await Promise.all(
          readingsOfGlob(rule, written).map((glob) => filesMatching(paths, glob, Number.POSITIVE_INFINITY)),
        )
      ).flat();
    const excluded = await Promise.all(
      globs.flatMap(({ text }) => (text.startsWith('!') ? coveredBy(text.slice(1)) : [])),
    );
    if (excluded.flat().includes(source)) continue;
    for (const { text, start, end } of globs.filter((glob) => !glob.text.startsWith('!'))) {
      const covered = unique(await coveredBy(text));
      if (isSpecific(paths, source, plainGlob(text), covered)) found.push({ file: rule.file, by: 'rule', start, end });
    }
  }
  return found;
}
