import ignore, { type Ignore } from 'ignore';
import { lazy } from '../memo.ts';

export type IgnoreFile = Pick<Ignore, 'test'>;

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** Compiling a rule costs far more than testing it, so a path meets only the rules whose plain text it has. */
export function readIgnoreFile(text: string): IgnoreFile {
  const rules = text
    .split(/\r?\n/)
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => ({ needs: plainPartOf(line), compiled: lazy(() => ignore(OPTIONS).add(line)) }));
  return {
    test: (path) =>
      ignore(OPTIONS)
        .add(rules.filter(({ needs }) => path.includes(needs)).map(({ compiled }) => compiled()))
        .test(path),
  };
}

/** Text that is in every path which a rule matches. */
function plainPartOf(rule: string): string {
  return /^[^[\\]*?([\w.-]{2,})/.exec(rule)?.[1] ?? '';
}
