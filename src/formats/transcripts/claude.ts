import { valueOfLine } from '../../core/text/log-lines.ts';
import type { Contact, Listed } from '../../core/usage.ts';
import { listOf, stringsOf, textAt, valueAt } from '../data.ts';
import {
  asName,
  filesReadBy,
  mentionTest,
  type Reader,
  type Sink,
  type State,
  type Surroundings,
  shortId,
  skillFile,
} from './reader.ts';

const HEAD_BYTES = 320;
const KIND = /"role":"(?:(assistant)"|user","content":\[\{"(?:type":"tool_result"|tool_use_id"))/;
const NO_REQUEST = /^(?:<command-name>|<local-command-|<bash-|<task-notification>|\[Request interrupted)/;
const MOST_OPEN = 32;

export const readClaude: Reader = (state, sink, around) => {
  const session = new Session(state, sink, around);
  const [ofAssistant, ofOthers] = [
    mentionTest(['subagent_type'], around),
    mentionTest(['subagent_type', '"user"'], around),
  ];
  return (line) => {
    const { buffer, from, to } = line;
    const kind = KIND.exec(buffer.toString('latin1', from, Math.min(to, from + HEAD_BYTES)));
    // The results of tools are most of a transcript, and matter only for a call that is open.
    const matters =
      kind && !kind[1]
        ? session.awaited.some((id) => buffer.subarray(from, to).includes(id))
        : (kind ? ofAssistant : ofOthers).test(buffer.toString('latin1', from, to));
    if (matters) session.take(valueOfLine(line), line.start);
  };
};

class Session {
  /** The calls whose result has not come. */
  awaited: string[];
  private readonly open: Record<string, Contact>;

  constructor(
    private readonly state: State,
    private readonly sink: Sink,
    private readonly around: Surroundings,
  ) {
    state.open ??= {};
    this.open = state.open;
    this.awaited = Object.keys(this.open).map((key) => key.replace(/ .*/, ''));
  }

  take(record: unknown, offset: number): void {
    const place = textAt(record, 'cwd');
    this.state.start ||= place;
    const uuid = textAt(record, 'uuid') || `${this.around.file}:${offset}`;
    const about = {
      places: [...new Set([place, this.state.start])],
      time: textAt(record, 'timestamp').slice(0, 24) || undefined,
    };
    const content = valueAt(record, 'message', 'content');
    const type = textAt(record, 'type');
    if (
      type === 'attachment' &&
      textAt(record, 'attachment', 'type') === 'skill_listing' &&
      valueAt(record, 'isSidechain') !== true
    ) {
      this.list(valueAt(record, 'attachment'));
    } else if (type === 'assistant') {
      for (const block of listOf(content))
        if (textAt(block, 'type') === 'tool_use') this.call(block, uuid, place, about);
    } else if (type === 'user') {
      const results = listOf(content).filter((block) => textAt(block, 'type') === 'tool_result');
      for (const result of results) this.settle(textAt(result, 'tool_use_id'), valueAt(result, 'is_error') === true);
      const texts =
        typeof content === 'string' ? [content] : listOf(content).flatMap((block) => stringsOf(valueAt(block, 'text')));
      if (results.length === 0 && content !== undefined) this.said(record, texts, uuid, about);
    }
  }

  private said(record: unknown, texts: string[], uuid: string, about: Pick<Contact, 'places' | 'time'>): void {
    const text = texts.join('\n').trimStart();
    const name = asName(/<command-name>(.*?)<\/command-name>/.exec(text)?.[1]);
    const is = (key: string): boolean => valueAt(record, key) === true;
    const path = /^Base directory for this skill: (.{1,1024})/m.exec(text)?.[1]?.trim();
    if (is('isMeta')) {
      if (is('isSidechain') && name && text.includes('<skill-format>true'))
        this.sink.contact({ ...about, id: shortId(uuid), channel: 'preload', name, path });
      else if (path) this.locate(textAt(record, 'sourceToolUseID') || textAt(record, 'parentUuid'), path);
      return;
    }
    if (
      is('isSidechain') ||
      is('isCompactSummary') ||
      !['', 'human'].includes(textAt(record, 'origin', 'kind')) ||
      NO_REQUEST.test(text)
    )
      return;
    this.state.request = { id: shortId(uuid), place: about.places[0] ?? '' };
    this.sink.request(this.state.request.id, this.state.request.place, this.state.listing);
    for (const key of Object.keys(this.open)) delete this.open[key];
    this.awaited = [];
    if (name && text.startsWith('<command-message>'))
      this.tell(uuid, { ...about, id: shortId(uuid), channel: 'slash', name });
  }

  private call(block: unknown, uuid: string, place: string, about: Pick<Contact, 'places' | 'time'>): void {
    const [id, tool] = [textAt(block, 'id') || uuid, textAt(block, 'name')];
    const input = (key: string): string => textAt(block, 'input', key);
    const name = asName(
      tool === 'Skill'
        ? input('skill') || input('command')
        : tool === 'Agent' || tool === 'Task'
          ? input('subagent_type')
          : undefined,
    );
    const paths =
      tool === 'Read'
        ? [skillFile(input('file_path'), place, this.around) ?? []].flat()
        : tool === 'Bash'
          ? filesReadBy(input('command'), place, this.around)
          : [];
    if (name) this.tell(id, { ...about, id: shortId(uuid, id), channel: tool === 'Skill' ? 'tool' : 'agent', name });
    for (const [at, path] of paths.entries())
      this.tell(`${id} ${at}`, { ...about, id: shortId(uuid, id, at), channel: 'view', path });
    if (name || paths.length > 0) this.awaited = [...this.awaited.slice(-MOST_OPEN), id];
  }

  private tell(key: string, contact: Contact): void {
    this.sink.contact(contact);
    this.open[key] = contact;
    for (const old of Object.keys(this.open).slice(0, -MOST_OPEN)) delete this.open[old];
  }

  private settle(id: string, hasFailed: boolean): void {
    this.awaited = this.awaited.filter((one) => one !== id);
    for (const [key, contact] of Object.entries(this.open)) {
      if (key !== id && !key.startsWith(`${id} `)) continue;
      if (hasFailed) this.sink.contact({ ...contact, hasFailed });
      if (hasFailed || contact.channel !== 'tool') delete this.open[key];
    }
  }

  /** The body of a skill follows its use, and says which copy it was. */
  private locate(owner: string, path: string): void {
    const isUse = ({ channel }: Contact): boolean => channel === 'tool' || channel === 'slash';
    const key = Object.hasOwn(this.open, owner)
      ? owner
      : Object.entries(this.open).findLast(([, contact]) => isUse(contact))?.[0];
    const contact = key === undefined ? undefined : this.open[key];
    if (key === undefined || !contact) return;
    this.sink.contact({ ...contact, path });
    delete this.open[key];
  }

  /** A listing is written after the request that it belongs to. */
  private list(attachment: unknown): void {
    const { state, sink } = this;
    const earlier =
      valueAt(attachment, 'isInitial') === false && state.listing !== undefined
        ? (sink.listingOf(state.listing) ?? [])
        : [];
    state.listing = sink.listing([
      ...earlier,
      ...entriesIn(textAt(attachment, 'content'), stringsOf(valueAt(attachment, 'names'))),
    ]);
    if (state.request) sink.request(state.request.id, state.request.place, state.listing);
  }
}

/** A description can have lines that look like entries, so the list of names is trusted where there is one. */
function entriesIn(content: string, names: string[]): Listed[] {
  const written = [...content.matchAll(/^- (\S+?)(?:(: +\S)|:? *$)/gm)].map(
    ([, name = '', description]): Listed => [name, description !== undefined],
  );
  if (names.length === 0) return written;
  const described = new Set(written.flatMap(([name, isDescribed]) => (isDescribed ? name : [])));
  return names.map((name) => [name, described.has(name) || (name.includes(' ') && content.includes(`- ${name}: `))]);
}
