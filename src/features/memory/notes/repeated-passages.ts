import type { CheckContext } from '../../../core/check.ts';
import { addTo, groupBy, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { listed, oneLine } from '../../../core/text/phrases.ts';
import { tokensIn } from '../../../core/text/tokens.ts';
import { unlessKnownClean } from '../../../documents/known-clean.ts';
import { bareWords } from '../../../documents/similarity/sameness.ts';
import { frontMatterOf } from '../../../formats/markdown/front-matter.ts';
import { isGenerated } from '../../../formats/markdown/generated.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';
import { announcementOf, memoryOf, removalOf, startsOf, startTextsOf } from '../../loading/index.ts';

const FEWEST_TOKENS = 40;
/** Bounds the work for a block that stands in many places. */
const MOST_RIVALS = 8;

/** A paragraph or a whole list or table, with the line that announces it and the code that follows it. It makes sense by itself. */
interface Unit {
  markdown: Markdown;
  blocks: Block[];
  words: string;
}

/** Passages that a host is told twice, where every host that loads the copy also loads the original. */
export async function repeatedPassages(context: CheckContext): Promise<Observation[]> {
  const [starts, texts, { together }] = await Promise.all([
    startsOf(context),
    startTextsOf(context),
    memoryOf(context),
  ]);
  const hostsOf = memo(({ file }: Markdown) => starts.filter(({ files }) => files.includes(file.path)));
  const isShared = ({ file }: Markdown): number => Number(context.snapshot.paths.hasFile(file.path));
  // The copy that stays is the one that most people and hosts have.
  const own = texts
    .map(({ markdown }) => markdown)
    // A rule that names files is meant to stand alone, even where a host loads it always.
    .filter(
      ({ file }) =>
        !/^(?:globs|paths|applyTo): *[^\s]/m.test(file.text.slice(0, frontMatterOf(file.text)?.extent.end ?? 0)),
    )
    .sort(
      (a, b) =>
        isShared(b) - isShared(a) || hostsOf(b).length - hostsOf(a).length || a.file.path.length - b.file.path.length,
    );
  const imported = unique(together.flat()).filter(
    (one) => isShared(one) && !texts.some(({ markdown }) => markdown === one),
  );
  // A copy for another host is there on purpose, even if some host reads both.
  const standsIn = (original: Markdown, copy: Markdown): boolean =>
    original === copy ||
    (together.some((group) => group.includes(original) && group.includes(copy)) &&
      hostsOf(copy).every((host) => hostsOf(original).includes(host)));

  const loading = JSON.stringify([
    own.length,
    starts.map(({ files }) => files),
    together.map((group) => group.map(({ file }) => file.path)),
  ]);
  return unlessKnownClean(context, `repeated passages ${loading}`, [...own, ...imported], () =>
    copiesIn(own, imported, standsIn),
  );
}

function copiesIn(
  own: Markdown[],
  imported: Markdown[],
  standsIn: (original: Markdown, copy: Markdown) => boolean,
): Observation[] {
  const seen = groupBy(imported.flatMap(unitsOf), ({ words }) => words);
  return own.flatMap((markdown) => {
    const originals = new Map<Block, Unit>();
    for (const unit of unitsOf(markdown)) {
      const rivals = seen.get(unit.words)?.slice(0, MOST_RIVALS);
      const original = rivals?.find((one) => standsIn(one.markdown, markdown) && meansTheSame(one, unit));
      if (!original) addTo(seen, unit.words, unit);
      else if (!isGenerated(markdown.file, unit.blocks[0]?.start ?? 0))
        for (const block of unit.blocks) originals.set(block, original);
    }
    return originals.size === 0
      ? []
      : runsOf(markdown, originals).flatMap((blocks) => describe(markdown, blocks, originals));
  });
}

/** Copies that follow one another, with the headings that have nothing else under them. */
function runsOf({ file, blocks }: Markdown, copies: Map<Block, Unit>): Block[][] {
  const [filled, emptied] = [new Set<Block>(), new Set<Block>()];
  for (const block of blocks.filter(({ kind }) => kind !== 'heading'))
    for (let { heading } = block; heading; heading = heading.heading)
      (copies.has(block) ? emptied : filled).add(heading);
  const hasAnchorLinks = file.text.includes('](#');
  const goes = (block: Block | undefined): boolean =>
    block !== undefined &&
    (copies.has(block) || (emptied.has(block) && !filled.has(block) && block.level > 1 && !hasAnchorLinks));
  const runs: Block[][] = [];
  for (const [at, block] of blocks.entries()) {
    if (goes(block) && goes(blocks[at - 1])) runs.at(-1)?.push(block);
    else if (goes(block)) runs.push([block]);
  }
  return runs;
}

const unitsOf = memo((markdown: Markdown): Unit[] => {
  const { file } = markdown;
  const groups: Block[][] = [];
  let end = 0;
  for (const [at, block] of markdown.blocks.entries()) {
    if (!['paragraph', 'row', 'code'].includes(block.kind)) continue;
    const last = groups.at(-1);
    const before = markdown.blocks[at - 1];
    const belongs =
      block.start < end ||
      (last?.at(-1) === before && (block.kind === 'code' || announcementOf(markdown, block, before)));
    if (last && belongs) last.push(block);
    else groups.push([block]);
    end = Math.max(end, block.group?.end ?? 0);
  }
  const wordsOf = (block: Block): string => (block.kind === 'code' ? oneLine : bareWords)(file.slice(block));
  return groups.map((blocks) => ({ markdown, blocks, words: blocks.map(wordsOf).join('\n') }));
});

/** Under two headings one text may speak of two things, such as two services, unless the headings say the same. */
function meansTheSame(original: Unit, copy: Unit): boolean {
  const [one, other] = [original, copy].map(({ blocks }) => blocks[0]?.heading);
  if (one === other && original.markdown === copy.markdown) return false;
  const isGeneral = (heading: Block | undefined): boolean => !heading || heading.level <= 2;
  const titleOf = ({ markdown }: Unit, heading: Block | undefined): string =>
    heading ? bareWords(markdown.file.slice(heading)).replace(/^[^\p{L}]+/u, '') : '';
  const isSameFile = original.markdown === copy.markdown;
  if (titleOf(original, one) !== titleOf(copy, other))
    return !isSameFile || (isGeneral(one) && isGeneral(other) && copy.blocks[0]?.kind !== 'code');
  return !isSameFile || isGeneral(other) || titleOf(original, one?.heading) === titleOf(copy, other?.heading);
}

function describe(markdown: Markdown, blocks: Block[], originals: Map<Block, Unit>): Observation[] {
  const tokens = tokensIn(blocks.map((block) => markdown.file.slice(block)).join('\n'));
  const sources = groupBy(
    blocks.flatMap((block) => originals.get(block) ?? []),
    (unit) => unit.markdown.file,
  );
  if (tokens < FEWEST_TOKENS || sources.size === 0) return [];
  const others = [...sources.keys()].filter((file) => file !== markdown.file).map(({ path }) => path);
  return removalOf(markdown, {
    blocks,
    message: `this passage repeats ${listed([...sources].map(([file, [first]]) => file.where(first?.blocks[0]?.start ?? 0)))} word for word`,
    evidence: others.length > 0 ? [{ text: `every host that loads this file also loads ${listed(others)}` }] : [],
    premises: others.map((path) => ({ path, state: 'content' })),
  });
}
