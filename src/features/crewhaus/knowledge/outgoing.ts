// The form in which a harness's own memory or fragment would leave it.

import { type Memory, memoryHash, type Note } from '../format/memories.ts';
import { fragmentHashes, LONGEST_ITEM } from '../format/shared-store.ts';
import { keyOf } from './exchange.ts';
import type { Fragment } from './holdings.ts';
import { type Doubt, maskedIn, type Redactor } from './redactor.ts';

const TOO_LONG: Doubt = { reason: `it is longer than ${LONGEST_ITEM} characters` };
const NOT_UNICODE: Doubt = { reason: 'it is not valid UTF-8, so its letters would change: save it as UTF-8' };

export function outgoingNote({ text, tags }: Note, redactor: Redactor): Note | Doubt {
  if (text.length > LONGEST_ITEM) return TOO_LONG;
  if ([text, ...tags].some((it) => it.includes('\uFFFD'))) return NOT_UNICODE;
  // A tag can name the credential that the text holds, or the other way round.
  const link = /\s/.test(text.trim()) ? '\n' : ': ';
  const together = tags.length > 0 ? [`${tags.join(' ')}${link}${text}`, `${text} ${tags.join(' ')}`] : [];
  const judged = [text, ...tags, ...together].map(redactor);
  const [safe = '', ...safeTags] = judged.filter((it) => typeof it === 'string').slice(0, 1 + tags.length);
  return (
    judged.find((it) => typeof it !== 'string') ??
    (safe.length > LONGEST_ITEM ? TOO_LONG : { text: safe, tags: safeTags })
  );
}

/** A masked grader or prompt would behave differently, so it is shared as it is or not at all. */
export function doubtAbout({ body, isUnicode }: Fragment, redactor: Redactor): Doubt | undefined {
  if (!isUnicode) return NOT_UNICODE;
  const safe = body.length > LONGEST_ITEM ? TOO_LONG : redactor(body);
  if (typeof safe !== 'string') return safe;
  return safe === body
    ? undefined
    : { reason: `masking (${maskedIn(body, safe).join(', ')}) would change what it does` };
}

/** Every hash that a shared store may have for it. */
export function hashesOf(memory: Memory, redactor: Redactor): string[] {
  if (memory.sources.length > 0) return [memoryHash(memory), ...memory.sources.map(({ contentHash }) => contentHash)];
  const note = outgoingNote(memory, redactor);
  return [memoryHash(memory), ...('reason' in note ? [] : [memoryHash(note)])];
}

/** Under each spelling of its line ends. */
export function keysOf({ kind, body }: Pick<Fragment, 'kind' | 'body'>): string[] {
  return fragmentHashes(body).map((hash) => keyOf(kind, hash));
}
