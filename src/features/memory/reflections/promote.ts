import type { Files } from '../../../core/check.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import type { Fix } from '../../../core/finding.ts';
import { type Operation, type Part, PROJECT } from '../../../core/plan/plan.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { oneLine } from '../../../core/text/phrases.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { Reader } from '../../../documents/reader.ts';
import { today } from '../../../formats/dates.ts';
import { comparable, isSameSection, liveText, readAgentsFile } from '../../../formats/harness-md/agents-md.ts';
import { isGenerated } from '../../../formats/markdown/generated.ts';
import type { Written } from '../format/entries.ts';
import { fieldsOf } from '../format/entry-fields.ts';
import { promotedLine, type Reflection } from './log.ts';
import { editLog } from './moves.ts';
import { isPrivate, isUnshared, sourceOf } from './privacy.ts';
import { comparableLiveText } from './verify.ts';

const AGENTS = 'AGENTS.md';
const LONGEST_QUOTE = 100;
export const DEFAULT_SECTION = 'GOTCHAS';

/** The Promoted line in every copy of the entry, in place of any that it has. */
export function markPromoted({ now }: { now: Date }, { copies }: Reflection, target: string): Part {
  // At the very end of a log, a Promoted line that another run added would be taken for an appended entry.
  const last = copies.filter(({ file, end }) => file.text.slice(end).trim() === '');
  return {
    operations: copies.map((copy) => withLine(copy, `${today(now)} → ${target.replace(/\s+/g, ' ')}`)),
    premises: last.map(({ file }) => ({ path: file.path, state: 'content' })),
  };
}

function withLine(copy: Written, value: string): Operation {
  const { file, dialect } = copy;
  const line = dialect === 'front-matter' ? `promoted: ${JSON.stringify(value)}` : `- **Promoted**: ${value}`;
  const old = promotedLine(copy);
  if (old) return editLog(file, old, line);
  const closing = dialect === 'front-matter' ? file.slice(copy).search(/\n-{3,}[ \t]*(?:\n|$)/) : -1;
  const end = closing === -1 ? copy.end : copy.start + closing;
  // Rewriting the last line, and not only adding to it, makes this overlap any fix that cuts the entry out.
  const span = { start: file.lineAround(end).start, end };
  const last = fieldsOf(copy).at(-1);
  const gap = dialect !== 'front-matter' && (!last || file.text.startsWith('**', last.start)) ? '\n\n' : '\n';
  return editLog(file, span, `${file.slice(span)}${gap}${line}`);
}

/** Writes a lesson to `AGENTS.md`, unless it is there, and marks the entry. */
export async function promotionOf(
  context: Files & { now: Date },
  entry: Reflection,
  written: string,
  section: string,
): Promise<Fix> {
  const reader = new Reader(context);
  const lesson = oneLine(written);
  const file = await reader.text(AGENTS);
  const [problem] = reader.problems;
  if (problem)
    throw new UserError(`${problem.message} No files were modified.`, { code: 'unreadable-file', hint: problem.hint });
  const quote = quoteOf(lesson);
  if (quote === undefined || /<!--|-->/.test(`${section} ${lesson.replace(/`[^`]*`/g, '')}`)) {
    throw new UserError('The lesson needs some words, and cannot hold an HTML comment. No files were modified.', {
      code: 'usage',
      hint: 'Word it with --lesson.',
    });
  }
  const title =
    (file && readAgentsFile(file).sections.find((one) => isSameSection(one.title, section))?.title) ?? oneLine(section);
  const isThere = file && comparableLiveText(file).includes(comparable(lesson));
  const addition = isThere ? [] : [file ? addLesson(file, lesson, title) : startAgentsFile(context, lesson, title)];
  const mark = markPromoted(context, entry, `${AGENTS} ${title.replace(/["“”+]/g, '')}: "${quote}"`);
  return {
    safety: 'review',
    operations: [...addition, ...mark.operations],
    premises: [{ path: file?.path ?? AGENTS, state: 'content' }, ...mark.premises],
  };
}

/** `AGENTS.md` is shared, so words from a private log go there only when the user has typed them as the lesson. */
export function refusePrivateProposal(context: Files, entry: Reflection): void {
  const { snapshot } = context;
  const [source, target] = [sourceOf(context, entry), locate(snapshot, AGENTS)?.path];
  const readersOf = (path: string): number => (snapshot.modeOf(path) ?? 0o644) & 0o044;
  const isShared = target === undefined || !isUnshared(context, target);
  const hasMoreReaders =
    ((target === undefined ? 0o044 & ~process.umask() : readersOf(target)) & ~readersOf(source)) > 0;
  if (!hasMoreReaders && !(isShared && isPrivate(context, entry))) return;
  const why = hasMoreReaders
    ? `Fewer people can read ${source} than ${AGENTS}`
    : `Git ignores ${source}, and not ${AGENTS}`;
  throw new Refusal(`${why}, so its Proposal is not copied there. No files were modified.`, {
    code: 'would-expose',
    hint: 'Give the words that others may read with --lesson.',
  });
}

/** The lesson's longest stretch without a quotation mark, cut at a word. */
function quoteOf(lesson: string): string | undefined {
  const [longest = ''] = lesson.split(/["“”]/).sort((a, b) => b.length - a.length);
  const space = longest.length > LONGEST_QUOTE ? longest.lastIndexOf(' ', LONGEST_QUOTE) : -1;
  return /[\p{L}\d]/u.test(longest) ? longest.slice(0, space > 20 ? space : undefined).trim() : undefined;
}

function addLesson(file: TextFile, lesson: string, title: string): Operation {
  const section = readAgentsFile(file).sections.find((one) => one.title === title);
  const end = section?.end ?? file.text.trimEnd().length;
  const text = section
    ? `${section.endsInList ? '\n' : '\n\n'}- ${lesson}`
    : `${end > 0 ? '\n\n' : ''}## ${title}\n\n- ${lesson}`;
  const isHidden = !comparable(liveAfter(file, end, text)).includes(comparable(lesson));
  if (isGenerated(file, Math.max(end - 1, 0)) || isHidden) {
    const reason = isHidden ? 'has a comment that never closes' : 'is generated';
    throw new UserError(`${file.path} ${reason}, so a lesson there would not last. No files were modified.`, {
      code: 'cannot-promote',
      hint: 'Add the lesson by hand, or mend that first.',
    });
  }
  return file.replace({ start: end, end }, end === file.text.length ? `${text}\n` : text);
}

function liveAfter({ text }: TextFile, at: number, addition: string): string {
  return liveText(text.slice(0, at) + addition + text.slice(at));
}

function startAgentsFile({ snapshot }: Files, lesson: string, title: string): Operation {
  if (snapshot.entry(AGENTS) || locate(snapshot, AGENTS)) {
    throw new UserError(`${AGENTS} is not a file of this project. No files were modified.`, {
      code: 'cannot-promote',
      hint: 'Mend the link, or add the lesson by hand.',
    });
  }
  return {
    op: 'create',
    root: PROJECT,
    path: AGENTS,
    content: Buffer.from(`# ${AGENTS}\n\n## ${title}\n\n- ${lesson}\n`),
  };
}
