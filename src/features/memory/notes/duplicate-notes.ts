import type { CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { nameOf } from '../../../core/paths.ts';
import { amount } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { unlessKnownClean } from '../../../documents/known-clean.ts';
import { nearDuplicates } from '../../../documents/similarity/near-duplicates.ts';
import { agreeInDetail, bareWords } from '../../../documents/similarity/sameness.ts';
import { termsOf } from '../../../documents/similarity/terms.ts';
import { isGenerated } from '../../../formats/markdown/generated.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import { memoryOf, type Note, notesOf } from '../../loading/index.ts';
import { repeatedPassages } from './repeated-passages.ts';

interface Repeat {
  note: Note;
  original: Note;
  isExact: boolean;
}

const INSTRUCTS = /\b(?:always|never|must|should|only|not|no|don['’]t|use|run|prefer|avoid|keep|is|are)\b/i;
const PROCEDURE = /\b(?:steps?|procedure|process|in (?:this )?order|sequence|how to|loop|cycle)\b/i;
const NEARLY = 0.8;
const MOST_SINGLY = 3;
/** In one list, any bullet that stands twice is a slip. Elsewhere a short one may be meant. */
const FEWEST_TERMS = { inList: 1, elsewhere: 4 };

/** A passage that is told twice speaks for the statements in it, unless one of them is the graver finding. */
export async function duplicateNotes(context: CheckContext): Promise<Observation[]> {
  const [passages, statements] = await Promise.all([repeatedPassages(context), repeatedStatements(context)]);
  const isCovered = ({ file, line, severity }: Observation): boolean =>
    severity === 'info' && passages.some((one) => one.file === file && one.line <= line && line <= (one.endLine ?? 0));
  return [...passages, ...statements.filter((one) => !isCovered(one))];
}

async function repeatedStatements(context: CheckContext): Promise<Observation[]> {
  const { together, files } = await memoryOf(context);
  const inFiles = files.flatMap((markdown) =>
    unlessKnownClean(context, 'repeats in a file', [markdown], () =>
      repeatsIn(statementsOf(markdown)).filter(isSlipInFile),
    ),
  );
  const across = together.flatMap((group) =>
    unlessKnownClean(context, 'repeats across files', group, () =>
      repeatsIn(group.flatMap(statementsOf)).filter(isSlipAcross),
    ),
  );
  const repeats = [...new Map([...across, ...inFiles].map((repeat) => [repeat.note, repeat])).values()];
  const byFiles = groupBy(
    repeats.filter((one) => isInOneList(one) || !isListing(one.note)),
    ({ note, original }) => `${note.markdown.file.path}\0${original.markdown.file.path}`,
  );
  return [...byFiles.values()].flatMap((same) => {
    const isSummed = same.length > MOST_SINGLY && !same.every(isInOneList);
    return isSummed
      ? [...same.filter(isInOneList).map(describe), ...describeMany(same.filter((one) => !isInOneList(one)))]
      : same.map(describe);
  });
}

/** A line that introduces or labels something says nothing by itself. */
const statementsOf = memo((markdown: Markdown): Note[] =>
  notesOf(markdown).filter(
    ({ text, block }) => !/:\W{0,3}$|^<|^\*\*[^*]*\*\*$/.test(text) && !isGenerated(markdown.file, block.start),
  ),
);

const wordsOfNote = memo(({ text }: Note): string => bareWords(text));

function repeatsIn(notes: Note[]): Repeat[] {
  const byWords = groupBy(notes, wordsOfNote);
  const repeats = [...byWords.values()].flatMap((same) => {
    const firstOfList = new Map(same.toReversed().map((note) => [note.block.group ?? note, note]));
    // A sentence that stands in many places is repeated on purpose. It is reported only if it stands twice in one list.
    const isRefrain = firstOfList.size > 2;
    return same.slice(1).flatMap((note) => {
      const inList = firstOfList.get(note.block.group ?? note);
      const original = inList === note ? (isRefrain ? undefined : same[0]) : inList;
      return original ? [{ note, original, isExact: true }] : [];
    });
  });
  const long = [...byWords.values()].flatMap(([first]) => (first && first.text.length >= 50 ? first : []));
  const near = nearDuplicates(long, ({ text }) => text, NEARLY).filter(
    ({ item, earlier }) => agreeInDetail(item.text, earlier.text) && addsNothing(item, earlier),
  );
  return [...repeats, ...near.map(({ item, earlier }) => ({ note: item, original: earlier, isExact: false }))];
}

/** Two sentences that each have a word of their own are about two things: "the web app" and "the api app". */
function addsNothing(a: Note, b: Note): boolean {
  const [left, right] = [new Set(termsOf(a.text)), new Set(termsOf(b.text))];
  return [...left].every((term) => right.has(term)) || [...right].every((term) => left.has(term));
}

/** "`name` - what it is" may stand in two catalogues, a page's summary in its body, and "these" for two things. */
function isListing({ text, isBullet }: Note): boolean {
  const isLabelled = /^[^\n:]{1,60}?(?::| [-—–]) /.test(text) || (!isBullet && /^This (?:guide|page|doc)/.test(text));
  return (isLabelled && !INSTRUCTS.test(text)) || /^(?:Such|These|They|It)\b/.test(text);
}

function isInOneList({ note, original }: Repeat): boolean {
  return note.block.group !== undefined && note.block.group === original.block.group;
}

/** Nothing stands between the two, not even an item that is nested in the first. */
function isNext({ note, original }: Repeat): boolean {
  return /^\s*[-*+] +$/.test(note.markdown.file.text.slice(original.block.end, note.block.start));
}

function isInProcedure({ note: { markdown, block } }: Repeat): boolean {
  return [block.lead, block.heading].some((title) => title && PROCEDURE.test(markdown.file.slice(title)));
}

/** An item between the two, such as `- Backend:`, opens another part of the list. */
function isUnderOtherLabel({ note, original }: Repeat): boolean {
  const between = note.markdown.file.text.slice(original.block.end, note.block.start);
  return /^[-*+] +(?:.*[:：][*_]*|\*\*[^*\n]+\*\*) *\n(?=\n*[-*+] )/m.test(between);
}

function isSlipInFile(repeat: Repeat): boolean {
  const { note, original } = repeat;
  const terms = termsOf(note.text).length;
  // A procedure may come back to a step.
  if (isInOneList(repeat))
    return terms >= FEWEST_TERMS.inList && (isNext(repeat) || !(isInProcedure(repeat) || isUnderOtherLabel(repeat)));
  const [own, other] = [note.block.heading, original.block.heading];
  const { file } = note.markdown;
  // Sections side by side, one for each service or command, each need their own copy. So do lists with their own leads.
  const areParallel = own !== other && own !== undefined && own.level > 2 && own.heading === other?.heading;
  const isField = /^\*\*[^*]{1,40}(?::\*\*|\*\*:)/.test(note.text) && own !== other && !note.isBullet;
  const leadOf = ({ block }: Note): number | undefined =>
    block.lead && /:\W{0,3}$|^\*\*/.test(file.slice(block.lead)) ? block.lead.start : undefined;
  return (
    terms >= FEWEST_TERMS.elsewhere && !areParallel && !isField && (own !== other || leadOf(note) === leadOf(original))
  );
}

/** An index line repeats its topic on purpose, and each skill has to stand alone. */
function isSlipAcross({ note, original }: Repeat): boolean {
  const names = [note, original].map(({ markdown }) => nameOf(markdown.file.path));
  return (
    note.markdown !== original.markdown &&
    termsOf(note.text).length >= FEWEST_TERMS.elsewhere &&
    !names.includes('MEMORY.md') &&
    !names.includes('SKILL.md')
  );
}

/** Under another heading, beside another code sample or in another file, a rule may be needed again. */
function isInOneSection(repeat: Repeat): boolean {
  const { note, original } = repeat;
  if (note.markdown !== original.markdown || note.block.heading !== original.block.heading) return false;
  return (
    isInOneList(repeat) || !/^(?:```|~~~)/m.test(note.markdown.file.text.slice(original.block.end, note.block.start))
  );
}

function whereIs({ markdown: { file }, block }: Note): string {
  return file.where(block.start);
}

function describe(repeat: Repeat): Observation {
  const { note, original, isExact } = repeat;
  const {
    markdown: { file },
    block,
    isBullet,
  } = note;
  const lines = file.withLineEnd({ start: file.lineAround(block.start).start, end: block.end });
  const isAlone = block.extent.end <= block.end + 1;
  const gap = !isBullet && file.text[lines.end] === '\n' ? 1 : 0;
  // With another item between them, the list may be steps or have parts, in words that we do not know.
  const isSafe =
    isInOneList(repeat) &&
    isNext(repeat) &&
    !isInProcedure(repeat) &&
    note.text.replace(/\s+/g, ' ') === original.text.replace(/\s+/g, ' ');
  const losesNothing = isExact || note.text.length <= original.text.length;
  const isSlip = isInOneSection(repeat);
  return {
    severity: isSlip ? 'warning' : 'info',
    ...placeOf(file, block),
    message: `this ${isExact ? 'repeats' : 'nearly repeats'} ${whereIs(original)}: ${quoted(note.text, 60)}`,
    evidence: isExact ? [] : [{ text: `there it reads ${quoted(original.text)}` }],
    fix:
      isSlip && isAlone && losesNothing
        ? textFix(file, [{ span: { ...lines, end: lines.end + gap }, text: '' }], isSafe, [])
        : undefined,
  };
}

function describeMany(repeats: Repeat[]): Observation[] {
  const [first] = repeats;
  if (!first) return [];
  const {
    markdown: { file },
    block,
  } = first.note;
  const [other] = unique(repeats.map(({ original }) => original.markdown.file.path));
  const where =
    other === file.path ? 'stand twice in this file' : `of this file are also in ${other}, which loads with it`;
  const evidence = repeats
    .slice(0, MOST_SINGLY)
    .map(({ note, original }) => ({ text: `${whereIs(note)} and ${whereIs(original)}: ${quoted(note.text, 60)}` }));
  // Then one file is largely a copy of another, and all that text is loaded twice.
  const isCopy = other !== file.path && repeats.length * 3 >= statementsOf(first.note.markdown).length;
  return [
    {
      severity: isCopy || repeats.some(isInOneSection) ? 'warning' : 'info',
      ...placeOf(file, block),
      message: `${amount(repeats.length, 'statement')} ${where}`,
      evidence,
    },
  ];
}
