// What must still be so for a kept result to be the one that a new run would give.

import { sha256 } from '../../core/digest.ts';
import type { Reply } from '../../core/recording.ts';
import type { Question } from '../../system/git/answers.ts';
import type { GitStamps } from '../../system/git/stamps/groups.ts';
import type { Leeway } from './harmless.ts';

export interface Conditions {
  /** In milliseconds. */
  from: number;
  until: number;
  variables: string[];
  /** Only a digest, since a value may be a secret. */
  values: string;
  paths: string[];
  stamps: string[];
  answers: KeptReply[];
  /** While all the groups of an answer hold, git would give that answer, or one that was found to do no harm. */
  git: GitStamps;
  isStaged: boolean;
  leeway: Leeway | undefined;
  /** The `key` of each difference that has been found harmless, and need not be read again. */
  passed: string[];
}

export interface KeptReply {
  question: Question;
  reply: Reply;
  groups: string[] | undefined;
}

export function digestOfValues(values: (string | undefined)[]): string {
  return sha256(JSON.stringify(values));
}
