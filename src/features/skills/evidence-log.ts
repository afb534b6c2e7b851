import fs from 'node:fs';
import { join } from 'node:path';
import { fileContent } from '../../core/apply/disk.ts';
import { groupBy } from '../../core/collections.ts';
import { errnoOf, messageOf, Refusal, UserError } from '../../core/errors.ts';
import type { StateStore } from '../../core/state.ts';
import { eachLine, valueOfLine } from '../../core/text/log-lines.ts';
import type { Contact, Counts, Exposure, Listed, ObservedHost, SkillScan, Usage } from '../../core/usage.ts';
import type { State } from '../../formats/transcripts/reader.ts';

const VERSION = 1;

/** How far a transcript has been read. */
export interface Cursor {
  offset: number;
  /** A hash of the bytes before the offset, which tells a file that grew from one that was replaced. */
  seam: string;
  size: number;
  mtimeMs: number;
  state: State;
}

export interface Requests {
  host: ObservedHost;
  place: string;
  listing?: string;
  ids: string[];
}

/** One line of the log. */
export interface EvidenceLine {
  file?: string;
  cursor?: Cursor;
  listings?: Record<string, Listed[]>;
  requests?: Requests[];
  contacts?: Contact[];
  anchor?: Counts & { folder: string };
  /** A skill scan. With only its scope, it found the same as the one before it. */
  look?: Partial<Omit<SkillScan, 'requests'>> & { scope: string };
}

/**
 * All that transcripts have shown, kept because hosts delete them. Lines are only ever added, each with one write, and
 * everything in them has an id. So any number of processes can add at once, with no lock, and nothing counts twice.
 */
export class EvidenceLog {
  readonly cursors = new Map<string, Cursor>();
  readonly listings = new Map<string, Listed[]>();
  private readonly requests = new Map<string, Requests>();
  private readonly contacts = new Map<string, Contact>();
  private readonly anchors = new Map<string, Counts>();
  private readonly scans = new Map<string, SkillScan>();
  private readonly file: string;
  private offset = 0;
  private unsaved: EvidenceLine[] = [];

  constructor(private readonly state: StateStore) {
    this.file = join(state.folder, 'skill-evidence.jsonl');
    this.catchUp();
  }

  /** Reads what other processes have added. A line that a crash has torn is passed over, and its transcript read again. */
  catchUp(): void {
    const from = this.offset;
    try {
      eachLine(this.file, fileContent(this.file, fs.statSync(this.file).size, from), (line) => {
        const value = valueOfLine(line);
        if (line.end - line.start > line.to - line.from) this.offset = from + line.end;
        if (!(value instanceof Object && 'version' in value)) return;
        if (value.version !== VERSION)
          throw new Refusal(`${this.file} has a newer or unknown format.`, {
            code: 'state-too-new',
            hint: 'Upgrade harness-gc.',
          });
        this.take(value as EvidenceLine);
      });
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      if (errnoOf(cause) === 'ENOENT' || errnoOf(cause) === 'ENOTDIR') return;
      throw new UserError(`${this.file} cannot be read: ${messageOf(cause)}.`, {
        code: 'state-unreadable',
        hint: 'Restore it, or move it away to start counting anew.',
        cause,
      });
    }
  }

  add(entry: EvidenceLine): void {
    this.take(entry);
    this.unsaved.push(entry);
  }

  /** Throws if the state folder cannot be written. What was added still counts in this process. */
  save(): void {
    if (this.unsaved.length === 0) return;
    const text = this.unsaved.map((entry) => `\n${JSON.stringify({ version: VERSION, ...entry })}`).join('');
    this.state.append(this.file, `${text}\n`);
    this.unsaved = [];
  }

  /** Adds a scan, unless it tells nothing new. */
  addScan(scope: string, seen: Omit<SkillScan, 'requests'>): void {
    const last = this.scans.get(scope);
    if (JSON.stringify([last?.skills, last?.holds]) !== JSON.stringify([seen.skills, seen.holds]))
      this.add({ look: { scope, ...seen } });
    else if (last?.requests !== this.requests.size) this.add({ look: { scope } });
  }

  /** Of all requests, or of the `first` that became known. */
  exposures(first?: number): Exposure[] {
    const requests = first === undefined ? this.requests.values() : [...this.requests.values()].slice(0, first);
    return [...groupBy(requests, (group) => group)].map(
      ([{ host, place, listing }, { length }]): Exposure => ({
        host,
        place,
        listing: this.listings.get(listing ?? ''),
        requests: length,
      }),
    );
  }

  usage(unread: string[]): Usage {
    return {
      exposures: this.exposures(),
      contacts: [...this.contacts.values()].filter(({ hasFailed }) => !hasFailed),
      anchors: this.anchors,
      scans: this.scans,
      unread,
    };
  }

  private take({ file, cursor, listings = {}, requests = [], contacts = [], anchor, look }: EvidenceLine): void {
    if (file !== undefined && cursor) this.cursors.set(file, cursor);
    for (const [id, entries] of Object.entries(listings)) this.listings.set(id, entries);
    for (const group of requests) {
      for (const id of group.ids)
        if (group.listing !== undefined || !this.requests.has(id)) this.requests.set(id, group);
    }
    for (const contact of contacts) {
      const known = this.contacts.get(contact.id);
      this.contacts.set(
        contact.id,
        known
          ? { ...known, path: known.path ?? contact.path, hasFailed: known.hasFailed || contact.hasFailed }
          : contact,
      );
    }
    if (anchor) this.anchors.set(anchor.folder, anchor);
    if (look) {
      const { skills = {}, holds } = look.skills ? look : (this.scans.get(look.scope) ?? look);
      this.scans.set(look.scope, { skills, holds, requests: this.requests.size });
    }
  }
}
