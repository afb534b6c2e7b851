// A name that no file ever had may be a library's. Where it stands among the project's own names, it was made up.

import type { CheckContext } from '../../core/check.ts';
import { filterAsync, groupBy, unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { listed } from '../../core/text/phrases.ts';
import { isCopyable, isPageOfSkill } from '../../documents/document.ts';
import { isPlaceholder } from '../../documents/names.ts';
import type { Markdown } from '../../formats/markdown/markdown.ts';
import { isDefinition, roleOf } from '../../formats/source/definitions.ts';
import type { Occurrence } from '../../formats/source/occurrences.ts';
import type { Fault } from '../engine/claim.ts';
import { enumerationsOf } from '../lists/enumerations.ts';
import { listingsOf } from '../lists/listings.ts';
import { isCompound, type Mention } from './mentions.ts';
import { firstFound, type NameKind } from './name-kind.ts';
import { codeOf } from './presence.ts';
import { spellingsOf } from './spellings.ts';

const LEAST_DEFINED = 2;
const LEAST_SHARE = 2 / 3;
/** A longer word between two names is more often a verb, as in "`load` calls `fetch`". */
const LONGEST_CONJUNCTION = 3;

/** `others` are the names of the mention's block and of its list or table, in order. They are all of one `kind`. */
export async function absentAmongDefined(
  context: CheckContext,
  kind: NameKind,
  mention: Mention,
  others: Mention[],
): Promise<Fault | undefined> {
  const { name, document, code } = mention;
  if (document.standing.is !== 'own' || !isCompound(name) || isPlaceholder(name)) return undefined;
  const { starts, enumerations, byListing } = companiesOf(document.markdown)(others);
  const listing = listingsByItem(document.markdown).get((code ?? mention).start);
  const enumeration = starts.has(mention.start) ? enumerations.get(code?.start) : undefined;
  for (const company of [enumeration, listing && byListing.get(listing)]) {
    const defined = company && (await definedIn(context)(kind)(company));
    if (!defined) continue;
    const { find } = codeOf(context);
    if (await firstFound(spellingsOf(name).flatMap((one) => (one === name ? [] : find(one))))) return undefined;
    return {
      message: `no code of the project has ${name}`,
      evidence: [{ text: `it defines ${listed(defined, 3)}, which stand beside it` }],
      withoutProof: 'warning',
      doubt: isTellingCompany(context, mention) ? undefined : 'the page may describe other code, or data of its own',
    };
  }
  return undefined;
}

/**
 * Instructions and rules are about this code. A skill may teach another project or its own records, whose functions and
 * fields are often called like the project's. Types seldom are. What a judged change writes is always asked about.
 */
function isTellingCompany({ base }: CheckContext, { document, name }: Mention): boolean {
  return base !== undefined || !(isCopyable(document) || isPageOfSkill(document)) || /^[A-Z]/.test(name);
}

/** The names that the code defines, if they are enough of those beside an absent one. */
const definedIn = memo((context: CheckContext) =>
  memo((kind: NameKind) =>
    memo(async (company: Mention[]): Promise<string[] | undefined> => {
      const { find } = codeOf(context);
      const names = unique(company.map(({ name }) => name));
      const least = Math.max(LEAST_DEFINED, LEAST_SHARE * (names.length - 1));
      // That a name is there is known already, which spares most searches for its definition.
      const present = await filterAsync(names, (name) => kind.homeOf(name, find, context));
      const defined = present.length < least ? [] : await filterAsync(present, (name) => find(name, isDefining));
      return defined.length < least ? undefined : defined;
    }),
  ),
);

function isDefining(occurrence: Occurrence): boolean {
  const role = roleOf(occurrence);
  return isDefinition(role) || role === 'tool';
}

/** The names of each enumeration, and those that open the items of one list or fill one column of a table. */
const companiesOf = memo((markdown: Markdown) =>
  memo((names: Mention[]) => ({
    starts: new Set(names.map(({ start }) => start)),
    enumerations: enumerationsOf(markdown.file, names, LONGEST_CONJUNCTION),
    byListing: groupBy(names, (one) => listingsByItem(markdown).get((one.code ?? one).start)),
  })),
);

/** By the start of the item. */
const listingsByItem = memo(
  (markdown: Markdown) =>
    new Map(listingsOf(markdown).flatMap((listing) => listing.items.map(({ start }) => [start, listing] as const))),
);
