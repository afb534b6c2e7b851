import { groupBy, unique } from '../../core/collections.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Document } from '../../documents/document.ts';
import { type Sentence, sentenceAround } from '../../documents/sentence.ts';
import { readWording } from '../../documents/wording.ts';
import { parseVersion, type Version } from '../../formats/manifests/ranges.ts';
import type { Block } from '../../formats/markdown/markdown.ts';

/** "Node.js 18+" or "React 18.2". The span is the number alone. */
export interface Statement extends Span {
  document: Document;
  block: Block;
  /** The name as the text has it. */
  label: string;
  /** The toolchain or package that it means. */
  name: string;
  version: Version;
  /** "or later". */
  isMinimum: boolean;
}

const NUMBER =
  /(?:(>=|≥|[\^~]|==)\s?|(?<![\w.-]))v?(\d{1,3}(?:\.\d{1,3}){0,2})(?:\.x)*(\+|[`*]* (?:or|and) (?:later|higher|newer|above|up))?(?![\w%/–-]|\.\d)/g;
const LABEL =
  /(?:^|[^\w@/.-])((?:[A-Z][\w.]* )?[@A-Za-z][\w@./-]*?)[`*]*(?::[`*]*)?(?: *\|)?(?:[ \t]+\(?|@|(?=[>=≥]))(?:[`*]*version[`*:]* +)?[`*]*$/;
/** After these, a version is a point in a tool's history and not this project's choice. */
const OF_HISTORY =
  /\b(?:in|since|from|before|after|until|to|than|like|unlike|under|for|vs|versus|against|pre|not|only|if|when|as of|over|but|on|by|alias of)\W*$/i;
/** What may follow a statement of fact. "Python 3.9+ syntax" and "React 18 added" say something else. */
const ENDS =
  /^[`*]*(?:\s*(?:$|[\n.,;|()+/·•—–-]|:\s)|\s+(?:with|and|via|using|LTS|installed|required|is required|is the minimum|is needed|minimum|app|application|project|monorepo|frontend|backend|SPA|for|[A-Z]))/;
const REQUIRES =
  /requir|need|prerequisite|install|stack|language|runtime|minimum|version|depend|toolchain|built|written|target|\buses\b|must/i;
const OF_FEATURES =
  /^[`*) ]*(?:\w+ )?(?:features?|idioms?|syntax|release|changes|additions|improvements|patterns|APIs?)\b/i;
const PART =
  /\b(?:(?:back|front)-?end|server|client|api|cli|web|ui|app|sdk|core|service|runtime|language|stack|framework)\W*$/i;
const ALTERNATIVES = /^[`*]*\s*(?:,|\/|or|and|to|through|[–-]|→|->)\s*v?\d/;

/** "Use `x` (Go 1.24)" says since when there is an `x`. "Backend (Go 1.24)" says what the backend is written in. */
function datesFeature({ before, after }: Sentence, label: string, isMinimum: boolean): boolean {
  const [, subject] = /^(.*)\((?:[^\s()]+ ?){1,2}$/.exec(before) ?? [];
  if (subject !== undefined && /^(?:\.x)?\+?\)/.test(after))
    return !PART.test(subject) && !/requir|prerequisite/i.test(subject);
  if (/\bmodern\b/i.test(before.slice(-label.length - 12))) return true;
  const besidesVersions = before.replace(/(?:§|\w+) v?\d[\d.x]*\+?(?:,| and)*|§[\s:|`>=≥]*$/g, '');
  return isMinimum && !REQUIRES.test(before) && /§|(?:\w+\W+){4}/.test(besidesVersions);
}

/** `resolve` gives the toolchain or package that a label names, if the project declares it. */
export function statementsOf(document: Document, resolve: (label: string) => string | undefined): Statement[] {
  const { markdown } = document;
  const { file, blocks } = markdown;
  const all = blocks.flatMap((block) => {
    if (block.kind === 'code' || block.kind === 'comment' || block.kind === 'front-matter') return [];
    const text = file.slice(block);
    if (!/\d/.test(text)) return [];
    return [...text.matchAll(NUMBER)].flatMap(({ 0: whole, 1: operator, 2: number = '', 3: orLater, index }) => {
      const before = text.slice(Math.max(index - 80, 0), index);
      const written = LABEL.exec(before)?.[1] ?? '';
      const label = [written, written.replace(/^\S+ /, '')].find(resolve);
      const name = label && resolve(label);
      const after = text.slice(index + whole.length);
      if (
        !label ||
        !name ||
        OF_HISTORY.test(before.slice(0, before.lastIndexOf(label))) ||
        !ENDS.test(after) ||
        OF_FEATURES.test(after) ||
        ALTERNATIVES.test(after)
      )
        return [];
      const start = block.start + index + whole.indexOf(number);
      const span = { start, end: start + number.length };
      const sentence = sentenceAround(markdown, { ...span, block });
      const { hintsGone, example, elsewhere, dated, optional } = readWording(sentence);
      const isPlan =
        /\b(?:upgrad|migrat|bump|EOL\b|compatib|support|consumer|CI installs|test(?:ed|s) (?:against|with))/i.test(
          `${sentence.before} ${sentence.after} ${sentence.headings[0] ?? ''}`,
        );
      if (hintsGone || example || elsewhere || dated || optional || isPlan || /\b(?:install|add|i) \S*$/.test(before))
        return [];
      const isMinimum =
        orLater !== undefined ||
        operator === '>=' ||
        operator === '≥' ||
        /\b(?:minimum|at least|MSRV)\b/i.test(sentence.before + sentence.after);
      // "Go 1.18+ Generics" heads a section on what that release brought.
      const headsTopic = block.kind === 'heading' && isMinimum && /^ \w/.test(after) && !REQUIRES.test(text);
      return headsTopic || datesFeature(sentence, label, isMinimum)
        ? []
        : [{ ...span, document, block, label, name, version: parseVersion(number), isMinimum }];
    });
  });
  // Three versions of one thing tell its history.
  return [...groupBy(all, ({ name }) => name).values()]
    .filter(
      (same) =>
        unique(same.map(({ version }) => version.join())).length < 3 ||
        same.every(({ version }) => version[0] === same[0]?.version[0] && version[0] !== 0),
    )
    .flat();
}
