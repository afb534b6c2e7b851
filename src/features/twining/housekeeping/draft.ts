import type { UserError } from '../../../core/errors.ts';
import { lazy } from '../../../core/memo.ts';
import { type Operation, type Part, type Place, PROJECT } from '../../../core/plan/plan.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { type Collection, type Damage, obstacleAt, type Row } from '../format/collections.ts';
import { type BoardEntry, newId } from '../format/records.ts';
import type { Store } from '../format/store.ts';
import { Table } from './table.ts';

export interface Provenance {
  branch?: string;
  commit_sha?: string;
}

export interface Post {
  summary: string;
  detail: string;
  tags: string[];
  entry_type?: string;
  scope?: string;
  agent_id?: string;
}

/** What each pass sees and changes: the store as the passes before it have left it. Nothing is written. */
export class Draft {
  readonly entries = lazy(() => this.open(this.store.collections.entries, 'blackboard.jsonl'));
  readonly decisions = lazy(() => this.open(this.store.collections.decisions, 'decisions/index.json'));
  readonly index = lazy(() => this.open(this.store.collections.index, 'decisions/index.json'));
  readonly entities = lazy(() => this.open(this.store.collections.entities, 'graph/entities.json'));
  readonly relations = lazy(() => this.open(this.store.collections.relations, 'graph/relations.json'));
  /** The lines for today's archive, without their ends. */
  archived: Uint8Array[][] = [];
  /** Changes to files that hold no records. */
  readonly others: Part[] = [];
  readonly damage: Damage[] = [];
  /** What was left undone or unknown, without being a failure. */
  readonly notes = new Set<string>();
  private readonly archivedFrom = new Set<string>();
  private readonly opened: { table: Pick<Table<object>, 'isChanged' | 'write'>; lock: string }[] = [];

  constructor(
    readonly store: Store,
    readonly now: Date,
    private readonly provenance: () => Promise<Provenance> = async () => ({}),
  ) {}

  get archiveFile(): string {
    return `${this.store.folder}/archive/${this.now.toISOString().slice(0, 10)}-blackboard.jsonl`;
  }

  /** Why nothing can be archived. */
  get archiveObstacle(): UserError | undefined {
    const { files, folder } = this.store;
    return obstacleAt(files, `${folder}/archive`, 'folder') ?? obstacleAt(files, this.archiveFile, 'file');
  }

  /** Moves entries from the board to the archive, as tombstones if someone has dismissed them. */
  async archive(rows: Row<BoardEntry>[], dismissal?: { dismissed_by: string; reason: string }): Promise<void> {
    const obstacle = rows.length > 0 && this.archiveObstacle;
    if (obstacle) throw obstacle;
    const entries = await this.entries();
    const dismissed = dismissal && { dismissed_at: this.now.toISOString(), ...dismissal };
    const ending = Buffer.from(`,"dismissed":${JSON.stringify(dismissed)}}`);
    for (const row of rows) {
      const { value, line } = row;
      entries.remove(row);
      this.archivedFrom.add(row.path);
      // The line's own bytes go there wherever they can, so that not even a number is spelt differently.
      if (line && !dismissed) this.archived.push([line.buffer.subarray(line.from, line.to)]);
      else if (line?.buffer[line.to - 1] === 0x7d && !('dismissed' in value))
        this.archived.push([line.buffer.subarray(line.from, line.to - 1), ending]);
      else this.archived.push([Buffer.from(JSON.stringify(dismissed ? { ...value, dismissed } : value))]);
    }
  }

  /** Posts an entry on the board that says what was done. False if the board cannot be written. */
  async post({
    entry_type = 'finding',
    summary,
    detail,
    tags,
    scope = 'project',
    agent_id = 'main',
  }: Post): Promise<boolean> {
    const entries = await this.entries();
    const { failure } = entries.collection;
    if (failure) this.notes.add(`The board gets no post about this: ${failure.message}`);
    if (!this.store.isInReach || failure) return false;
    const timestamp = this.now.toISOString();
    const provenance = { recorded_at: timestamp, ...(await this.provenance()) };
    entries.add({
      entry_type,
      summary: summary.slice(0, 200),
      detail,
      tags,
      scope,
      agent_id,
      provenance,
      id: newId(this.now),
      timestamp,
    });
    return true;
  }

  /** The decision relied on these records, which it does not change. */
  relyOn({ path }: Collection<object>, lock: string): void {
    const state = this.store.backend === 'files' ? 'content' : 'listing';
    this.others.push({ operations: [], premises: [{ path, state }], locks: this.locksOfRecords(lock) });
  }

  /** Twining locks a file by its real path. */
  lockOf(name: string): Place {
    const path = `${this.store.folder}/${name}`;
    return { root: PROJECT, path: locate(this.store.files.snapshot, path)?.path ?? path };
  }

  /** All that the passes have changed, as one part of a plan. */
  async toPart(): Promise<Part> {
    const changed = this.opened.filter(({ table }) => table.isChanged);
    const written = await Promise.all(
      changed.map(async ({ table, lock }) => ({ ...(await table.write()), locks: this.locksOfRecords(lock) })),
    );
    const parts = [...this.others, ...written];
    const lineEnd = Buffer.from('\n');
    const pieces: Uint8Array[] = [];
    for (const line of this.archived) pieces.push(...line, lineEnd);
    const appends: Operation[] =
      pieces.length > 0
        ? [
            {
              op: 'append',
              root: PROJECT,
              path: this.archiveFile,
              content: Buffer.concat(pieces),
              from: [...this.archivedFrom],
            },
          ]
        : [];
    return {
      operations: [...parts.flatMap(({ operations }) => operations), ...appends],
      premises: [...this.store.premises, ...parts.flatMap(({ premises }) => premises)],
      inputs: parts.flatMap(({ inputs = [] }) => inputs),
      locks: parts.flatMap(({ locks = [] }) => locks),
    };
  }

  private locksOfRecords(name: string): Place[] {
    return this.store.backend === 'files' ? [this.lockOf(name)] : [];
  }

  private async open<Value extends object>(
    read: () => Promise<Collection<Value>>,
    lock: string,
  ): Promise<Table<Value>> {
    const table = new Table(await read());
    this.opened.push({ table, lock });
    for (const damage of table.collection.damage) this.damage.push(damage);
    return table;
  }
}
