import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { joinPath, nameOf, relativePath, stemOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { decodeUrl } from '../../../core/text/lenient.ts';
import { amount } from '../../../core/text/phrases.ts';
import { shortened } from '../../../core/text/quoting.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { placeOf, textFix, wholeFile } from '../../../documents/edit.ts';
import type { MemoryFolder } from '../../../documents/memory-folders.ts';
import { clearBest, wordOverlap } from '../../../documents/names.ts';
import type { Reader } from '../../../documents/reader.ts';
import { referencesOf } from '../../../documents/references/extract.ts';
import { readFrontMatter, textOf } from '../../../formats/markdown/front-matter-fields.ts';
import { isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';

/** Claude Code loads no more of an index. Whether its 25 KB are 25,000 bytes or 25,600 is not documented. */
const LIMIT = { lines: 200, bytes: 25_000, mostBytes: 25_600 };

/** The index against its files in both directions, and against the load limit. */
export async function judgeFolder(context: CheckContext, reader: Reader, folder: MemoryFolder): Promise<Observation[]> {
  const [first] = folder.files;
  if (folder.index === undefined) {
    const message = `this folder has ${amount(folder.files.length, 'memory file')} and no MEMORY.md, so nothing tells the agent of them`;
    return first === undefined ? [] : [{ severity: 'warning', ...wholeFile(first), message, evidence: [] }];
  }
  const index = await reader.parse(folder.index, parseMarkdown);
  if (!index) return [];
  const topics = (
    await Promise.all(folder.files.filter((path) => path !== folder.index).map((path) => reader.text(path)))
  ).filter((file) => file !== undefined);
  const unlisted = unreachable(index.file, topics);
  const room = roomIn(index);
  const additions = await Promise.all(unlisted.map((file) => lineFor(folder, file)));
  const fits = room.lines >= additions.length && room.bytes >= Buffer.byteLength(additions.join(''));
  const dead = deadLinks(context, index, folder, unlisted);
  const omitted = unlisted.map((file, at): Observation => {
    const operations = [{ ...index.file.append(additions[at] ?? ''), from: [file.path] }];
    // It may be what a dead link means, or what somebody took out of the index on purpose.
    const fix =
      fits && !isGeneratedToEnd(index.file)
        ? { safety: 'review' as const, operations, premises: [{ path: index.file.path, state: 'content' as const }] }
        : undefined;
    return {
      severity: 'warning',
      ...wholeFile(file.path),
      message: `${nameOf(index.file.path)} does not list this file, so the agent will not find it`,
      evidence: [],
      fix,
    };
  });
  return [...dead, ...listedTwice(index), ...omitted, ...overLimit(index, room)];
}

/** A file that a listed one links to can be found too. */
function unreachable(index: TextFile, topics: TextFile[]): TextFile[] {
  const left = new Set(topics);
  for (const reached = [index]; reached.length > 0; ) {
    const text = reached.pop()?.text.replace(/(?:%[\da-f]{2})+/gi, decodeUrl) ?? '';
    const names = new Set(text.match(/[\p{L}\d_.-]+\.md\b|(?<=\[\[)[^\]|#]+/giu));
    for (const file of left) {
      const name = nameOf(file.path);
      if (!(names.has(name) || names.has(stemOf(name)) || (/[^\p{L}\d_.-]/u.test(name) && text.includes(name))))
        continue;
      left.delete(file);
      reached.push(file);
    }
  }
  return [...left];
}

async function lineFor({ path }: MemoryFolder, file: TextFile): Promise<string> {
  const frontMatter = await readFrontMatter(file);
  const title = textOf(frontMatter, 'name') || (/^# +(.*)/m.exec(file.text)?.[1] ?? stemOf(file.path));
  const hint = textOf(frontMatter, 'description');
  const plain = (text: string, most: number): string => shortened(text.replace(/[[\]<>]/g, ''), most);
  const target = relativePath(path, file.path)
    .replace(/[\s%#?]/g, encodeURIComponent)
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `- [${plain(title, 60)}](${target})${hint ? ` — ${plain(hint, 100)}` : ''}\n`;
}

function deadLinks(
  { snapshot }: CheckContext,
  index: Markdown,
  folder: MemoryFolder,
  unlisted: TextFile[],
): Observation[] {
  const { file } = index;
  const links = referencesOf(index).filter(
    ({ form, path }) => form === 'link' && /^(?:\.\/)?[^/.][^:]*\.md$/i.test(path),
  );
  return links.flatMap((link): Observation[] => {
    const path = joinPath(folder.path, link.path);
    // A note may also link into the project.
    if (path === undefined || locate(snapshot, path) || (link.path.includes('/') && locate(snapshot, link.path)))
      return [];
    const meant = clearBest(unlisted, (other) => wordOverlap(stemOf(other.path), stemOf(path)), 0.5);
    const suggestion = meant && relativePath(folder.path, meant.path);
    const line = file.lineAround(link.start);
    const isOwnLine =
      /^\s*[-*+] /.test(file.slice(line)) &&
      links.filter(({ block }) => block === link.block).length === 1 &&
      link.block.extent.end <= line.end;
    const removal = isOwnLine ? { span: file.withLineEnd(line), text: '' } : undefined;
    const change = suggestion && /^[\w./-]+$/.test(suggestion) ? { span: link, text: suggestion } : removal;
    const message = `the index links to ${link.path}, which does not exist${suggestion ? `; did you mean ${suggestion}?` : ''}`;
    return [
      {
        severity: 'error',
        ...placeOf(file, link),
        message,
        evidence: [],
        suggestion,
        fix: change && textFix(file, [change], false, [{ path, state: 'absent' }]),
      },
    ];
  });
}

/** Which line's hint to keep is for a person to say. */
function listedTwice(index: Markdown): Observation[] {
  const { file } = index;
  const heads = referencesOf(index).filter(
    ({ form, path, start }) =>
      form === 'link' &&
      path !== '' &&
      /^[-*+] +\[[^\]]*\]\($/.test(file.text.slice(file.lineAround(start).start, start)),
  );
  const wordsOf = ({ start }: Span): string => file.slice(file.lineAround(start));
  return [...groupBy(heads, ({ path, anchor }) => `${path}#${anchor ? file.slice(anchor) : ''}`).values()].flatMap(
    ([first, ...rest]) =>
      rest
        // A line that stands twice word for word is `duplicate-memory`'s.
        .filter((link) => first && wordsOf(link) !== wordsOf(first))
        .map(
          (link): Observation => ({
            severity: 'warning',
            ...placeOf(file, link),
            message: `the index lists ${link.path} twice`,
            evidence: [{ text: `it is also on line ${file.position(first?.start ?? 0).line}` }],
          }),
        ),
  );
}

interface Room {
  lines: number;
  bytes: number;
  /** The first line that does not load in full. */
  cut: Span | undefined;
}

/** Front matter and comments are stripped before the host measures. */
function roomIn({ file, blocks }: Markdown): Room {
  const stripped = blocks
    .filter(({ kind }) => kind === 'comment' || kind === 'front-matter')
    .map(({ extent }) => extent);
  const room: Room = { lines: LIMIT.lines, bytes: LIMIT.bytes, cut: undefined };
  let start = 0;
  for (const text of file.text.trimEnd().split('\n')) {
    const line = { start, end: start + text.length };
    start = line.end + 1;
    if (
      stripped.some((span) => span.start <= line.end && line.end <= span.end) ||
      (text === '' && room.lines === LIMIT.lines)
    )
      continue;
    room.lines--;
    room.bytes -= Buffer.byteLength(text) + 1;
    if (room.lines < 0 || room.bytes < -1) room.cut ??= line;
  }
  return room;
}

function overLimit({ file }: Markdown, { lines, bytes, cut }: Room): Observation[] {
  if (!cut) return [];
  const [from, to] = [cut.start, file.text.trimEnd().length].map((offset) => file.position(offset).line);
  return [
    {
      severity: lines < 0 || LIMIT.bytes - bytes > LIMIT.mostBytes ? 'error' : 'warning',
      ...placeOf(file, cut),
      message: `Claude Code loads only the first ${lines < 0 ? `${LIMIT.lines} lines` : '25 KB'} of this index, and drops the rest`,
      evidence: [{ text: from === to ? `line ${from} is lost` : `lines ${from} to ${to} are lost` }],
    },
  ];
}
