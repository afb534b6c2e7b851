import { type Operation, PROJECT } from '../../core/plan/plan.ts';
import { oneLine } from '../../core/text/phrases.ts';
import type { Harness } from './harness.ts';
import { type Frequency, type Rule, rulesIn } from './rules.ts';

export interface NewRule {
  name: string;
  text: string;
  frequency: Frequency;
  enforcement: Rule['enforcement'];
  tool: string;
  autoFix: boolean;
}

const HEADING = '## Garbage Collection';
const RULER = /^\s*(?:[-*_]\s*){3,}$/;

export function newHarness(
  path: string,
  project: string,
  rules: NewRule[],
): Extract<Operation, { content: Uint8Array }> {
  const text = [`# Harness — ${oneLine(project)}`, HEADING, ...rules.map((rule) => textOf(rule, ''))].join('\n\n');
  return { op: 'create', root: PROJECT, path, content: Buffer.from(`${text}\n`) };
}

/** Adds rules at the end of the GC section, or adds that section. No byte of the file goes. */
export function addRules(harness: Harness, rules: NewRule[]): Operation {
  const { file, sections } = harness;
  const blocks = rules.map((rule, at) => textOf(rule, idAfter(rulesIn(harness), at)));
  const section = sections.findLast(({ kind }) => kind === 'rule');
  if (section) {
    const last = section.lines.findLast(
      ({ kind, text }) => kind !== 'live' || (text.trim() !== '' && !RULER.test(text)),
    );
    const end = (last ?? file.lineAround(section.start)).end;
    // A ruler right under a line of text would make a heading of it.
    const isCrowded = /^\n[^\n]/.test(file.text.slice(end, end + 2)) || end === file.text.length;
    return file.replace({ start: end, end }, `\n\n${blocks.join('\n\n')}${isCrowded ? '\n' : ''}`);
  }
  const added = [HEADING, ...blocks].join('\n\n');
  const status = sections.find(({ title }) => /^status\b/.test(title));
  if (status) return file.replace({ start: status.start, end: status.start }, `${added}\n\n`);
  const { length } = file.text;
  const gap = length === 0 || file.text.endsWith('\n\n') ? '' : file.text.endsWith('\n') ? '\n' : '\n\n';
  return file.replace({ start: length, end: length }, `${gap}${added}\n`);
}

/** In a file that numbers all its rules, the next number. */
function idAfter(existing: Rule[], added: number): string {
  const ids = existing.map(({ id }) => /^(\D+)(\d+)/.exec(id ?? ''));
  if (ids.length === 0 || ids.includes(null)) return '';
  const highest = ids.reduce((most, id) => Math.max(most, Number(id?.[2])), 0);
  return `${ids.at(-1)?.[1]}${highest + added + 1}: `;
}

function textOf({ name, text, frequency, enforcement, tool, autoFix }: NewRule, id: string): string {
  const fields = {
    'What it checks': oneLine(text),
    Frequency: frequency,
    Enforcement: enforcement,
    Tool: tool,
    'Auto-fix': autoFix,
  };
  return [
    `### ${id}${oneLine(name)}`,
    '',
    ...Object.entries(fields).map(([key, value]) => `- **${key}**: ${value}`),
  ].join('\n');
}
