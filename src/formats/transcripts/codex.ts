import { dirname, normalize, resolve } from 'node:path';
import { valueOfLine } from '../../core/text/log-lines.ts';
import type { Listed } from '../../core/usage.ts';
import { listOf, stringsOf, textAt, valueAt } from '../data.ts';
import { asName, filesReadBy, mentionTest, type Reader, shortId } from './reader.ts';

const HEAD_BYTES = 200;
/** Outputs, and what only repeats other records. */
const IRRELEVANT = /"type":"(?:compacted|world_state|\w+_output|reasoning|token_count|\w+_end|agent_\w+)"/;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/.source;

export const readCodex: Reader = (state, sink, around) => {
  const matters = mentionTest(['session_meta', 'task_started', 'turn_context', 'user_message', 'UserMessage'], around);
  return (line) => {
    const { buffer, from, to } = line;
    if (
      IRRELEVANT.test(buffer.toString('latin1', from, Math.min(to, from + HEAD_BYTES))) ||
      !matters.test(buffer.toString('latin1', from, to))
    )
      return;
    const record = valueOfLine(line);
    const payload = valueAt(record, 'payload');
    const kind = [textAt(record, 'type'), textAt(payload, 'type')].join(' ').trim();
    const own = `${around.file}:${line.start}`;
    const place = state.place ?? state.start ?? '';
    const about = {
      places: [...new Set([place, state.start ?? ''])],
      time: textAt(record, 'timestamp').slice(0, 24) || undefined,
    };
    const count = (): void => {
      if (state.request) sink.request(state.request.id, state.request.place, state.listing);
    };

    // A fork replays the `session_meta` of its parent after its own.
    if (kind === 'session_meta' && state.start === undefined) {
      state.start = textAt(payload, 'cwd');
      state.isSubagent = valueAt(payload, 'source', 'subagent') !== undefined;
    } else if (kind === 'turn_context') {
      state.place = textAt(payload, 'cwd') || state.place;
    } else if (kind === 'event_msg task_started') {
      Object.assign(state, { turn: textAt(payload, 'turn_id') || own, request: undefined });
    } else if (
      kind === 'event_msg user_message' ||
      (kind === 'event_msg item_completed' && textAt(payload, 'item', 'type') === 'UserMessage')
    ) {
      if (!state.isSubagent) state.request = { id: shortId(state.turn ?? own), place };
      count();
    } else if (kind === 'response_item message') {
      for (const text of listOf(valueAt(payload, 'content')).map((part) => textAt(part, 'text'))) {
        const role = textAt(payload, 'role');
        const [, name, file] =
          (role === 'user' && /^\s*<skill>\s*<name>(.*?)<\/name>\s*<path>(.{1,1024}?)<\/path>/.exec(text)) || [];
        if (file)
          sink.contact({
            ...about,
            id: shortId(state.turn ?? own, file),
            channel: 'mention',
            name: asName(name),
            path: dirname(file),
          });
        if (role !== 'developer' || !text.includes('<skills_instructions>')) continue;
        state.listing = sink.listing(entriesIn(text));
        count();
      }
    } else if (kind === 'response_item function_call' || kind === 'response_item custom_tool_call') {
      const listed = state.listing === undefined ? [] : (sink.listingOf(state.listing) ?? []);
      const files = new Set(
        commandsOf(payload).flatMap(({ line: command, folder }) =>
          filesReadBy(command, resolve(place, folder), around),
        ),
      );
      for (const file of files) {
        // It has no tool for skills, so to read a listed one is to use it.
        const skill = file.endsWith('SKILL.md')
          ? listed.find(([, , folder = '']) => normalize(folder) === dirname(file))
          : undefined;
        const id = shortId(textAt(payload, 'call_id') || own, file);
        sink.contact(
          skill
            ? { ...about, id, channel: 'read', name: skill[0], path: dirname(file) }
            : { ...about, id, channel: 'view', path: file },
        );
      }
    }
  };
};

function entriesIn(text: string): Listed[] {
  const roots = new Map(
    [...text.matchAll(/^- `?(r\d+)`?\s*[=:]\s*`?(.+?)`?\s*$/gm)].map(([, alias, folder]) => [alias, folder]),
  );
  return [...text.matchAll(/^- (.*)\(file: (.+)\)[ \r]*$/gm)].map(([, entry = '', file = '']): Listed => {
    const [name = '', ...description] = entry.trim().replace(/:$/, '').split(': ');
    return [name, description.length > 0, dirname(file.replace(/^r\d+(?=\/)/, (alias) => roots.get(alias) ?? alias))];
  });
}

function commandsOf(payload: unknown): { line: string; folder: string }[] {
  if (textAt(payload, 'name') === 'exec') {
    // The call is a script, in which the commands are string literals.
    return textAt(payload, 'input')
      .split('exec_command(')
      .slice(1)
      .map((call) => {
        const [line = '', folder = ''] = ['cmd', 'workdir']
          .map((key) => new RegExp(`\\b${key}["']?\\s*:\\s*(${STRING})`).exec(call.slice(0, 20_000))?.[1] ?? '""')
          .map(unquoted);
        return { line, folder };
      });
  }
  try {
    const input: unknown = JSON.parse(textAt(payload, 'arguments'));
    const words = stringsOf(valueAt(input, 'cmd') ?? valueAt(input, 'command'));
    return [
      { line: /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' '), folder: textAt(input, 'workdir') },
    ];
  } catch {
    return [];
  }
}

function unquoted(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/g, (_, character: string) => (character === 'n' ? '\n' : character));
}
