import { fileContent } from '../../core/apply/disk.ts';
import { groupBy } from '../../core/collections.ts';
import { type Content, contentOf } from '../../core/content.ts';
import { errnoOf, UserError } from '../../core/errors.ts';
import { eachLine } from '../../core/text/log-lines.ts';
import type { Contact, Listed } from '../../core/usage.ts';
import { homeOf } from '../../formats/hosts/user-files.ts';
import { readClaude } from '../../formats/transcripts/claude.ts';
import { readCodex } from '../../formats/transcripts/codex.ts';
import type { Transcript } from '../../formats/transcripts/files.ts';
import { type Sink, type State, shortId } from '../../formats/transcripts/reader.ts';
import { type Backlog, type Intake, unpacker } from './backlog.ts';
import type { EvidenceLine, EvidenceLog, Requests } from './evidence-log.ts';

const SEAM_BYTES = 256;
const SAVE_EVERY_BYTES = 64 * 1024 * 1024;
const MOST_UNPACKED_BYTES = 1024 * 1024 * 1024;

export function takeIn(
  log: EvidenceLog,
  { transcripts, unreadable }: Backlog,
  env: NodeJS.ProcessEnv,
  watched: string[],
): Intake {
  const intake: Intake = { unread: [...unreadable] };
  const save = (): void => {
    try {
      log.save();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      intake.unsaved = error;
    }
  };
  let bytes = 0;
  for (const transcript of transcripts) {
    const { key, size, mtimeMs } = transcript;
    // Another hook may have read it by now.
    log.catchUp();
    if (log.cursors.get(key)?.size === size && log.cursors.get(key)?.mtimeMs === mtimeMs) continue;
    const news = new TranscriptNews(log, transcript);
    try {
      news.read(homeOf(env), watched);
    } catch (error) {
      if (!(error instanceof UserError) && errnoOf(error) === undefined) throw error;
      if (errnoOf(error) !== 'ENOENT') intake.unread.push(transcript.file);
    }
    if (news.hasNews) log.add(news.entry);
    bytes += size;
    if (bytes < SAVE_EVERY_BYTES) continue;
    save();
    bytes = 0;
  }
  save();
  return intake;
}

/** What is new in one transcript. */
class TranscriptNews implements Sink {
  private readonly listings: Record<string, Listed[]> = {};
  private readonly requests = new Map<string, Omit<Requests, 'ids'>>();
  private readonly contacts = new Map<string, Contact>();
  private cursor: EvidenceLine['cursor'];

  constructor(
    private readonly log: EvidenceLog,
    private readonly transcript: Transcript,
  ) {}

  get hasNews(): boolean {
    return this.cursor !== undefined || this.contacts.size > 0;
  }

  get entry(): EvidenceLine {
    const groups = [...groupBy(this.requests, ([, { place, listing }]) => `${listing} ${place}`).values()];
    const requests = groups.flatMap((group) => (group[0] ? { ...group[0][1], ids: group.map(([id]) => id) } : []));
    // Of a file that was not read to its end, only the uses count, since those can never get a skill archived.
    return {
      file: this.transcript.key,
      cursor: this.cursor,
      listings: this.listings,
      requests: this.cursor ? requests : [],
      contacts: [...this.contacts.values()],
    };
  }

  read(home: string, watched: string[]): void {
    const { host, key, file, size, mtimeMs } = this.transcript;
    const isPacked = file.endsWith('.zst');
    const last = this.log.cursors.get(key);
    const goesOn = last !== undefined && !isPacked && last.offset <= size && last.seam === this.seamAt(last.offset);
    const start = goesOn ? last.offset : 0;
    const state: State = goesOn ? structuredClone(last.state) : {};
    const visit = (host === 'claude' ? readClaude : readCodex)(state, this, { home, file: key, watched });
    let [offset, settled] = [start, state];
    eachLine(file, isPacked ? this.unpacked() : fileContent(file, size, start), (line) => {
      // The host may be writing the last line just now, so it is read again next time.
      if (line.end - line.start > line.to - line.from) offset = start + line.end;
      else settled = structuredClone(state);
      line.start += start;
      visit(line);
    });
    this.cursor = {
      offset: isPacked ? 0 : offset,
      seam: isPacked ? '' : this.seamAt(offset),
      size,
      mtimeMs,
      state: settled,
    };
  }

  request(id: string, place: string, listing: string | undefined): void {
    this.requests.set(id, { host: this.transcript.host, place, listing });
  }

  contact(contact: Contact): void {
    this.contacts.set(contact.id, { ...this.contacts.get(contact.id), ...contact });
  }

  listing(entries: Listed[]): string {
    const id = shortId(JSON.stringify(entries));
    if (!this.log.listings.has(id)) this.listings[id] = entries;
    return id;
  }

  listingOf(id: string): Listed[] | undefined {
    return this.listings[id] ?? this.log.listings.get(id);
  }

  private seamAt(offset: number): string {
    return shortId(
      Buffer.concat([...fileContent(this.transcript.file, offset, Math.max(offset - SEAM_BYTES, 0))()]).toString(
        'latin1',
      ),
    );
  }

  private unpacked(): Content {
    const { file, size } = this.transcript;
    const unpack = unpacker();
    if (!unpack)
      throw new UserError(`${file} is compressed.`, { code: 'unreadable-file', hint: 'Use Node 22.15 or later.' });
    return contentOf(unpack(Buffer.concat([...fileContent(file, size)()]), { maxOutputLength: MOST_UNPACKED_BYTES }));
  }
}
