import * as z from 'zod';
import { textOrWithheld } from '../../core/secrets/unknown.ts';
import { entriesOf } from '../../formats/data.ts';
import { headOf } from '../../report/long-lines.ts';

/** Codex cuts the middle out of a result at 10,000 tokens, and Claude Code moves one of 50,000 characters to a file. */
export const MOST_BYTES = 35_000;
/** For a result's keys, its counts and its `cut`. */
const SPARE_BYTES = 2000;
export const LONGEST_TEXT = 2000;

export const cutSchema = z
  .array(z.string())
  .describe('What was left out to keep this result short. Empty if nothing was.');

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** Keeps one result within a size, and remembers what that cost. */
export class Bounds {
  readonly cut: string[] = [];
  private room: number;

  constructor(mostBytes = MOST_BYTES) {
    this.room = mostBytes - SPARE_BYTES;
  }

  /** The first items that fit. `remedy` says how to see the others. */
  take<Item>(
    items: readonly Item[],
    noun: string,
    remedy: string,
    most = Number.POSITIVE_INFINITY,
    longest = LONGEST_TEXT,
  ): Item[] {
    const kept = this.fitting(items.slice(0, most), noun, longest);
    if (kept.length < items.length)
      this.cut.push(`${items.length - kept.length} of ${items.length} ${noun}. ${remedy}`.trimEnd());
    return kept;
  }

  /** The same for the part of a longer list that starts at `offset`. */
  takePage<Item>(page: readonly Item[], noun: string, offset: number, total: number): Item[] {
    const kept = this.fitting(page, noun, LONGEST_TEXT / 2);
    const next = offset + kept.length;
    if (next < total) this.cut.push(`${total - next} of ${total} ${noun}. The next ones have the offset ${next}.`);
    return kept;
  }

  /** `fill` gets only this share of the room that is left. */
  within<Value>(share: number, fill: () => Value): Value {
    const reserved = Math.ceil(this.room * (1 - share));
    this.room -= reserved;
    const value = fill();
    this.room += reserved;
    return value;
  }

  /** A result with every list in it cut to its share. The short ones stay whole, and leave the others their room. */
  share(result: object, remedy: string): object {
    const copy: object = JSON.parse(JSON.stringify(result));
    const lists = listsIn(copy, '').sort((a, b) => a.size - b.size);
    this.room -= lists.reduce((rest, { size }) => rest - size, bytesOf(copy));
    for (const [at, { name, items }] of lists.entries()) {
      const kept = this.within(1 / (lists.length - at), () => this.take(items, name, remedy));
      items.splice(0, items.length, ...kept);
    }
    return copy;
  }

  private fitting<Item>(items: readonly Item[], noun: string, longest: number): Item[] {
    const kept: Item[] = [];
    let shortened = 0;
    const shorten = (_: string, value: unknown): unknown => {
      if (typeof value !== 'string' || value.length <= longest) return value;
      shortened++;
      // Cutting first could leave the half of a secret that no pattern knows.
      return headOf(textOrWithheld(value), longest);
    };
    for (const item of items) {
      const text = JSON.stringify(item, shorten);
      const bytes = Buffer.byteLength(text) + 1;
      if (bytes > this.room) break;
      this.room -= bytes;
      kept.push(JSON.parse(text));
    }
    if (shortened > 0) this.cut.push(`The ends of ${shortened} long texts among the ${noun}.`);
    return kept;
  }
}

/** Holds for every tool, also where a mask has made a text longer, or a list that is nearly always short is not. */
export function withinLimit(result: Record<string, unknown>): Record<string, unknown> {
  if (bytesOf(result) <= MOST_BYTES) return result;
  const { cut = [], ...rest } = result;
  const bounds = new Bounds(MOST_BYTES - bytesOf(cut));
  return { ...bounds.share(rest, 'Ask for less at a time.'), cut: [cut, bounds.cut].flat() };
}

function listsIn(value: unknown, name: string): { name: string; items: unknown[]; size: number }[] {
  if (Array.isArray(value)) return [{ name, items: value, size: bytesOf(value) }];
  return entriesOf(value).flatMap(([key, inner]) => listsIn(inner, name === '' ? key : `${name}.${key}`));
}
