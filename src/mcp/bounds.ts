import * as z from 'zod';
import { redact } from '../core/secrets/redact.ts';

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
      return `${redact(value).slice(0, longest)}…`;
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
}
