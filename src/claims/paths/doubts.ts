import type { Wording } from '../../documents/wording.ts';

/** Reasons why a finding is only a possibility. They complete "not certain: …". */
const DOUBTS = {
  absence: 'the text may be telling of its absence',
  optional: 'the text allows for its absence',
  made: 'the text says that it gets made',
  expected: 'another step of this file makes it, or allows for its absence',
  elsewhere: 'the text speaks of another project',
  shipped: 'this file is made to be used in other projects',
  example: 'the text gives it as an example',
  sample: 'it stands in sample text',
  runTime: 'such files are often made at run time',
  drained: 'the folder has emptied bit by bit, and may fill again',
  dated: 'it stands in a dated entry',
  commonName: 'many files could have this name',
  writtenSince: 'the line was written after it was gone',
  foreign: 'most paths in this file never existed here',
  strangers: 'most of the names beside it never existed here',
  unproven: 'history does not show that it ever existed',
};

/** For a reference that history cannot vouch for, any of these is enough. */
export function doubtFromWording({ hintsGone, optional, made, elsewhere, example }: Wording): string | undefined {
  if (hintsGone) return DOUBTS.absence;
  if (optional) return DOUBTS.optional;
  if (made) return DOUBTS.made;
  if (elsewhere) return DOUBTS.elsewhere;
  return example ? DOUBTS.example : undefined;
}
