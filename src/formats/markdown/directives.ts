import { memo } from '../../core/memo.ts';
import { slipFor } from '../../core/policy/spelling.ts';
import type { Span, TextFile } from '../../core/text/text-file.ts';
import { type Block, type Markdown, parseMarkdown } from './markdown.ts';

const DIRECTIVE = /^<!--[-\s]*(harness[-_ ]?gc[-_: ]+([a-z]+)(?:[-_][a-z]+)*)([\s\S]*?)-->$/i;
const KEYWORDS = ['harness-gc-ignore', 'harness-gc-ignore-file'];

interface Directive {
  lines: { first: number; last: number };
  line: number;
  keyword: string;
  /** The words after the keyword. Those that name no check are the writer's reason. */
  words: string[];
}

/**
 * Whether the comments that cover a line silence a finding. `slip` names a misspelling that keeps one of them from
 * doing so.
 */
export interface Silencing {
  isSilenced: boolean;
  slip?: string | undefined;
}

/** `own` are the id and the category of the finding's check, and `names` those of all checks. */
export function silencingAt(file: TextFile, line: number, own: string[], names: string[]): Silencing {
  const covering = directivesOf(file).filter(({ lines }) => line >= lines.first && line <= lines.last);
  const slips = covering.map((directive) => slipIn(directive, names));
  const isSilenced = covering.some(
    ({ keyword, words }, at) =>
      KEYWORDS.includes(keyword) &&
      (words.some((word) => own.includes(word)) || (!slips[at] && !words.some((word) => names.includes(word)))),
  );
  return { isSilenced, slip: slips.find(Boolean) };
}

function slipIn({ line, keyword, words }: Directive, names: string[]): string | undefined {
  const comment = `the comment on line ${line}`;
  if (!KEYWORDS.includes(keyword)) return `${comment} silences nothing: write ${KEYWORDS.join(' or ')}`;
  const ids = names.filter((name) => name.includes('-'));
  const [first = ''] = words;
  // A reason seldom starts like an id, as `broken-link` does.
  const isLikeId = (word: string): boolean =>
    word === first &&
    word.includes('-') &&
    ids.some((id) => id.split('-').some((part) => word.split('-').includes(part)));
  const wrong = words.find(
    (word) =>
      !names.includes(word) && (isLikeId(word) || slipFor(word, words.length === 1 ? names : ids) !== undefined),
  );
  if (wrong === undefined) return undefined;
  const meant = slipFor(wrong, names);
  return `${comment} names "${wrong}", which is no check; ${meant ? `did you mean ${meant}?` : '`harness-gc explain` lists them'}`;
}

const directivesOf = memo((file: TextFile): Directive[] => {
  if (!/<!--[-\s]*harness/i.test(file.text)) return [];
  const markdown = parseMarkdown(file);
  return markdown.blocks.flatMap((block, index) =>
    markdown.inlinesOf(block).flatMap((inline) => {
      const comment = inline.kind === 'comment' ? file.slice(inline).toLowerCase() : '';
      const [, keyword = '', verb = '', rest = ''] = DIRECTIVE.exec(comment) ?? [];
      if (!/^(?:ignore|disable|skip)$/.test(verb) && !slipFor(verb, ['ignore'])) return [];
      const { start, end } = keyword.endsWith('file')
        ? { start: 0, end: file.text.length }
        : reach(markdown, inline, block, index);
      const lines = { first: file.position(start).line, last: file.position(end).line };
      return [{ lines, line: file.position(inline.start).line, keyword, words: rest.match(/\w[\w-]*/g) ?? [] }];
    }),
  );
});

/** A comment beside text covers its own line. On a line of its own it covers the next block, list or table. */
function reach({ file, blocks }: Markdown, comment: Span, block: Block, index: number): Span {
  const before = file.text.slice(file.lineAround(comment.start).start, comment.start);
  const lineEnd = file.lineAround(comment.end).end;
  if (/[^\s>]/.test(before) || file.text.slice(comment.end, lineEnd).trim() !== '') return comment;
  if (lineEnd < block.end) return { start: comment.start, end: block.end };

  const next = blocks.slice(index + 1).find((later) => !file.slice(later).trimStart().startsWith('<!--'));
  if (!next) return comment;
  // A comment between two items splits the list in two, but its writer means the one item.
  const isBetweenItems = blocks[index - 1]?.group !== undefined && next.kind !== 'row';
  const opensGroup = next.group !== undefined && next.group.start > comment.start && !isBetweenItems;
  return { start: comment.start, end: (opensGroup && next.group ? next.group : next.extent).end };
}
