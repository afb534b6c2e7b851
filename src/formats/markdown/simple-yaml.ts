import type { Span } from '../../core/text/text-file.ts';
import type { Field, Scalar, Value, YamlFields } from './yaml-fields.ts';

interface Line {
  /** Of its first character that is no space. */
  start: number;
  indent: number;
  content: string;
}

const KEY = /^([A-Za-z_][\w-]*):(?: +|$)/;
const QUOTED = /^(?:"((?:[^"\\]|\\["\\n])*)"|'((?:[^']|'')*)')(?: +#.*)?$/;
const PLAIN = /^[^\s"'#&*!|>%@`[\]{},?:-]/;
const FLOW_ITEM = /\s*("[^"\\]*"|'[^']*'|[\w./][\w./ *()-]*?(?<! ))\s*(?:,|$)/y;

/**
 * Reads one top-level field that uses only the everyday part of YAML, which spares most runs the cost of loading the
 * full parser. Undefined for anything else.
 */
export function readSimpleField(text: string, part: Span): YamlFields | undefined {
  const source = text.slice(part.start, part.end);
  if (source.includes('\t')) return undefined;
  const lines: Line[] = [];
  let start = part.start;
  for (const line of source.trimEnd().split('\n')) {
    const indent = line.search(/[^ ]|$/);
    lines.push({ start: start + indent, indent, content: line.slice(indent).replace(/(?<! ) +$/, '') });
    start += line.length + 1;
  }
  const [first, ...rest] = lines;
  const field = first?.indent === 0 ? fieldAt(first, rest, 0) : undefined;
  if (field) return { fields: [field] };

  const value = rest.length === 0 && first ? first.content.replace(KEY, '') : '';
  if (value === first?.content || value.includes(' #')) return undefined;
  const isGlob = /^\*[*./]|^\*$/.test(value);
  if (!first || !(isGlob || (PLAIN.test(value) && /:(?: |$)/.test(value)))) return undefined;
  const reason = isGlob ? 'a value that starts with * needs quotes' : 'a value with a colon and a space needs quotes';
  return { fields: [], fault: { kind: 'unquoted', offset: first.start + first.content.length - value.length, reason } };
}

function fieldAt(line: Line, below: Line[], depth: number): Field | undefined {
  const [head, key] = KEY.exec(line.content) ?? [];
  if (head === undefined || key === undefined || depth > 4) return undefined;
  const [written, start] = [line.content.slice(head.length), line.start + head.length];
  const inner = below.filter(({ content }) => content !== '' && content[0] !== '#');
  let value: Value | undefined;
  if (/^[|>]-?$/.test(written)) value = blockScalar(written, start, line.indent, below);
  else if (inner.length === 0) value = written[0] === '[' ? flowList(written, start) : scalar(written, start);
  else if (written === '' && /^- |:(?: |$)/.test(inner[0]?.content ?? '')) value = collection(inner, depth);
  else if (depth === 0) value = wrappedScalar(written === '' ? [] : [{ ...line, start, content: written }], below);
  return value && { key, keySpan: { start: line.start, end: line.start + key.length }, value };
}

function scalar(written: string, start: number): Scalar | undefined {
  const [isQuoted, double, single = ''] = QUOTED.exec(written) ?? [];
  if (isQuoted) {
    const text =
      double?.replace(/\\(.)/g, (_, escaped) => (escaped === 'n' ? '\n' : escaped)) ?? single.replaceAll("''", "'");
    return {
      kind: 'scalar',
      start: start + 1,
      end: start + 1 + (double ?? single).length,
      text,
      quote: written[0] ?? '',
    };
  }
  const text = written.includes(' #') ? written.replace(/(?<! ) +#.*/s, '') : written;
  if (written !== '' && !isPlain(text)) return undefined;
  return { kind: 'scalar', start, end: start + text.length, text, quote: '' };
}

function isPlain(text: string): boolean {
  return PLAIN.test(text) && !/:(?: |$)| #|^(?:~|null)$/i.test(text);
}

/** Text without quotes that goes on in indented lines. */
function wrappedScalar(opening: Line[], below: Line[]): Scalar | undefined {
  const lines = [...opening, ...below];
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last || below.some(({ indent }) => indent === 0) || !lines.every(({ content }) => isPlain(content)))
    return undefined;
  const text = lines.map(({ content }) => content).join(' ');
  return { kind: 'scalar', start: first.start, end: last.start + last.content.length, text, quote: '' };
}

function blockScalar(header: string, start: number, outer: number, lines: Line[]): Scalar | undefined {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first?.content || !last?.content || first.indent <= outer) return undefined;
  const isLiteral = header[0] === '|';
  const isUneven = ({ indent, content }: Line): boolean =>
    content === '' ? indent > first.indent : indent < first.indent || (indent > first.indent && !isLiteral);
  if (lines.some(isUneven)) return undefined;
  const joined = lines.map(({ indent, content }) => content && ' '.repeat(indent - first.indent) + content).join('\n');
  const text = (isLiteral ? joined : joined.replace(/\n(\n*)/g, (_, more) => more || ' ')) + (header[1] ? '' : '\n');
  return { kind: 'scalar', start, end: last.start + last.content.length, text, quote: header[0] ?? '' };
}

function flowList(written: string, start: number): Value | undefined {
  if (!written.endsWith(']')) return undefined;
  const inner = written.slice(1, -1);
  const items: Value[] = [];
  for (FLOW_ITEM.lastIndex = 0; FLOW_ITEM.lastIndex < inner.length; ) {
    const found = FLOW_ITEM.exec(inner);
    const item = found?.[1] && scalar(found[1], start + 1 + found.index + found[0].search(/\S/));
    if (!item) return undefined;
    items.push(item);
  }
  return { kind: 'list', start, end: start + written.length, items };
}

function collection(lines: Line[], depth: number): Value | undefined {
  const [first, last] = [lines[0], lines.at(-1)];
  if (!first || !last || lines.some(({ indent }) => indent < first.indent)) return undefined;
  const span = { start: first.start, end: last.start + last.content.length };
  if (first.content.startsWith('- ')) {
    const items = lines.map(({ start, indent, content }) =>
      indent === first.indent && content.startsWith('- ') ? scalar(content.slice(2), start + 2) : undefined,
    );
    return items.every((item) => item !== undefined) ? { kind: 'list', ...span, items } : undefined;
  }
  // Blank and comment lines were dropped on the way here, and a block scalar needs them.
  if (lines.some(({ content }) => /: +[|>]/.test(content))) return undefined;
  const heads = lines.flatMap((line, at) => (line.indent === first.indent ? [{ line, at }] : []));
  const fields = heads.map(({ line, at }, next) => fieldAt(line, lines.slice(at + 1, heads[next + 1]?.at), depth + 1));
  return fields.every((field) => field !== undefined) ? { kind: 'map', ...span, fields } : undefined;
}
