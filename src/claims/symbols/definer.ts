import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { codeOf } from './presence.ts';

/** The one file that defines a function. */
export const definerOf = memo((context: CheckContext) =>
  memoByName(async (name) => {
    const paths = new Set<string>();
    await codeOf(context).find(name, ({ path, before }) => {
      if (/\b(?:def|function|func|fn|fun) $/.test(before)) paths.add(path);
      return paths.size > 1;
    });
    return sole([...paths]);
  }),
);
