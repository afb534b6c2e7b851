import type { Part } from '../../../core/plan/plan.ts';
import type { Collection, Row } from '../format/collections.ts';

/** The records of one kind, as the passes so far have left them. */
export class Table<Value extends object> {
  isChanged = false;
  /** By the row as it was read. */
  private current: Map<Row<Value>, Row<Value>> | undefined;

  constructor(readonly collection: Collection<Value>) {}

  /** Throws for a collection that could not be read, so that it is not taken for an empty one. */
  get rows(): Row<Value>[] {
    if (this.collection.failure && !this.isChanged) throw this.collection.failure;
    return this.current ? [...this.current.values()] : this.collection.rows;
  }

  remove(row: Row<Value>): void {
    this.change().delete(row.former ?? row);
  }

  /** A key that is set to undefined goes. */
  update(row: Row<Value>, changes: Partial<Value>): Row<Value> {
    const former = row.former ?? row;
    const updated = { ...row, former, value: { ...(this.current?.get(former) ?? row).value, ...changes } };
    this.change().set(former, updated);
    return updated;
  }

  add(value: Value): Row<Value> {
    const row = { value, path: this.collection.path };
    this.change().set(row, row);
    return row;
  }

  sort(compare: (a: Value, b: Value) => number): void {
    this.current = new Map([...this.change()].sort(([, a], [, b]) => compare(a.value, b.value)));
  }

  write(): Promise<Part> {
    return this.collection.write(this.rows);
  }

  private change(): Map<Row<Value>, Row<Value>> {
    this.isChanged = true;
    if (!this.current) {
      this.current = new Map();
      for (const row of this.collection.rows) this.current.set(row, row);
    }
    return this.current;
  }
}
