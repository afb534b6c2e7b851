import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { didYouMean, nearestWord } from '../../../core/policy/spelling.ts';
import { amount } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import type { Examined } from '../../../documents/scope.ts';
import { type Field, fieldIn } from '../../../formats/harness-md/fields.ts';
import { HARNESS_FILES, type Harness, liveLinesOf, readHarness } from '../../../formats/harness-md/harness.ts';
import { ENFORCEMENTS, FREQUENCIES, type Rule, rulesIn } from '../../../formats/harness-md/rules.ts';
import { ownCommandIn } from './own-command.ts';
import { unreadRules } from './unread-rules.ts';

const SECTION = /^##\s+\W*(?:constraints|garbage[ -]collection|gc rules)\b/im;

/** `names` are the ids and categories of all checks. */
export async function invalidRules(context: CheckContext, names: string[]): Promise<Examined> {
  const reader = new Reader(context);
  const [harness, other] = (await Promise.all(HARNESS_FILES.map((path) => reader.parse(path, readHarness)))).filter(
    (one) => one !== undefined,
  );
  // Other tools use the name of this file too.
  const ours = [harness ?? [], other ?? []].flat().filter(({ file }) => SECTION.test(file.text));
  const observations =
    harness && ours.includes(harness)
      ? [
          ...unclosedComment(harness),
          ...rulesIn(harness).flatMap((rule) => (rule.isEnabled ? faultsOf(harness, rule, names) : [])),
          ...wrongCount(harness),
        ]
      : [];
  if (harness) observations.push(...unreadRules(harness));
  if (harness && other && other.items.length > 0 && other.file.text !== harness.file.text) {
    observations.push({
      severity: 'warning',
      ...wholeFile(other.file.path),
      message: `${harness.file.path} shadows this file, so nothing in it applies`,
      evidence: [
        {
          text: `it has ${amount(other.items.length, 'constraint or rule', 'constraints and rules')}; keep one of the two files`,
        },
      ],
    });
  }
  return {
    observations,
    files: unique([...ours.map(({ file }) => file.path), ...observations.map(({ file }) => file)]),
    problems: reader.problems,
  };
}

function unclosedComment({ file, unclosed }: Harness): Observation[] {
  if (unclosed === undefined) return [];
  const hidden = file.text.slice(unclosed).match(/^#{2,} /gm)?.length ?? 0;
  return [
    {
      severity: hidden > 0 ? 'error' : 'warning',
      ...placeOf(file, { start: unclosed, end: file.text.indexOf('<!--', unclosed) + 4 }),
      message: 'this comment never closes, which disables all that follows',
      evidence: [{ text: `${hidden > 0 ? `it hides ${amount(hidden, 'heading')}; ` : ''}end it with -->` }],
    },
  ];
}

function faultsOf({ file }: Harness, rule: Rule, names: string[]): Observation[] {
  const about = `the rule "${rule.name}"`;
  const placeOfValue = (field: Field, text = field.value): ReturnType<typeof placeOf> => {
    const start = file.slice(field).lastIndexOf(text);
    return placeOf(file, start === -1 ? field : { start: field.start + start, end: field.start + start + text.length });
  };
  const faults = rule.unknown.map((field): Observation => {
    const [choices, effect] = /^(?:freq|cad)/.test(field.key)
      ? [FREQUENCIES, 'is never due']
      : field.key === 'enforcement'
        ? [ENFORCEMENTS, 'counts as a rule for an agent']
        : [['true', 'false'], 'fixes nothing'];
    return {
      severity: 'warning',
      ...placeOfValue(field),
      message: `${about} has the unknown ${field.name} ${quoted(field.value, 40)}, and so ${effect}`,
      evidence: [{ text: `write one of: ${choices.join(', ')}` }],
      suggestion: nearestWord(field.value, choices),
    };
  });

  for (const { field, meant } of rule.misspelt) {
    const start = field.start + Math.max(file.slice(field).indexOf(field.name), 0);
    const name = meant.replace(/^./, (letter) => letter.toUpperCase());
    faults.push({
      severity: 'warning',
      ...placeOf(file, { start, end: start + field.name.length }),
      message: `${about} has the unknown field ${quoted(field.name, 40)}, which is not read, and so fixes nothing`,
      evidence: [{ text: `write "${name}"` }],
      suggestion: name,
    });
  }

  for (const field of rule.repeated.slice(0, 1)) {
    faults.push({
      severity: 'warning',
      ...placeOf(file, field),
      message: `${about} has a second ${field.name}, and so fixes nothing`,
      evidence: [{ text: 'remove one, or give the next rule a heading of its own' }],
    });
  }

  const tool = fieldIn(rule.fields, 'tool');
  const { only = [], skip = [] } = ownCommandIn(rule.tool) ?? {};
  for (const name of [...only, ...skip].filter((one) => !names.includes(one))) {
    faults.push({
      severity: 'error',
      ...(tool ? placeOfValue(tool, name) : placeOf(file, rule)),
      message: `${about} cannot run: there is no check named "${name}"`,
      evidence: [
        { text: nearestWord(name, names) ? didYouMean(name, names) : '`harness-gc explain` lists the checks' },
      ],
    });
  }
  if (/#\d+$/.test(rule.key)) {
    faults.push({
      severity: 'warning',
      ...placeOf(file, rule),
      message: `an earlier rule is named "${rule.name}" too`,
      evidence: [{ text: 'their last runs and issues are told apart only by their order; rename one' }],
    });
  }
  return faults;
}

/** The status line was written by an audit, which may count in its own way. So a mismatch is only `info`. */
function wrongCount(harness: Harness): Observation[] {
  const live = rulesIn(harness).filter(({ isLive }) => isLive).length;
  return liveLinesOf(harness, /^status\b/).flatMap((line) => {
    const claimed = /garbage collection active\W+\d+\s*\/\s*(\d+)/i.exec(line.text)?.[1];
    if (claimed === undefined || Number(claimed) === live) return [];
    return {
      severity: 'info',
      ...placeOf(harness.file, line),
      message: `the status counts ${amount(Number(claimed), 'GC rule')}, and the file has ${live}`,
      evidence: [],
    };
  });
}
