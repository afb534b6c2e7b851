import type { Files } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { termsAndPartsOf } from '../../../documents/similarity/terms.ts';
import { readAgentsFile } from '../../../formats/harness-md/agents-md.ts';

/** Something that the project already holds its agents to. */
export interface StandingText {
  kind: 'constraint' | 'rule' | 'lesson';
  file: TextFile;
  start: number;
  text: string;
  terms: Set<string>;
}

/** The live items of `HARNESS.md`, and the entries of `AGENTS.md`. */
export const standingTextOf = memo(async (context: Files): Promise<StandingText[]> => {
  const reader = new Reader(context);
  const [harness, agents] = await Promise.all([harnessOf(context, reader), reader.text('AGENTS.md')]);
  const items = harness?.items
    .filter(({ isLive }) => isLive)
    .map(({ kind, start, name, text }) => ({
      kind,
      file: harness.file,
      start,
      text: text === name ? name : `${name}. ${text}`,
    }));
  const lessons =
    agents &&
    readAgentsFile(agents).lessons.map(({ start, text }) => ({ kind: 'lesson' as const, file: agents, start, text }));
  return [...(items ?? []), ...(lessons ?? [])].map((one) => ({ ...one, terms: new Set(termsAndPartsOf(one.text)) }));
});

const TELLING_TERMS = 10;

/** Whether it has half of the most distinctive terms, which come first in the list. */
export function covers({ terms }: StandingText, topic: string[]): boolean {
  const telling = topic.slice(0, TELLING_TERMS);
  return telling.filter((term) => terms.has(term)).length >= Math.max(telling.length / 2, Math.min(telling.length, 2));
}
