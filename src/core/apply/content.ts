import type { Content } from '../content.ts';
import type { ByteEdit } from '../plan/plan.ts';
import { impossible, outdated } from './refusals.ts';

const NOTHING = new Uint8Array();

/** An insertion comes before a replacement that starts at the same byte. */
export function inFileOrder(edits: readonly ByteEdit[]): ByteEdit[] {
  return edits.toSorted((a, b) => a.offset - b.offset || a.expected.length - b.expected.length);
}

/** Streaming the result throws if an edit does not find the bytes that it expects. */
export function edited(path: string, content: Content, unordered: readonly ByteEdit[]): Content {
  if (unordered.length === 0) return content;
  const edits = inFileOrder(unordered);
  let previousEnd = 0;
  for (const { offset, expected } of edits) {
    if (offset < previousEnd) throw impossible(path, `has edits that overlap at byte ${offset}`);
    previousEnd = offset + expected.length;
  }
  return function* stream(): Iterable<Uint8Array> {
    let [next, start] = [0, 0];
    for (const chunk of withEmptyEnd(content())) {
      const parts: Uint8Array[] = [];
      let kept = 0;
      for (let edit = edits[next]; edit && edit.offset <= start + chunk.length; edit = edits[++next]) {
        const [from, to] = [edit.offset - start, edit.offset - start + edit.expected.length];
        const found = chunk.subarray(Math.max(from, 0), to);
        const matched = Math.max(-from, 0);
        if (Buffer.compare(found, edit.expected.subarray(matched, matched + found.length)) !== 0) throw outdated(path);
        parts.push(chunk.subarray(kept, Math.max(from, 0)));
        kept = to;
        if (to > chunk.length) break;
        parts.push(edit.replacement);
      }
      yield parts.length === 0 ? chunk : Buffer.concat([...parts, chunk.subarray(kept)]);
      start += chunk.length;
    }
    if (next < edits.length) throw outdated(path);
  };
}

/** `cuts` are pairs of start and end. */
export function without(path: string, content: Content, cuts: readonly number[] = []): Content {
  if (cuts.length === 0) return content;
  if (cuts.length % 2 === 1 || cuts.some((offset, at) => offset < (cuts[at - 1] ?? 0)))
    throw impossible(path, 'has cuts that overlap');
  return function* stream(): Iterable<Uint8Array> {
    let [next, start] = [0, 0];
    for (const chunk of content()) {
      const end = start + chunk.length;
      const parts: Uint8Array[] = [];
      for (let from = start; from < end; ) {
        const to = Math.min(cuts[next] ?? end, end);
        if (next % 2 === 0) parts.push(chunk.subarray(from - start, to - start));
        if (to === cuts[next]) next++;
        from = to;
      }
      yield parts.length === 1 ? (parts[0] ?? NOTHING) : Buffer.concat(parts);
      start = end;
    }
    if (start < (cuts.at(-1) ?? 0)) throw outdated(path);
  };
}

export function appended(content: Content, addition: Uint8Array): Content {
  return function* stream(): Iterable<Uint8Array> {
    let [first, last]: [Uint8Array, Uint8Array] = [NOTHING, NOTHING];
    for (const chunk of content()) {
      if (first.length < 2) first = Buffer.concat([first, chunk.subarray(0, 2)]);
      last = Buffer.concat([last.subarray(-2), chunk.subarray(-2)]);
      yield chunk;
    }
    if (addition.length > 0) yield Buffer.concat([missingLineEnd(first, last), addition]);
  };
}

/** What must follow a file with these first and last two bytes before a fresh line can start. */
export function missingLineEnd(first: Uint8Array, last: Uint8Array): Uint8Array {
  const mark = Buffer.from(first.subarray(0, 2)).toString('hex');
  const lineEnd = Buffer.from(mark === 'fffe' ? [10, 0] : mark === 'feff' ? [0, 10] : [10]);
  return last.length === 0 || lineEnd.equals(last.subarray(-lineEnd.length)) ? NOTHING : lineEnd;
}

/** An empty file has no chunk in which an insertion could happen. */
function* withEmptyEnd(chunks: Iterable<Uint8Array>): Iterable<Uint8Array> {
  yield* chunks;
  yield NOTHING;
}
