/** A table that forgets the rows which have gone unused for longest. */
export class Rows<Row> {
  isChanged = false;
  private readonly stored: Map<string, Row>;
  private readonly used = new Map<string, Row>();

  /** The longest unused first. */
  constructor(stored: Iterable<readonly [string, Row]> = []) {
    this.stored = new Map(stored);
  }

  get(key: string): Row | undefined {
    const row = this.used.get(key) ?? this.stored.get(key);
    if (row !== undefined) this.used.set(key, row);
    return row;
  }

  set(key: string, row: Row): void {
    this.used.set(key, row);
    this.isChanged = true;
  }

  /** All that were used, after as many others as the limit allows. */
  toStore(limit: number): [string, Row][] {
    this.isChanged = false;
    const unused = [...this.stored].filter(([key]) => !this.used.has(key));
    return [...unused.slice(Math.max(unused.length + this.used.size - limit, 0)), ...this.used];
  }
}
