// Whether a new file would have been in the answer to a question that a run asked about the project's paths.

import { uniqueBy } from '../../core/collections.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { childOf, foldersUpFrom, looseNameOf, nameOf, parentOf } from '../../core/paths.ts';
import type { Recording } from '../../core/recording.ts';
import type { PathQuestion } from '../../core/sought.ts';
import { hashOf } from './hash.ts';

export interface Asked {
  /** As hashes, since the paths come from the instructions. */
  questions: number[];
  pathPatterns: Pattern[];
  namePatterns: Pattern[];
  /** The folders that hold a committed file. Any other counts as new when a file in it does. */
  folders: string[];
}

type Pattern = [source: string, flags: string];
type Question = [PathQuestion, subject: string];

export function askedIn({ asked, pathPatterns, namePatterns }: Recording, committed: readonly string[]): Asked {
  const folders = new Set(['']);
  for (const file of committed)
    for (let folder = parentOf(file); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  return {
    questions: [...asked].flatMap(([question, subjects]) => Array.from(subjects, (one) => keyOf(question, one))),
    pathPatterns: stored(pathPatterns),
    namePatterns: stored(namePatterns),
    folders: [...folders],
  };
}

export function isAsked(asked: Asked, file: string): boolean {
  const { questions, pathPatterns, namePatterns } = indexOf(asked);
  const answered: Question[] = [
    ['like', looseNameOf(file)],
    ...foldersUpFrom(parentOf(file)).map((folder): Question => ['under', folder]),
    ...pathsNewWith(asked, file).flatMap((path): Question[] => [
      ['at', path],
      ['in', parentOf(path)],
      ['near', childOf(parentOf(path), looseNameOf(path))],
      ['sized', childOf(parentOf(path), `${nameOf(path).length}`)],
      ...path.split('/').map((_, at, names): Question => ['ending', names.slice(at).join('/')]),
    ]),
  ];
  return (
    answered.some((one) => questions.has(keyOf(...one))) ||
    pathPatterns.some((pattern) => pattern.test(file)) ||
    namePatterns.some((pattern) => pattern.test(nameOf(file)))
  );
}

/** The file, and the folders above it that are new too. */
export function pathsNewWith(asked: Asked, file: string): string[] {
  return [file, ...foldersUpFrom(parentOf(file)).filter((folder) => !indexOf(asked).folders.has(folder))];
}

const indexOf = memo(({ questions, pathPatterns, namePatterns, folders }: Asked) => ({
  questions: new Set(questions),
  pathPatterns: pathPatterns.map((pattern) => new RegExp(...pattern)),
  namePatterns: namePatterns.map((pattern) => new RegExp(...pattern)),
  folders: new Set(folders),
}));

function stored(patterns: Set<RegExp>): Pattern[] {
  return uniqueBy([...patterns], String).map(({ source, flags }) => [source, flags]);
}

const hashOfQuestion = memoByName(hashOf);

function keyOf(question: PathQuestion, subject: string): number {
  return hashOfQuestion(question) ^ hashOf(subject);
}
