// What the searches of a run looked for, as it is stored. Names come from the instructions and one may be a password, so
// only their hashes are.

import { groupBy, unique } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import type { FileSet, Sought } from '../../core/sought.ts';
import { FILE_SETS } from '../../documents/file-sets.ts';
import type { Occurrence } from '../../formats/source/occurrences.ts';
import { hashOf } from './hash.ts';

/** A text, which is found by its longest word. */
export interface Needle {
  word: number;
  /** Where the word starts in the text. */
  at: number;
  length: number;
  text: number;
  /** It comes from a `trace`, so any change to a file that has it matters. */
  isTrace?: true;
  inComments?: true | undefined;
  /** The file and the line at which the search ended. */
  home?: string;
  line?: number;
}

/** All that was sought in one set of files, with hashes in place of the names. */
export interface Targets {
  among: FileSet;
  needles: Needle[];
  lost: number[];
  functions: number[];
  patterns: string[];
  subcommands: boolean;
}

/** The targets of all the searches that cover a file. */
export interface Lookout {
  /** By their word. */
  needles: Map<number, Needle[]>;
  lost: Set<number>;
  functions: Set<number>;
  patterns: string[];
  subcommands: boolean;
}

export function targetsOf(sought: Sought[]): Targets[] {
  return [...groupBy(sought, ({ among }) => among)].map(([among, all]) => ({
    among,
    needles: all.flatMap(needlesOf),
    lost: unique(all.flatMap((one) => ('lost' in one ? one.lost : []))).map(hashOf),
    functions: unique(all.flatMap((one) => ('function' in one ? one.function : []))).map(hashOf),
    patterns: unique(all.flatMap((one) => ('pattern' in one ? one.pattern : []))),
    subcommands: all.some((one) => 'subcommands' in one),
  }));
}

function needlesOf(one: Sought): Needle[] {
  if (!('text' in one || 'trace' in one)) return [];
  const text = 'text' in one ? one.text : one.trace;
  const [longest] = [...text.matchAll(/\w+/g)].sort((a, b) => b[0].length - a[0].length);
  if (!longest) return [];
  const needle = { word: hashOf(longest[0]), at: longest.index, length: text.length, text: hashOf(text) };
  if ('trace' in one) return [{ ...needle, isTrace: true, inComments: one.inComments }];
  return [one.found ? { ...needle, home: one.found.path, line: hashOfLine(one.found) } : needle];
}

export function hashOfLine({ before, after }: Occurrence): number {
  return hashOf(`${before}\n${after}`);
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
      needles: groupBy(
        covering.flatMap(({ needles }) => needles),
        ({ word }) => word,
      ),
      lost: new Set(covering.flatMap(({ lost }) => lost)),
      functions: new Set(covering.flatMap(({ functions }) => functions)),
      patterns: covering.flatMap(({ patterns }) => patterns),
      subcommands: covering.some(({ subcommands }) => subcommands),
    };
  }),
);
