import { oneLine } from '../../../core/text/phrases.ts';
import type { Written } from './entries.ts';
import { fieldsOf } from './entry-fields.ts';

export interface NewEntry {
  date: string;
  task: string;
  surprise: string;
  agent?: string;
  proposal?: string;
  improvement?: string;
  signal?: string;
  constraint?: string;
}

const UNKNOWN_SESSION = ['Duration', 'Model tiers used', 'Pipeline stages completed', 'Agent delegation']
  .map((name) => `\n  - ${name}: unknown`)
  .join('');

/** Later lines are indented, so no value can pass for a field, a separator or another entry. */
function wrapped(value: string): string {
  return value
    .trim()
    .replace(/[ \t]*(?:\r\n?|\n)[ \t]*(?=\S)/g, '\n  ')
    .replaceAll('\r', '');
}

/** In the dialect of `model`, the log's last entry. */
export function entryText(entry: NewEntry, model: Written | undefined): string {
  const {
    date,
    task,
    surprise,
    agent = 'unknown',
    proposal = 'none',
    improvement = 'none',
    signal = 'none',
    constraint = 'none',
  } = entry;
  const all = {
    Agent: agent,
    Task: task,
    Surprise: surprise,
    Proposal: proposal,
    Improvement: improvement,
    Signal: signal,
    Constraint: constraint,
  };
  if (model?.dialect === 'heading') return headingEntry(entry, model);
  if (model?.dialect === 'front-matter') {
    return [
      '---',
      `date: ${date}`,
      ...Object.entries(all).map(([name, value]) => `${name.toLowerCase()}: ${JSON.stringify(value)}`),
      '---',
    ].join('\n');
  }
  const lines = Object.entries({ Date: date, ...all }).map(([name, value]) => `- **${name}**: ${wrapped(value)}`);
  return `${lines.join('\n')}\n- **Session metadata**:${UNKNOWN_SESSION}`;
}

function headingEntry({ date, task, ...rest }: NewEntry, model: Written): string {
  const text = model.file.slice(model);
  const [, marks = '##', dash = '—'] = /^(#+) (?:\S+ (--?|[—–]) )?/.exec(text) ?? [];
  const isBulleted = !/^\*\*/m.test(text) || /^[-*] \*\*/m.test(text);
  const hasColonInside = text.includes(':**');
  const fields = (['surprise', 'proposal', 'improvement', 'signal', 'constraint', 'agent'] as const).flatMap((key) => {
    const value = rest[key];
    const name =
      fieldsOf(model).find((field) => field.key === key)?.name ?? key.replace(/^./, (letter) => letter.toUpperCase());
    return value === undefined
      ? []
      : `${isBulleted ? '- ' : ''}**${name}${hasColonInside ? ':**' : '**:'} ${wrapped(value)}`;
  });
  return [`${marks} ${date} ${dash} ${oneLine(task)}`, ...fields].join(isBulleted ? '\n' : '\n\n');
}

export function slugOf(task: string): string {
  const words = task
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  return words.slice(0, 6).join('-').slice(0, 120) || 'entry';
}

export function archiveHeader(year: string): string {
  return `# Reflection Archive — ${year}\n\nEntries that have left the active log, in the order in which they left.\n\n`;
}

export function archivedText(entry: string, day: string, reason: string): string {
  return `---\n\n${entry}\n- **Archived**: ${day} (${reason})\n\n`;
}
