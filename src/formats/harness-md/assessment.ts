import type { Span, TextFile } from '../../core/text/text-file.ts';
import { ifDate } from '../dates.ts';
import { headingOf, linesOf } from './lines.ts';

export const ASSESSMENTS = 'assessments';

/** Its span is its title: the bold phrase that leads it, or else its first clause. */
export interface Gap extends Span {
  title: string;
  text: string;
}

/** For sorting. Undefined for a file that is no assessment. */
export function assessmentOrder(name: string): string | undefined {
  const [, day, number = '1'] = /^(\d{4}-\d\d-\d\d)-assessment(?:-(\d+))?\.md$/i.exec(name) ?? [];
  return day && `${day} ${number.padStart(4, '0')}`;
}

/** What `## Next Assessment` says, from its date on. */
export function nextAssessmentIn(file: TextFile): (Span & { date: string }) | undefined {
  const lines = linesOf(file.text).lines.filter(({ kind, text }) => kind === 'live' && text.trim() !== '');
  const at = lines.findIndex((line) => /^(?:\d+\.? )?next assessment$/i.test(headingOf(line)?.title ?? ''));
  const line = at === -1 ? undefined : lines[at + 1];
  if (!line || headingOf(line) || /previous|last/i.test(line.text)) return undefined;
  const date = ifDate(line.text.replace(/^[^:]*:/, '')) ?? ifDate(line.text.replace(/^\D*/, ''));
  return date === undefined ? undefined : { start: line.start, end: line.end, date };
}

export function gapsIn(file: TextFile): Gap[] {
  const items: Span[] = [];
  let isInGaps = false;
  for (const line of linesOf(file.text).lines) {
    const heading = line.kind === 'live' ? headingOf(line) : undefined;
    if (heading && heading.level <= 2) isInGaps = /^(?:\d+\.? )?gaps$/i.test(heading.title);
    if (!isInGaps || line.kind !== 'live') continue;
    const marker = /^(?:[-*+]|\d+[.)]) +/.exec(line.text)?.[0];
    const last = items.at(-1);
    if (marker) items.push({ start: line.start + marker.length, end: line.end });
    else if (last && /^\s+\S/.test(line.text)) last.end = line.end;
  }
  return items.map((item) => {
    const text = file.slice(item);
    const [, bold, plain = ''] = /^\*\*([\s\S]+?)\*\*|^([\s\S]*?)(?= [—–] |[.:](?:\s|$)|$)/.exec(text) ?? [];
    const start = item.start + (bold ? 2 : 0);
    return { start, end: start + (bold ?? plain).length, title: (bold ?? plain).replace(/\s+/g, ' '), text };
  });
}
