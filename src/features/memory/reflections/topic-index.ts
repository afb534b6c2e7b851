import type { CheckContext } from '../../../core/check.ts';
import { addTo, unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import type { Observation } from '../../../core/finding.ts';
import { type Operation, PROJECT } from '../../../core/plan/plan.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted, shortened } from '../../../core/text/quoting.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { placeOf, textFix, wholeFile } from '../../../documents/edit.ts';
import type { Reader } from '../../../documents/reader.ts';
import { termsOf } from '../../../documents/similarity/terms.ts';
import { isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import { pointsOf } from '../learning/points.ts';
import { themesOf } from '../learning/themes.ts';
import { repeatsOf } from './duplicates.ts';
import { everyEntry, lessonOf, logOf, type Reflection, taskOf } from './log.ts';
import { isPrivate, isUnshared, sourceOf } from './privacy.ts';
import { newestFirst } from './select.ts';

const VERSION = 1;
const HEADER = `# Reflection topics

<!-- harness-gc-index: ${VERSION} -->
What the reflection log knows about. For the entries: \`harness-gc reflections read --about "TOPIC" --include-archived\`

`;
/** The index is meant to be loaded always, so it stays within what hosts load of one. */
const MOST_LINES = 200;
const LONGEST_TOPIC = 90;
const DAY = /\b\d{4}-\d\d-\d\d\b/g;

export async function topicIndexOf(context: CheckContext, reader: Reader): Promise<TextFile | undefined> {
  return reader.parse(context.policy.reflections.index, (file) => {
    const version = Number(/<!-- harness-gc-index: (\d+) -->/.exec(file.text)?.[1] ?? VERSION);
    if (version <= VERSION) return file;
    throw new UserError(`${file.path} has format version ${version}, and this harness-gc reads version ${VERSION}.`, {
      code: 'newer-format',
      hint: 'Update harness-gc.',
    });
  });
}

/** Lines are only ever added, so people may reword, group and annotate them. */
export async function newTopics(context: CheckContext, file: TextFile | undefined): Promise<Observation[]> {
  const room = MOST_LINES - (file?.text ?? HEADER).split('\n').length + 1;
  if (room <= 0 && context.trial && context.policy.severity['memory-index'] === undefined) return [];
  const { active } = await logOf(context);
  const repeats = await repeatsOf(context);
  const isListed = listingTest(file);
  // An index that is committed must not list an entry that git ignores.
  const isShared = file ? !isUnshared(context, file.path) : active.some((entry) => !isPrivate(context, entry));
  const mayTell = (entry: Reflection): boolean => !isShared || !isPrivate(context, entry);
  const fresh = newestFirst(
    active
      .filter(mayTell)
      .filter((entry) => entry.date && lessonOf(entry) !== '' && !repeats.has(entry) && !isListed(entry)),
  );
  if (fresh.length === 0) return [];
  const path = file?.path ?? context.policy.reflections.index;
  // Entries are counted here, since to group them into topics is to compare the whole log.
  if (room <= 0) {
    const message = `the index is full at ${MOST_LINES} lines, and has none for ${amount(fresh.length, 'entry', 'entries')}`;
    return [
      { severity: 'info', ...wholeFile(path), message, evidence: [{ text: 'remove the lines that no longer matter' }] },
    ];
  }

  const kin = new Map<Reflection, Reflection[]>();
  for (const { points } of await themesOf(context)) {
    const entries = points.map(({ entry }) => entry).filter(mayTell);
    for (const entry of entries) if (!kin.has(entry)) kin.set(entry, entries);
  }
  const groups = unique(fresh.map((entry) => kin.get(entry) ?? [entry])).filter((group) => !group.some(isListed));
  const lines = groups
    .toSorted((a, b) => b.length - a.length)
    .slice(0, room)
    .map(topicLine);
  if (groups.length === 0) return [];
  const text = lines.map((line) => `${line}\n`).join('');
  const from = unique(groups.flat().map((entry) => sourceOf(context, entry)));
  const operation: Operation = file
    ? { ...file.append(text), from }
    : { op: 'create', root: PROJECT, path, content: Buffer.from(HEADER + text), from };
  return [
    {
      severity: 'warning',
      ...wholeFile(path),
      subject: 'new topics',
      message: `the index lacks ${amount(lines.length, 'topic')} of the reflection log`,
      evidence: [{ text: listed(lines.map((line) => quoted(line.slice(2), 40))) }],
      fix:
        file && isGeneratedToEnd(file)
          ? undefined
          : { safety: 'safe', operations: [operation], premises: [{ path, state: 'content' }] },
    },
  ];
}

/** A line stands for an entry if it has the entry's date and some of its words. */
function listingTest(file: TextFile | undefined): (entry: Reflection) => boolean {
  const byDate = new Map<string, string[][]>();
  for (const line of file?.text.split('\n') ?? [])
    for (const day of line.match(DAY) ?? [])
      addTo(byDate, day, unique(termsOf(line.replace(DAY, '').replace(/\[REDACTED:[\w-]*\]?/g, ''))));
  return (entry) => {
    const lines = byDate.get(entry.date ?? '');
    const own = lines && new Set(termsOf(`${taskOf(entry)} ${lessonOf(entry)}`));
    return lines?.some((terms) => terms.filter((term) => own?.has(term)).length >= terms.length * 0.7) === true;
  };
}

function topicLine(entries: Reflection[]): string {
  const newest = entries.at(-1);
  const sources = newest ? [pointsOf(newest, 0)[0]?.text ?? '', taskOf(newest), lessonOf(newest)] : [];
  const sentences = sources.map(
    (text) => /^.*?(?=[.!?;](?:\s+[^a-z\s(]|\*|$)| [—–] | \(|$)/.exec(text.replace(/\s+/g, ' '))?.[0] ?? '',
  );
  // A long entry may start with "Two patterns emerged", which names no topic.
  const isTopic = (sentence: string): boolean =>
    termsOf(sentence).length >= 3 && !/^(?:one|two|three|four|five)\b/i.test(sentence);
  const topic = sentences.find(isTopic) ?? sentences.find(Boolean) ?? '';
  const words = shortened(topic.replace(/\*\*|<!--|-->/g, '').replace(/(?<=^|\s)@/g, ''), Infinity);
  const space = words.length > LONGEST_TOPIC ? words.lastIndexOf(' ', LONGEST_TOPIC) : -1;
  const short = space > 0 ? `${words.slice(0, space)}…` : words.slice(0, LONGEST_TOPIC * 2);
  const dates = unique(entries.flatMap(({ date }) => date ?? [])).slice(-3);
  return `- ${short.split('`').length % 2 === 0 ? short.replaceAll('`', '') : short} (${dates.join(', ')})`;
}

/** Lines whose entries are neither active nor archived. */
export async function deadTopics(context: CheckContext, file: TextFile): Promise<Observation[]> {
  const dates = new Set((await everyEntry(context)).map(({ date }) => date));
  return [...file.text.matchAll(/^- .*\((\d{4}-\d\d-\d\d(?:, \d{4}-\d\d-\d\d)*)\)$/gm)].flatMap(
    ({ 0: line, 1: days = '', index }) => {
      if (days.split(', ').some((day) => dates.has(day))) return [];
      const span = { start: index, end: index + line.length };
      const fix = textFix(file, [{ span: file.withLineEnd(span), text: '' }], false, []);
      const message = `the index lists a topic of ${days}, and the log has no such entry`;
      return [
        {
          severity: 'warning' as const,
          ...placeOf(file, span),
          message,
          evidence: [],
          fix,
        },
      ];
    },
  );
}
