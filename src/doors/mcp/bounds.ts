import * as z from 'zod';
import { textOrWithheld } from '../../core/secrets/unknown.ts';
import { entriesOf } from '../../formats/data.ts';

/** Hosts refuse a result of more than about 25,000 tokens. */
const MOST_CHARACTERS = 50_000;
const LONGEST_TEXT = 2000;

export const cutSchema = z
  .array(z.string())
  .describe('What was left out to keep this result short. Empty if nothing was.');

/** Keeps one result within a size, and remembers what that cost. */
export class Bounds {
  readonly cut: string[] = [];
  private room = MOST_CHARACTERS;

  /** The first items that fit. `remedy` says how to see the others. */
  take<Item>(
    items: readonly Item[],
    noun: string,
    remedy: string,
    most = Number.POSITIVE_INFINITY,
    longest = LONGEST_TEXT,
  ): Item[] {
    const kept: Item[] = [];
    let shortened = 0;
    const shorten = (_: string, value: unknown): unknown => {
      if (typeof value !== 'string' || value.length <= longest) return value;
      shortened++;
      // Cutting first could leave the half of a secret that no pattern knows.
      return `${textOrWithheld(value).slice(0, longest)}…`;
    };
    for (const item of items) {
      const text = kept.length < most ? JSON.stringify(item, shorten) : undefined;
      if (text === undefined || text.length > this.room) break;
      this.room -= text.length;
      kept.push(JSON.parse(text));
    }
    if (kept.length < items.length)
      this.cut.push(`${items.length - kept.length} of ${items.length} ${noun}. ${remedy}`);
    if (shortened > 0) this.cut.push(`The ends of ${shortened} long texts among the ${noun}.`);
    return kept;
  }

  /** A result with every list in it cut to its share. The short ones stay whole, and leave the others their room. */
  share(result: object, remedy: string): object {
    const copy: object = JSON.parse(JSON.stringify(result));
    const lists = listsIn(copy, '').sort((a, b) => a.size - b.size);
    for (const [at, { name, items }] of lists.entries()) {
      const reserved = this.room - Math.floor(this.room / (lists.length - at));
      this.room -= reserved;
      items.splice(0, items.length, ...this.take(items, name, remedy));
      this.room += reserved;
    }
    return copy;
  }
}

function listsIn(value: unknown, name: string): { name: string; items: unknown[]; size: number }[] {
  if (Array.isArray(value)) return [{ name, items: value, size: JSON.stringify(value).length }];
  return entriesOf(value).flatMap(([key, inner]) => listsIn(inner, name === '' ? key : `${name}.${key}`));
}
