// The sentences that `trim` writes, in the language of the file.

import { groupBy, unique } from '../../../core/collections.ts';
import { nameOf, parentOf } from '../../../core/paths.ts';
import { languageOfFile } from '../judge/prose.ts';
import type { Candidate } from '../judge/survey.ts';
import type { Decision } from '../judge/verdict.ts';
import { type Language, OCCASION } from '../judge/words.ts';
import { labelOf, type Piece, referencesIn } from '../outline/pieces.ts';
import { titleOf } from '../outline/sections.ts';
import type { Destination } from './destinations.ts';

export const PAGE = '{page}';

type Wording = Record<'subject' | 'task' | 'map' | 'folder' | 'topics' | 'comma' | 'see' | 'origin', string>;

const WORDINGS: Record<Language, Wording> = {
  en: {
    subject: 'Read {page} when your task touches this subject.',
    task: 'Read {page} first when this task or problem comes up.',
    map: 'Read {page} to find where things are.',
    folder: 'Read {page} before you work in {it}.',
    topics: ' It covers: {it}.',
    comma: '; ',
    see: 'See {page}.',
    origin: 'Part of {it}, whose rules apply here too. Paths start at the root of the repository.',
  },
  zh: {
    subject: '任务涉及此主题时，先阅读 {page}。',
    task: '遇到此类任务或问题时，先阅读 {page}。',
    map: '查找文件位置时，阅读 {page}。',
    folder: '修改 {it} 之前，先阅读 {page}。',
    topics: '内容包括：{it}。',
    comma: '、',
    see: '见 {page}。',
    origin: '本页是 {it} 的一部分，其中的规则同样适用。路径从仓库根目录算起。',
  },
  'zh-Hant': {
    subject: '任務涉及此主題時，先閱讀 {page}。',
    task: '遇到此類任務或問題時，先閱讀 {page}。',
    map: '尋找檔案位置時，閱讀 {page}。',
    folder: '修改 {it} 之前，先閱讀 {page}。',
    topics: '內容包括：{it}。',
    comma: '、',
    see: '見 {page}。',
    origin: '本頁是 {it} 的一部分，其中的規則同樣適用。路徑從儲存庫根目錄算起。',
  },
  ja: {
    subject: 'この内容に関わる作業の前に {page} を読むこと。',
    task: 'この作業や問題に当たるときは、先に {page} を読むこと。',
    map: 'ファイルの場所を探すときは {page} を読むこと。',
    folder: '{it} で作業する前に {page} を読むこと。',
    topics: '内容：{it}。',
    comma: '、',
    see: '{page} を参照。',
    origin: '{it} の一部で、そのルールがここにも適用される。パスはリポジトリのルートからの相対パス。',
  },
};

/** The list of topics may take this share of what moves. */
const TOPICS_SHARE = 0.05;
/** An item or a row that opens with a folder. */
const FOLDER_ENTRY = /^\s*[-*+|][\s*]*`[^`\s]+\/`/;

export function pointerOf(decision: Decision, moved: Piece[], destination: Destination): string {
  const { candidate, moving, pointer } = decision;
  const { markdown, title } = candidate.section;
  const words = wordingOf(candidate);
  const entries = referencesIn(markdown, moving).filter(({ form, path }) => form === 'tree' && /\/$|\.\w+$/.test(path));
  const treeBlocks = new Set(
    [...groupBy(entries, ({ block }) => block)].flatMap(([block, own]) => (own.length > 3 ? block : [])),
  );
  const isMap = [...moving].every(
    (piece) => piece.blocks.some((block) => treeBlocks.has(block)) || FOLDER_ENTRY.test(markdown.file.slice(piece)),
  );
  const sentence = destination.scope
    ? words.folder
    : isMap
      ? words.map
      : OCCASION.test(title)
        ? words.task
        : words.subject;
  const topics = topicsOf(decision, moved).join(words.comma);
  const own = filled(sentence, `\`${destination.scope}/\``) + (topics ? filled(words.topics, topics) : '');
  return (pointer ?? own).replace(PAGE, () => nameIn(candidate, destination.path));
}

/** For a subheading that stays only because other text names it. */
export function signpostOf(candidate: Candidate, page: string): string {
  return wordingOf(candidate).see.replace(PAGE, () => nameIn(candidate, page));
}

export function originOf(candidate: Candidate): string {
  return filled(wordingOf(candidate).origin, `\`${candidate.section.markdown.file.path}\``);
}

function wordingOf({ section }: Candidate): Wording {
  return WORDINGS[languageOfFile(section.markdown) ?? 'en'];
}

function filled(sentence: string, words: string): string {
  return sentence.replace('{it}', () => words);
}

/** A link, unless it would load the page: Copilot follows links. Outside the root, agents and browsers read one differently. */
function nameIn({ copies }: Candidate, page: string): string {
  const isLink = copies.every(
    ({ source }) => parentOf(source.markdown.file.path) === '' && !source.hosts.includes('copilot'),
  );
  return isLink && !/[\s()]/.test(page) ? `[${nameOf(page)}](${page})` : `\`${page}\``;
}

/** The subheadings that move, or else the labels of a list. Paths and links are left out, so that none is stated twice. */
function topicsOf({ candidate }: Decision, moved: Piece[]): string[] {
  const { file } = candidate.section.markdown;
  const headings = moved.flatMap(({ kind, blocks: [block] }) =>
    kind === 'heading' && block ? titleOf(file, block) : [],
  );
  const labels = moved.flatMap((piece) =>
    piece.kind === 'item' || piece.kind === 'row' ? (labelOf(file, piece) ?? []) : [],
  );
  const plain = (headings.length > 0 ? headings : labels).map((topic) =>
    topic.replace(/^[^\p{L}`]+|\s*[(（].*|[\s:：.。]+$/gu, '').replaceAll('`', ''),
  );
  let room =
    headings.length > 0
      ? 400
      : Math.min(moved.reduce((sum, { start, end }) => sum + end - start, 0) * TOPICS_SHARE, 400);
  const topics = unique(plain).filter((topic) => topic !== '' && !/[@<>[\]{}\\]|\S\/|\.\w/.test(topic));
  const fitting = topics.filter(({ length }) => {
    room -= length + 2;
    return room >= 0;
  });
  return headings.length > 0 || fitting.length > 2 ? fitting : [];
}
