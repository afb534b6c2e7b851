import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import { memo } from '../../../core/memo.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { tokensIn } from '../../../core/text/tokens.ts';
import { DAY_SECONDS } from '../../../core/time.ts';
import { type Block, type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { type Section, titleOf } from '../outline/sections.ts';

export const GROWTH_DAYS = 90;

/** The file as it was that long before its last commit, or as it began. Undefined without history. */
export async function formerOf({ history }: CheckContext, path: string): Promise<Markdown | undefined> {
  if (history.absence !== undefined) return undefined;
  const past = await history.past();
  const [newest] = past.commits();
  const changes = past.changesTo(path);
  const since = (newest?.commit?.time ?? 0) - GROWTH_DAYS * DAY_SECONDS;
  const older = changes.find(({ commit }) => commit && commit.time <= since);
  // The first commit of a shallow clone is not the file's first.
  const bytes = await (older ?? ((await history.gap()) ? undefined : changes.at(-1)))?.readAfter(path);
  try {
    return bytes && parseMarkdown(new TextFile(path, bytes));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** In tokens, against the section of the same title. One that was not there has grown by all that it has. */
export function growthOf({ markdown, heading, title, tokens, pieces }: Section, former: Markdown): number {
  const own = heading?.blocks[0];
  const parentOf = ({ file }: Markdown, block: Block | undefined): string =>
    block?.heading ? titleOf(file, block.heading) : '';
  const namesakesIn = (one: Markdown): Block[] =>
    (headingsByTitle(one).get(title) ?? []).filter((block) => parentOf(one, block) === parentOf(markdown, own));
  const namesakes = namesakesIn(former);
  const old =
    own &&
    (namesakes.length > 0 ? namesakes[namesakesIn(markdown).indexOf(own)] : headingsByTitle(former).get(title)?.[0]);
  if (own && !old) return tokens;
  const isIntroduction = !own || (parentsIn(markdown).has(own) && !pieces.some(({ kind }) => kind === 'heading'));
  const after = headingsIn(former).find(
    ({ start, level }) => start > (old?.start ?? -1) && (isIntroduction || level <= (old?.level ?? 0)),
  );
  return tokens - tokensIn(former.file.text.slice(old?.start ?? 0, after?.start).trim());
}

const headingsIn = memo(({ blocks }: Markdown) => blocks.filter(({ kind }) => kind === 'heading'));
const parentsIn = memo((markdown: Markdown) => new Set(headingsIn(markdown).map(({ heading }) => heading)));
const headingsByTitle = memo((markdown: Markdown) =>
  groupBy(headingsIn(markdown), (block) => titleOf(markdown.file, block)),
);
