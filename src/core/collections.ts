export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Of the items with one key, the first. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const firsts = new Map<unknown, Item>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

/** The items that pass a test. All are tested at once. */
export async function filterAsync<Item>(
  items: readonly Item[],
  test: (item: Item) => Promise<unknown>,
): Promise<Item[]> {
  const results = await Promise.all(items.map((item) => test(item)));
  return items.filter((_, at) => results[at]);
}

const MOST_AT_ONCE = 1000;

/** As `Promise.all` over `map`. Items that wait together share their calls of git, but each holds memory until it is done. */
export async function mapAsync<Item, Result>(
  items: readonly Item[],
  each: (item: Item) => Result,
): Promise<Awaited<Result>[]> {
  const results: Awaited<Result>[] = [];
  for (let start = 0; start < items.length; start += MOST_AT_ONCE)
    results.push(...(await Promise.all(items.slice(start, start + MOST_AT_ONCE).map((item) => each(item)))));
  return results;
}

/** Runs of items whose sizes add up to `most` at most. A larger item is a run by itself. */
export function inBatches<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number, most: number): Item[][] {
  const batches: Item[][] = [];
  let room = -1;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > room) {
      batches.push([]);
      room = most;
    }
    batches.at(-1)?.push(item);
    room -= size;
  }
  return batches;
}

/** The item, when there is exactly one. */
export function sole<Item>(items: readonly Item[]): Item | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** Orders by code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Of numbers in ascending order, the index of the last that is at most `value`, or else 0. */
export function lastAtMost(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
