import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Evidence, Observation } from '../../../core/finding.ts';
import type { Change, Past } from '../../../core/history.ts';
import { HOME, nameOf, parentOf } from '../../../core/paths.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { amount, listed, oneLine, quoted } from '../../../core/text/phrases.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import type { FoundAgentFile } from '../../../documents/agent-files.ts';
import { discover } from '../../../documents/discover.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { isHandedOut } from '../../../documents/handed-out.ts';
import { isShelved, templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { PERSONAL_FILES } from '../../../formats/hosts/agent-files.ts';
import { isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import { importsOf } from '../../../formats/markdown/imports.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { compare, type Difference, type Drift } from '../copies/drift.ts';
import { coverage, type Passage } from '../copies/passages.ts';

const MOST_SHOWN = 4;
/** How many of the commits that changed both files are searched for one after which they agreed. */
const MOST_JOINT_CHANGES = 4;
const QUOTED_LENGTH = 70;
/** How much of the common text is quoted before a difference. */
const LEAD_LENGTH = 25;

export const driftedCopy: Check = {
  id: 'drifted-copy',
  category: 'harness',
  summary: 'Two instruction files were copies, and now say different things.',
  explanation: `Compares the files that play one part for different hosts, such as \`CLAUDE.md\` and \`AGENTS.md\`, passage by passage. Wrapping, emphasis, comments, front matter and the hosts' own names do not count.

- **warning**: the files once agreed. Or they still mostly do: most of each is in the other, and at least half of the passages are the same. The finding quotes the differences, and names the commit at which the files parted. Rules, skills and generated files are reported only if history shows that they once agreed.
- **info**: they never agreed, and share only some passages, or differ in most of them.

Links, identical copies, a file that imports the other, and a section about one host are fine. So are the copies of a skill that the project makes for others.

There is no fix: only a person knows which text is right.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await driftedCopies(context), 'no instruction files');
  },
};

async function driftedCopies(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const candidates = (await discover(context)).agentFiles.filter(
    ({ name, home, kind }) =>
      home !== HOME &&
      !templateAround(name) &&
      !isShelved(home) &&
      !isHandedOut(context.snapshot.paths, name) &&
      (kind === 'instructions' || /(?:^|\/)\./.test(name)),
  );
  const families = [...groupBy(candidates, familyOf)].filter(([family]) => family !== '').map(([, files]) => files);
  const found = await Promise.all(
    families.map(async (files) => {
      const paths = unique(files.map(({ path }) => path));
      const parsed = paths.length > 1 ? await Promise.all(paths.map((path) => reader.parse(path, parseMarkdown))) : [];
      return judgeFamily(
        context,
        parsed.filter((one) => one !== undefined),
        files[0]?.kind === 'instructions',
      );
    }),
  );
  return { observations: found.flat(), files: families.flat().map(({ path }) => path), problems: reader.problems };
}

/** Files that play one part for different hosts. */
function familyOf({ kind, name, home, isIgnored }: FoundAgentFile): string {
  if (isIgnored) return '';
  if (kind === 'instructions')
    return PERSONAL_FILES.includes(nameOf(name)) || /^harness\.md$/i.test(nameOf(name)) ? '' : `${kind} ${home}`;
  const inner = /(?:^|\/)\.[\w-]+\/\w+\/(.+?)(?:\.instructions|\.prompt|\.agent)?\.mdc?$/.exec(name)?.[1];
  return inner === undefined ? '' : `${kind} ${home} ${inner}`;
}

/** Each file is held against the one before it that it is most like, so three copies give two findings at most. */
async function judgeFamily(context: CheckContext, files: Markdown[], isInstructions: boolean): Promise<Observation[]> {
  const ordered = files.toSorted((a, b) => rank(a) - rank(b));
  const found = ordered.slice(1).map(async (copy, at) => {
    const earlier = ordered.slice(0, at + 1);
    if (earlier.some((other) => other.file.text === copy.file.text || imports(copy, other) || imports(other, copy)))
      return undefined;
    const [source] = earlier.toSorted((a, b) => coverage(copy, b) - coverage(copy, a));
    if (!source) return undefined;
    if (!isInstructions && (coverage(copy, source) < 0.5 || parentOf(copy.file.path) === parentOf(source.file.path)))
      return undefined;
    const drift = compare(copy, source);
    if (drift.differences.length === 0 || (!drift.isWholeCopy && (!isInstructions || drift.same.length === 0)))
      return undefined;
    const parting = await findParting(await context.history.past(), copy, source, drift);
    // Skills and rules are often written anew for each host, and so never were the same.
    const isMeant = !parting && (!isInstructions || [copy, source].some(({ file }) => isGeneratedToEnd(file)));
    return isMeant ? undefined : describe(copy, source, drift, parting, isInstructions);
  });
  return (await Promise.all(found)).filter((one) => one !== undefined);
}

/** The likelier source first. */
function rank({ file: { path } }: Markdown): number {
  return [/(?:^|\/)(?:AGENTS\.md$|\.agents\/)/, /(?:^|\/)(?:CLAUDE\.md$|\.claude\/)/, /./].findIndex((pattern) =>
    pattern.test(path),
  );
}

function imports(markdown: Markdown, { file }: Markdown): boolean {
  return importsOf(markdown).some(({ path }) => nameOf(path) === nameOf(file.path));
}

/** The first change since the two were last the same. */
async function findParting(
  past: Past,
  a: Markdown,
  b: Markdown,
  today: Drift,
): Promise<{ change: Change; path: string | undefined } | undefined> {
  const [left = [], right = []] = [a, b].map(({ file }) => past.changesTo(file.path));
  const birth = [left.at(-1), right.at(-1)].sort((x, y) => (x?.age ?? 0) - (y?.age ?? 0))[0];
  const joint = left.filter((change) => right.includes(change)).slice(0, MOST_JOINT_CHANGES);
  const anchors = unique([...joint, birth]).filter((change) => change !== undefined);
  const versions = await Promise.all(
    anchors.map((change) => Promise.all([a, b].map(({ file }) => change.readAfter(file.path)))),
  );
  const anchor = anchors.find((_, at) => wereSame(versions[at] ?? [], today));
  if (!anchor) return undefined;
  const change =
    [...left, ...right].filter(({ age }) => age < anchor.age).sort((x, y) => y.age - x.age)[0] ?? past.uncommitted;
  const changed = [a, b].filter((_, at) => [left, right][at]?.includes(change));
  return { change, path: changed.length === 1 ? changed[0]?.file.path : undefined };
}

/** Files that share only parts were the same if a passage that differs today was. */
function wereSame([a, b]: (Uint8Array | undefined)[], today: Drift): boolean {
  if (!a || !b) return false;
  if (Buffer.compare(a, b) === 0) return true;
  try {
    const drift = compare(parseMarkdown(new TextFile('', a)), parseMarkdown(new TextFile('', b)));
    const hasParted = ({ title }: Passage): boolean =>
      today.differences.some(({ passages }) => passages[0]?.title === title);
    return drift.differences.length === 0 && (drift.isWholeCopy || drift.same.some(hasParted));
  } catch {
    // An old version that cannot be read proves nothing.
    return false;
  }
}

function describe(
  copy: Markdown,
  source: Markdown,
  { same, differences, isWholeCopy }: Drift,
  parting: Awaited<ReturnType<typeof findParting>>,
  isInstructions: boolean,
): Observation {
  const { file } = copy;
  const [first] = differences;
  const span = first?.own[0][0] ?? first?.passages[0]?.heading;
  const rest = differences.length - MOST_SHOWN;
  const relative = parentOf(source.file.path) === parentOf(file.path) ? nameOf(source.file.path) : source.file.path;
  const evidence: Evidence[] = [
    ...(parting ? [changeEvidence(`they agreed until ${parting.path ?? 'one of them'} changed`, parting.change)] : []),
    ...differences.slice(0, MOST_SHOWN).map((difference) => ({ text: tell(difference, [copy, source]) })),
    ...(rest > 0 ? [{ text: `${amount(rest, 'more passage differs', 'more passages differ')}` }] : []),
    ...(same.length > 0
      ? [{ text: `the same in both: ${listed(same.map((passage) => titleOf(copy, passage)))}` }]
      : []),
    {
      text: isInstructions
        ? `keep one source, and load it from the other file with @${relative} or a link`
        : 'keep one source, and link the other to it',
    },
  ];
  // Without proof that they once agreed, files that share little, or differ in most of it, were written for their hosts.
  const isCopy = parting !== undefined || (isWholeCopy && same.length >= differences.length);
  return {
    severity: isCopy ? 'warning' : 'info',
    ...(span ? placeOf(file, span) : wholeFile(file.path)),
    subject: source.file.path,
    message: `this file repeats ${isWholeCopy ? '' : 'parts of '}${source.file.path}, and differs from it in ${amount(differences.length, 'passage')}`,
    evidence,
  };
}

function titleOf({ file }: Markdown, { heading }: Passage): string {
  return heading ? quoted(file.slice(heading).replace(/^#+\s*/, ''), 40) : 'the opening';
}

function tell({ passages, own }: Difference, files: [Markdown, Markdown]): string {
  const at = passages[0] ? 0 : 1;
  const texts = files.map(({ file }, side) => (own[side]?.[0] ? oneLine(redact(file.slice(own[side][0]))) : ''));
  const shown = fromDifference(texts);
  const sides = files.flatMap(({ file }, side) => {
    const [unit, ...more] = own[side] ?? [];
    return unit
      ? `${file.where(unit.start)} has ${quoted(shown[side] ?? '', QUOTED_LENGTH)}${more.length > 0 ? ` and ${more.length} more` : ''}`
      : [];
  });
  const passage = passages[at];
  return `${passage ? titleOf(files[at], passage) : ''}: ${sides.length === 1 ? 'only ' : ''}${sides.join('; ')}`;
}

/** Drops most of a long common beginning, which would fill both quotations. */
function fromDifference([a = '', b = '']: string[]): string[] {
  let common = 0;
  while (common < a.length && a[common] === b[common]) common++;
  if (common <= LEAD_LENGTH || Math.max(a.length, b.length) <= QUOTED_LENGTH) return [a, b];
  const space = a.indexOf(' ', common - LEAD_LENGTH);
  const from = space !== -1 && space < common ? space + 1 : common - LEAD_LENGTH;
  return [a, b].map((text) => `…${text.slice(from)}`);
}
