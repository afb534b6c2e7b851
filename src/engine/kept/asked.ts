// Whether a new file would have been in the answer to a question that a run asked about the project's paths.

import { memo } from '../../core/memo.ts';
import { childOf, extensionOf, foldersUpFrom, looseNameOf, parentOf, stemOf } from '../../core/paths.ts';
import type { PathQuestion, Recording } from '../../core/recording.ts';
import { hashOf } from './hash.ts';

export interface Asked {
  /** As hashes, since the paths come from the instructions. */
  questions: number[];
  patterns: [source: string, flags: string][];
  /** Those that stay without the uncommitted files. */
  folders: string[];
}

type Question = [PathQuestion, subject: string];

export function askedIn({ asked, pathPatterns }: Recording, committed: readonly string[]): Asked {
  const folders = new Set(['']);
  for (const file of committed)
    for (let folder = parentOf(file); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  return {
    questions: [...asked].flatMap(([question, subjects]) => [...subjects].map((one) => keyOf([question, one]))),
    patterns: [...pathPatterns].map(({ source, flags }) => [source, flags]),
    folders: [...folders],
  };
}

export function isAsked(asked: Asked, file: string): boolean {
  const { questions, patterns } = indexOf(asked);
  const answered: Question[] = [
    ['like', looseNameOf(file)],
    ['extension', extensionOf(file)],
    ['stem', childOf(parentOf(file), stemOf(file))],
    ...foldersUpFrom(parentOf(file)).map((folder): Question => ['under', folder]),
    ...pathsNewWith(asked, file).flatMap((path): Question[] => [
      ['at', path],
      ['in', parentOf(path)],
      ...path.split('/').map((_, at, names): Question => ['ending', names.slice(at).join('/')]),
    ]),
  ];
  return answered.some((one) => questions.has(keyOf(one))) || patterns.some((pattern) => pattern.test(file));
}

/** The file, and the folders that it brings. */
export function pathsNewWith(asked: Asked, file: string): string[] {
  return [file, ...foldersUpFrom(parentOf(file)).filter((folder) => !indexOf(asked).folders.has(folder))];
}

const indexOf = memo(({ questions, patterns, folders }: Asked) => ({
  questions: new Set(questions),
  patterns: patterns.map(([source, flags]) => new RegExp(source, flags)),
  folders: new Set(folders),
}));

function keyOf([question, subject]: Question): number {
  return hashOf(question) ^ hashOf(subject);
}
