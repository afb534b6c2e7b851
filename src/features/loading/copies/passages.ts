import { memo } from '../../../core/memo.ts';
import type { Span } from '../../../core/text/text-file.ts';
import { keptPart, type Markdown } from '../../../formats/markdown/markdown.ts';

/** A paragraph, list item, table row or line of code. */
export interface Unit extends Span {
  /** Its words, without layout and without the host's name. */
  key: string;
  namesHost: boolean;
}

/** What stands under one heading. */
export interface Passage {
  heading: Span | undefined;
  title: string;
  units: Unit[];
}

const HOST_NAME =
  /(?:\.github\/)?copilot-instructions\.md|\b(?:claude|agents|gemini)\.md|\.(?:cursor|windsurf|cline)rules\b|\.(?:claude|agents|codex|cursor|gemini|windsurf|opencode)\b|\b(?:claude(?:\.ai\/code| code)?|(?:openai )?codex(?: cli|\.ai\/code)?|gemini(?: cli)?|(?:github )?copilot|cursor|windsurf|cline|opencode)\b/g;

const SELF_LINK = /\[`?([^\][`\s]+)`?\]\((?:[^()\s:]*\/)?\1\)/g;

export const passagesOf = keptPart('passages', ({ file, blocks }: Markdown): Passage[] => {
  // In a skill, a bare `AGENTS.md` is one of its pages or a file to work on, whichever host reads it.
  const isOwnPage = (text: string): boolean =>
    file.path.endsWith('/SKILL.md') && text.replace(/(?<![\w/])agents\.md/g, '').search(HOST_NAME) === -1;
  const unitAt = (start: number, end: number): Unit[] => {
    // A name that links to itself says no more than the name.
    const text = file.text.slice(start, end).toLowerCase().replace(SELF_LINK, '$1');
    const neutral = text.replace(HOST_NAME, 'host');
    // A relative link has to differ from one folder to another.
    const unlinked = neutral.replace(/(?<=\]\()[^()\s:]*\//g, '');
    const key = unlinked
      .replace(/[\s*_`|>#.,:;—–-]+/g, ' ')
      .replace(/(?<![\w/])[$/](?=[a-z])/g, '')
      .trim();
    return key === '' ? [] : [{ start, end, key, namesHost: neutral !== text && !isOwnPage(text) }];
  };
  const passages: Passage[] = [{ heading: undefined, title: '', units: [] }];
  for (const block of blocks) {
    if (block.kind === 'front-matter' || block.kind === 'comment') continue;
    if (block.kind === 'heading') {
      passages.push({
        heading: block,
        title: unitAt(block.start, block.end)[0]?.key.replace(/^[\d ]+/, '') ?? '',
        units: [],
      });
      continue;
    }
    let start = block.start;
    for (const line of block.kind === 'code' ? file.slice(block).split('\n') : [file.slice(block)]) {
      passages.at(-1)?.units.push(...unitAt(start, start + line.length));
      start += line.length + 1;
    }
  }
  return passages.filter(({ units }) => units.length > 0);
});

export const keysOf = memo(
  (markdown: Markdown): Set<string> =>
    new Set(passagesOf(markdown).flatMap(({ units }) => units.map(({ key }) => key))),
);

/** The share of `part` that `whole` has too, from 0 to 1. */
export function coverage(part: Markdown, whole: Markdown): number {
  const [keys, others] = [keysOf(part), keysOf(whole)];
  return keys.size === 0 ? 1 : [...keys].filter((key) => others.has(key)).length / keys.size;
}

/** What one file has and the other lacks. A sentence about the file's own host belongs to that file alone. */
export function ownUnits({ units }: Passage, other: Markdown): Unit[] {
  const keys = keysOf(other);
  return units.filter(({ key, namesHost }) => !namesHost && !keys.has(key));
}

const wordsOf = memo(
  ({ units }: Passage): Set<string> =>
    new Set(units.flatMap(({ key }) => key.split(' ').filter((word) => word.length > 3))),
);

/** The share of their words that two passages have in common, from 0 to 1. */
export function likeness(a: Passage, b: Passage): number {
  const [left, right] = [wordsOf(a), wordsOf(b)];
  if (Math.min(left.size, right.size) * 4 < Math.max(left.size, right.size)) return 0;
  let shared = 0;
  for (const word of left) if (right.has(word)) shared++;
  return (2 * shared) / (left.size + right.size || 1);
}
