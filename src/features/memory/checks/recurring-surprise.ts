import type { Check, Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { asWritten, passageWith } from '../../../documents/similarity/overlap.ts';
import { termsAndPartsOf } from '../../../documents/similarity/terms.ts';
import { fieldIn } from '../../../formats/harness-md/fields.ts';
import { fieldsOf } from '../format/entry-fields.ts';
import { covers, standingTextOf } from '../learning/standing-text.ts';
import { type Theme, themesOf } from '../learning/themes.ts';
import { said } from '../reflections/log.ts';
import { logOutcome, placeOfEntry } from '../reflections/outcome.ts';
import { verifyPromotion } from '../reflections/verify.ts';

const MOST_QUOTED = 6;
const LONGEST_RULE = 300;
const TELLING_TERMS = 5;
/** Things that a script could look at. */
const CHECKABLE = /`[^`]+`|\b(?:CI|lint\w*|tests?|build|schema|version|format\w*|import\w*|files?)\b/;

export const recurringSurprise: Check = {
  id: 'recurring-surprise',
  category: 'learning',
  summary: 'The same surprise stands in two or more reflections, and no constraint covers it.',
  explanation: `Groups the Surprise fields of all entries, the archived ones too, by the rare terms that they share. Duplicates count once. A paraphrase in other words is missed.

- **warning**: a theme that no live constraint of \`HARNESS.md\` covers, by its words or by an entry's promotion. The finding has the dates and quotes, and its suggestion is a constraint that is ready to paste.

There is no fix: people write the constraints.`,
  needs: [],

  find(context) {
    return logOutcome(context, async () => {
      return (await uncoveredThemes(context)).flatMap((theme) => describeTheme(theme) ?? []);
    });
  },
};

/** The themes that no constraint covers, either by a verified promotion or by its words. */
export async function uncoveredThemes(context: Files): Promise<Theme[]> {
  const constraints = (await standingTextOf(context)).filter(({ kind }) => kind === 'constraint');
  const found: Theme[] = [];
  for (const theme of await themesOf(context)) {
    const verdicts = await Promise.all(theme.points.map(({ entry }) => verifyPromotion(context, entry)));
    if (
      !verdicts.some((verdict) => verdict?.holds && verdict.isConstraint) &&
      !constraints.some((one) => covers(one, theme.terms))
    )
      found.push(theme);
  }
  return found;
}

/** The sentence that the entries themselves propose against the theme, if they do. */
export function remedyOf({ points, terms }: Theme): string | undefined {
  const proposals = ['constraint', 'proposal', 'improvement'].flatMap((key) =>
    points
      .slice(-MOST_QUOTED)
      .reverse()
      .map(({ entry }) => redact(said(entry, key))),
  );
  // A long proposal shares some common words with any theme.
  const rarest = terms.slice(0, TELLING_TERMS);
  const overlap = (text: string): number =>
    unique(termsAndPartsOf(text)).filter((term) => rarest.includes(term)).length;
  // A short proposal is about its entry's surprise, whatever its words.
  const best =
    proposals.find((text) => overlap(text) >= 2) ?? proposals.find((text) => text !== '' && text.length < 200);
  const text = best
    ?.replace(/^(?:add to|for) [\w. ]{1,40}:\s*|^[A-Z_]{4,}:\s*|\s*\((?:agent|deterministic|unverified)\)$/gi, '')
    .replace(/^"([^"]*)"$/, '$1');
  if (text === undefined || text.length <= LONGEST_RULE) return text;
  // A long proposal often quotes the very words that it wants adopted.
  const parts =
    text.match(/(?<=^|\s)"[^"]{30,}"/g)?.map((part) => part.slice(1, -1)) ?? text.split(/(?<=[.!?]) (?=[A-Z])/);
  return parts.toSorted((a, b) => overlap(b) - overlap(a))[0];
}

/** The rule's first clause, or its first words. */
function nameOfRule(rule: string): string {
  const words = (rule.replace(/[*`"#]/g, '').split(/[.:;,](?:\s|$)| [—–(]/)[0] ?? '').trim().split(/\s+/).slice(0, 9);
  const last = words.findLastIndex((word) => termsAndPartsOf(word).length > 0);
  return words
    .slice(0, last + 1)
    .join(' ')
    .replace(/^./, (letter) => letter.toUpperCase());
}

export function describeTheme(theme: Theme): Observation | undefined {
  const { points, terms } = theme;
  const newest = points.findLast(({ entry }) => !entry.isArchived) ?? points.at(-1);
  if (!newest) return undefined;
  const words = asWritten(
    points
      .slice(-MOST_QUOTED)
      .map(({ text }) => redact(text))
      .join(' '),
    terms,
  ).slice(0, 4);
  const remedy = remedyOf(theme);
  const rule = remedy ?? `A change must not let this happen again: ${passageWith(newest.text, terms, LONGEST_RULE)}`;
  const isCheckable = CHECKABLE.test(rule);
  const constraint = [
    `### ${(remedy && nameOfRule(remedy)) || `No repeat of ${words.slice(0, 3).join(', ')}`}`,
    '',
    `- **Rule**: ${rule.replace(/\s+/g, ' ')}`,
    `- **Enforcement**: ${isCheckable ? 'unverified' : 'agent'}`,
    `- **Tool**: ${isCheckable ? 'none yet' : 'harness-enforcer'}`,
    `- **Scope**: ${/\b(?:commit|stag(?:e|ed))\b/i.test(rule) && !/\bPRs?\b|pull request/.test(rule) ? 'commit' : 'pr'}`,
  ];
  const earlier = points.length - MOST_QUOTED;
  return {
    severity: 'warning',
    ...placeOfEntry(newest.entry, fieldIn(fieldsOf(newest.entry.main), 'surprise')),
    subject: words.join(', '),
    message: `${points.length} entries tell of one surprise, and no constraint covers it: ${listed(words)}`,
    evidence: [
      ...(earlier > 0
        ? [
            {
              text: `${amount(earlier, 'earlier entry', 'earlier entries')}, from ${points[0]?.entry.date ?? 'an unknown day'}`,
            },
          ]
        : []),
      ...points
        .slice(-MOST_QUOTED)
        .map(({ entry, text }) => ({ text: `${entry.date ?? 'undated'}: "${passageWith(text, terms)}"` })),
    ],
    suggestion: constraint.join('\n'),
  };
}
