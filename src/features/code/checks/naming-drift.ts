import type { Check, CheckContext, CheckOutcome } from '../../../core/check.ts';
import { groupBy, sole, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { NAMING_STYLES, type NamingStyle } from '../../../core/naming.ts';
import { extensionOf, nameOf, parentOf } from '../../../core/paths.ts';
import { POLICY_FILE } from '../../../core/policy/policy.ts';
import { listed } from '../../../core/text/phrases.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { isTest } from '../../../documents/names.ts';
import { Reader } from '../../../documents/reader.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { chosenPartOf, inStyle, stylesNamedIn, stylesOf } from '../convention/name-styles.ts';
import { lineCountsOf, NO_SOURCE } from '../fitness/measures.ts';

interface Name {
  path: string;
  chosen: string;
  styles: NamingStyle[];
}

interface Convention {
  style: NamingStyle;
  reason: string;
}

const DOMINANT = { share: 0.8, fewest: 4 };
const INSTRUCTIONS = ['HARNESS.md', '.claude/HARNESS.md', 'AGENTS.md', 'CLAUDE.md'];
/** The name of a route is its address. */
const ROUTED = /(?:^|\/)(?:pages|routes|migrations?|locales?|public|static)\//;

export const namingDrift: Check = {
  id: 'naming-drift',
  category: 'convention',
  summary: "A source file's name departs from the declared or the dominant style.",
  explanation: `The style is the one that \`naming\` in \`harness-gc.json\` declares. Without that, it is the style of at least four names, and of 80% of all that show one, among the files of one folder and extension. Without that, it is the one style that the root instructions ask of files, in the languages that mostly obey it.

- **warning**: the name has another style. The suggestion is the name in the right one.

Names that a tool dictates are fine, and so is a class or a hook among names that follow identifiers. There is no fix, since every import would have to change.`,
  needs: [],
  find: findOddNames,
};

async function findOddNames(context: CheckContext): Promise<CheckOutcome> {
  const { lines, problems } = await lineCountsOf(context);
  const subjects = new Set([...lines.keys()].filter((path) => !isTest(path)).map(chosenPartOf));
  const names = [...lines.keys()].flatMap((path): Name[] => {
    const chosen = chosenPartOf(path);
    // A test is named for what it tests, so that name is the one to change.
    const isDerived = isTest(path) && subjectsOf(chosen ?? '').some((subject) => subjects.has(subject));
    return chosen === undefined || isDerived ? [] : [{ path, chosen, styles: stylesOf(chosen) }];
  });
  const stated = await statedConvention(context);
  // A sentence about "files" is about the languages whose files mostly obey it.
  const obeying = [...groupBy(names, ({ path }) => extensionOf(path))].filter(
    ([, same]) => stated && same.filter(({ styles }) => styles.includes(stated.style)).length * 2 >= same.length,
  );
  const found: Observation[] = [];
  for (const siblings of groupBy(names, ({ path }) => `${parentOf(path)}\0${extensionOf(path)}`).values()) {
    const dominant = dominantIn(siblings);
    for (const name of siblings) {
      const style = context.policy.namingOf(name.path);
      const isObeyed = obeying.some(([extension]) => extension === extensionOf(name.path));
      const convention = style
        ? { style, reason: `${POLICY_FILE} asks for ${style} here` }
        : ROUTED.test(name.path)
          ? undefined
          : (dominant ?? (isObeyed ? stated : undefined));
      if (!convention || name.styles.includes(convention.style)) continue;
      if (
        !style &&
        (name.styles.some((one) => isObeyed && one === stated?.style) ||
          (await isOfOtherKind(context, name, convention.style)))
      )
        continue;
      found.push(describe(name, convention));
    }
  }
  return outcomeInScope(context, { observations: found, files: [...lines.keys()], problems }, NO_SOURCE);
}

/** `cart_totals` may test `cart`. */
function subjectsOf(name: string): string[] {
  return [name, name.replace(/_[^_]*$/, '')];
}

function dominantIn(siblings: Name[]): Convention | undefined {
  // A file and its test count once, since the test is named after the file.
  const telling = [
    ...new Map(siblings.filter(({ styles }) => styles.length <= 1).map((name) => [name.chosen, name])).values(),
  ];
  for (const style of NAMING_STYLES) {
    const fitting = telling.filter(({ styles }) => styles.includes(style));
    if (fitting.length < DOMINANT.fewest || fitting.length < telling.length * DOMINANT.share) continue;
    const examples = listed(fitting.slice(0, 2).map(({ path }) => nameOf(path)));
    return {
      style,
      reason: `${fitting.length} of the ${telling.length} names in this folder that show a style are ${style}, such as ${examples}`,
    };
  }
  return undefined;
}

/** Only where the instructions name one style for files, and no other. */
async function statedConvention(context: CheckContext): Promise<Convention | undefined> {
  const files = await Promise.all(INSTRUCTIONS.map((path) => new Reader(context).text(path)));
  const statements = files.flatMap((file) =>
    [...(file?.text.matchAll(/[^\n,;]+/g) ?? [])]
      .filter(
        ([clause]) => /\bfile(?:s|[ -]?names?| naming)\b/i.test(clause) && !/\b(?:not|never|avoid)\b/i.test(clause),
      )
      .flatMap(({ 0: clause, index }) =>
        stylesNamedIn(clause).map((style) => ({
          style,
          reason: `${file?.where(index)} asks for ${style}`,
        })),
      ),
  );
  return sole(unique(statements.map(({ style }) => style))) && statements[0];
}

/** Where names follow identifiers, a file is named for what it holds: `Cart` for a class, `useCart` for a hook. */
async function isOfOtherKind(
  context: CheckContext,
  { path, chosen, styles }: Name,
  expected: NamingStyle,
): Promise<boolean> {
  if (expected !== 'camelCase' && expected !== 'PascalCase') return false;
  if (styles.length > 1) return true;
  const text = (await new Reader(context).text(path))?.text ?? '';
  const declares = (keywords: string): boolean => new RegExp(`\\b(?:${keywords}) +${chosen}\\b`).test(text);
  if (expected === 'camelCase')
    return styles.includes('PascalCase') && declares('class|interface|type|enum|function|const|import');
  return styles.includes('camelCase') && (/^(?:use|with)[A-Z]/.test(chosen) || !/\bclass |export default/.test(text));
}

function describe({ path, chosen, styles }: Name, { style, reason }: Convention): Observation {
  const suggestion = nameOf(path).replace(chosen, inStyle(chosen, style));
  return {
    severity: 'warning',
    ...wholeFile(path),
    message: `${nameOf(path)} is ${sole(styles) ? `${styles[0]}, ` : ''}not ${style}; it would be ${suggestion}`,
    evidence: [{ text: reason }],
    suggestion,
  };
}
