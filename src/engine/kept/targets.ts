// What the searches of a run looked for, as it is stored.

import { groupBy, unique } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import type { FileSet, Sought } from '../../core/recording.ts';
import { FILE_SETS } from '../../documents/file-sets.ts';
import { hashOf } from './hash.ts';

/** Sorts after every path. */
const LAST_PATH = '\uffff';

/** One list for each kind of `Sought`. Words are hashes, since they come from the instructions and one may be a password. */
export interface Targets {
  among: FileSet;
  words: [word: number, until: string][];
  /** The words of each text, the longest first. */
  texts: number[][];
  lost: number[];
  functions: number[];
  patterns: string[];
  subcommands: boolean;
}

/** The targets of all the searches that cover a file. */
export interface Lookout {
  /** For each word, the last path in which it was looked for. */
  lastPathOf: Map<number, string>;
  /** By their longest word. */
  texts: Map<number | undefined, number[][]>;
  lost: Set<number>;
  functions: Set<number>;
  patterns: string[];
  subcommands: boolean;
}

export function targetsOf(sought: Sought[]): Targets[] {
  return [...groupBy(sought, ({ among }) => among)].map(([among, all]) => ({
    among,
    words: all.flatMap((one) =>
      'word' in one
        ? wordsOf(one.word)
            .slice(0, 1)
            .map((word): [number, string] => [word, one.until ?? LAST_PATH])
        : [],
    ),
    texts: unique(all.flatMap((one) => ('text' in one ? one.text : []))).map(wordsOf),
    lost: unique(all.flatMap((one) => ('lost' in one ? one.lost : []))).map(hashOf),
    functions: unique(all.flatMap((one) => ('function' in one ? one.function : []))).map(hashOf),
    patterns: unique(all.flatMap((one) => ('pattern' in one ? one.pattern : []))),
    subcommands: all.some((one) => 'subcommands' in one),
  }));
}

/** Undefined if no search covers the file. */
export function lookoutFor(targets: Targets[], path: string): Lookout | undefined {
  const sets = targets.map(({ among }) => among).filter((among) => FILE_SETS[among](path));
  return sets.length === 0 ? undefined : lookoutsOf(targets)(sets.join());
}

const lookoutsOf = memo((targets: Targets[]) =>
  memoByName((sets): Lookout => {
    const covering = targets.filter(({ among }) => sets.split(',').includes(among));
    return {
      // Of two entries for one word, the later path stays.
      lastPathOf: new Map(covering.flatMap(({ words }) => words).sort(([, a], [, b]) => (a < b ? -1 : 1))),
      texts: groupBy(
        covering.flatMap(({ texts }) => texts),
        ([longest]) => longest,
      ),
      lost: new Set(covering.flatMap(({ lost }) => lost)),
      functions: new Set(covering.flatMap(({ functions }) => functions)),
      patterns: covering.flatMap(({ patterns }) => patterns),
      subcommands: covering.some(({ subcommands }) => subcommands),
    };
  }),
);

function wordsOf(text: string): number[] {
  return (text.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length).map(hashOf);
}
