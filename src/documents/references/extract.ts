import { groupBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { decodeUrl } from '../../core/text/lenient.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Inline } from '../../formats/markdown/inline.ts';
import { type Block, keptPart, type Markdown } from '../../formats/markdown/markdown.ts';
import { isShellBlock } from './command-lines.ts';
import type { Form, Reference } from './reference.ts';
import { treeEntries } from './tree-diagram.ts';
import { partedByScript, pathWords, toPathWord } from './words.ts';

const PLAIN_LANGUAGES = new Set(['', 'text', 'txt', 'plain', 'plaintext', 'tree', 'none']);
/** Hooks and the globs that scope a rule have checks of their own, and permission rules are patterns. */
const UNJUDGED_KEYS =
  /^(?:paths|globs?|applyTo|fileMatchPattern|(?:dis)?allowed-tools|tools|argument-hint|hooks)\s*:.*(?:\n+[ \t-].*)*/gim;
const MAY_REFER = /[/\\]|\.\w|\]\(|\]:|href/;
const QUOTED = /(["'])([^"'\n]{1,200})\1/g;
const SPACED_PATH = /^[^\s"'`$|&;<>*=]+(?: [^\s"'`$|&;<>*=]+){1,8}(?:\.\w{1,8}|\/)$/;

/** Everything in a document that could name a file or folder, in order. Most of it names neither. */
export const referencesOf = keptPart('references', ({ file, blocks, inlinesOf }: Markdown): Reference[] => {
  const references: Reference[] = [];
  for (const block of blocks) {
    let found: Reference[] = [];
    if (block.kind === 'code') found = inCodeBlock(file.text, block);
    else if (block.kind === 'front-matter') found = inFrontMatter(file.text, block);
    else if (MAY_REFER.test(file.slice(block))) found = inText(file.text, block, inlinesOf(block));
    for (const reference of found) references.push(reference);
  }
  return references;
});

export const referencesByBlock = memo((markdown: Markdown) => groupBy(referencesOf(markdown), ({ block }) => block));

function inFrontMatter(text: string, block: Block): Reference[] {
  const unjudged = [...text.slice(block.start, block.end).matchAll(UNJUDGED_KEYS)];
  const isJudged = ({ start }: Span): boolean =>
    !unjudged.some(({ 0: key, index }) => start - block.start >= index && start - block.start < index + key.length);
  // A glob in a list says what to allow or watch, whether it is there or not.
  const isListedGlob = ({ start, isPrefix }: Reference): boolean =>
    isPrefix === true && /\n\s*- ["']?$/.test(text.slice(Math.max(start - 40, block.start), start));
  return wordsIn(text, block, block, 'front-matter').filter((word) => isJudged(word) && !isListedGlob(word));
}

function inCodeBlock(text: string, block: Block): Reference[] {
  const isPlain = PLAIN_LANGUAGES.has(block.language);
  const isShell = isShellBlock(block);
  const entries = isPlain || isShell ? treeEntries(text, block) : undefined;
  return entries ?? wordsIn(text, block, block, isShell ? 'shell' : isPlain ? 'listing' : 'source');
}

function inText(text: string, block: Block, inlines: Inline[]): Reference[] {
  const references: Reference[] = [];
  const add = (found: Reference[]): void => {
    for (const reference of found) references.push(reference);
  };
  let at = block.start;
  for (const inline of inlines) {
    add(wordsIn(text, { start: at, end: inline.start }, block, 'prose'));
    if (inline.kind === 'code') add(wordsIn(text, inline.content, block, 'code'));
    if (inline.kind === 'link') {
      // A path in a link's text only names the link's target, which is judged or lies on the web.
      const labelStart = inline.label?.start ?? inline.start;
      const isInLabel = (last: Reference | undefined): boolean =>
        last !== undefined && last.form !== 'link' && last.start >= labelStart;
      while (isInLabel(references.at(-1))) references.pop();
      add(inLink(text, inline.target, inline.label, block));
    }
    at = inline.end;
  }
  if (block.kind !== 'definition') add(wordsIn(text, { start: at, end: block.end }, block, 'prose'));
  return references;
}

function wordsIn(text: string, span: Span, block: Block, form: Form): Reference[] {
  const spaced = spacedWordsIn(text, span, block, form);
  const spans = form === 'code' || form === 'source' ? undefined : partedByScript(text, span);
  if (!spans) return spaced;
  const parts = spans.flatMap((part) => spacedWordsIn(text, part, block, form));
  const ends = new Set(parts.map(({ end }) => end));
  // The letters beside a path may be part of its name after all, so those readings are kept too.
  const wholes = spaced.filter(({ end }) => !ends.has(end)).map((word): Reference => ({ ...word, hasSpaces: true }));
  let at = 0;
  for (const part of parts) {
    while ((spaced[at]?.end ?? Number.POSITIVE_INFINITY) <= part.start) at++;
    const start = spaced[at]?.start ?? part.start;
    const word = start < part.start && !part.whole ? toPathWord(text.slice(start, part.end), start) : undefined;
    if (!word) continue;
    part.whole = { ...part, ...word, hasSpaces: true };
    wholes.push(part.whole);
  }
  return [...wholes, ...parts].sort((a, b) => a.start - b.start);
}

function spacedWordsIn(text: string, span: Span, block: Block, form: Form): Reference[] {
  // In a program, a word with only a dot is a member access.
  const words = pathWords(text, span, form === 'source');
  if (words.length === 0) return [];
  const code = form === 'code' ? span : undefined;
  const references = words.map(({ start, end, path, isPrefix }): Reference => {
    const isImport = form === 'prose' && text[start - 1] === '@';
    return { start, end, path, isPrefix, block, code, form: isImport ? 'import' : form };
  });
  const source = text.slice(span.start, span.end);
  if (form === 'source' || !source.includes(' ')) return references;
  const wholes = code ? asOnePath(text, code, references) : [];
  if (/["']/.test(source)) {
    for (const { 2: content = '', index } of source.matchAll(QUOTED)) {
      const start = span.start + index + 1;
      wholes.push(...asOnePath(text, { start, end: start + content.length }, references));
    }
  }
  return wholes.concat(references);
}

function asOnePath(text: string, span: Span, references: Reference[]): Reference[] {
  const written = text.slice(span.start, span.end);
  const word = written.includes(' ') && SPACED_PATH.test(written) ? toPathWord(written, span.start) : undefined;
  const parts = word ? references.filter(({ start }) => start >= span.start && start < span.end) : [];
  if (!word || !parts[0]) return [];
  const whole: Reference = { ...parts[0], ...word, hasSpaces: true };
  for (const part of parts) part.whole = whole;
  return [whole];
}

function inLink(text: string, target: Span, label: Span | undefined, block: Block): Reference[] {
  const destination = text.slice(target.start, target.end);
  const scheme = /^(?:mdc:|\$\{CLAUDE_SKILL_DIR\}\/|\{baseDir\}\/|@(?=\.{1,2}\/))/.exec(destination)?.[0] ?? '';
  const [, written = '', anchor] =
    /^([^#?]*?)(?::\d+(?:[:-]\d+)?)?(?:\?[^#]*)?(?:#(.*))?$/.exec(destination.slice(scheme.length)) ?? [];
  if (/^(?:(?!file:\/\/\/)[a-z][\w+.-]*:|\/\/|~|www\.)|[{}<>$*]|\.\.\.|…/i.test(written) || (written === '' && !anchor))
    return [];
  const start = target.start + scheme.length;
  return [
    {
      form: 'link',
      block,
      label,
      start,
      end: start + written.length,
      path: decodeUrl(written.replace(/\\(?=[^\w.])|\\(?=_)/g, '').replaceAll('\\', '/')),
      ...(anchor && { anchor: { start: target.end - anchor.length, end: target.end } }),
    },
  ];
}
