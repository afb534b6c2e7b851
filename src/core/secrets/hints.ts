import { groupBy } from '../collections.ts';
import { lazy } from '../memo.ts';
import { FAMILIES, type Family } from './families.ts';

/** One test in place of one for each family. Most texts pass only that for words such as "key", or none. */
const groups = lazy(() =>
  [...groupBy(FAMILIES, ({ hint, isDoubtful }) => `${hint.flags} ${isDoubtful}`).values()].map((families) => ({
    families,
    isDoubtful: families[0]?.isDoubtful,
    anyHint: new RegExp(families.map(({ hint }) => hint.source).join('|'), families[0]?.hint.flags),
  })),
);

/** The families of which a text may hold a secret, in the order of the table. */
export function familiesHintedAt(text: string, withDoubtful: boolean): Family[] {
  return groups()
    .filter(({ isDoubtful, anyHint }) => (withDoubtful || !isDoubtful) && anyHint.test(text))
    .flatMap(({ families }) => families.filter(({ hint }) => hint.test(text)))
    .sort((a, b) => FAMILIES.indexOf(a) - FAMILIES.indexOf(b));
}
