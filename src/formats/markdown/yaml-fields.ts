import { yamlTooDeepAt } from '../../core/text/nesting.ts';
import type { Span } from '../../core/text/text-file.ts';

/** The span leaves out the quotes. Numbers and booleans are text as written, and null is ''. */
export interface Scalar extends Span {
  kind: 'scalar';
  text: string;
  /** The quote or block indicator (`|`, `>`) that it starts with, or ''. */
  quote: string;
}

export type Value = Scalar | (Span & ({ kind: 'list'; items: Value[] } | { kind: 'map'; fields: Field[] }));

export interface Field {
  key: string;
  keySpan: Span;
  value: Value;
}

export interface YamlFault {
  /** `unquoted` is text that would be fine in quotes. */
  kind: 'unquoted' | 'repeated-key' | 'syntax';
  offset: number;
  reason: string;
  /** The top-level field that holds it. */
  field?: Field | undefined;
}

export interface YamlFields {
  fields: Field[];
  fault?: YamlFault;
}

const MAX_DEPTH = 100;
const MAX_ALIASES = 100;

/** Reads a span of a text as a YAML mapping, with the full parser. */
export async function readYamlFields(text: string, span: Span): Promise<YamlFields> {
  const { parseDocument, isAlias, isMap, isNode, isScalar, isSeq, visit } = (await import('yaml')).default;
  const source = text.slice(span.start, span.end);
  const failure = (offset: number, reason: string): YamlFields => {
    const isPlain = /^[\w-]+:\s+[^\s"'|>[{-]/.test(source) && !/^[\w-]+:[ \t]*\n\s+[\w-]+:/.test(source);
    const kind =
      isPlain || /^[\w-]+:[ \t]+(?:\[.*\][ \t]*[^\s#]|(["']).*\1[ \t]*[^\s#])/.test(source) ? 'unquoted' : 'syntax';
    const last = Math.max(source.trimEnd().length - 1, 0);
    return { fields: [], fault: { kind, offset: span.start + Math.min(offset, last), reason } };
  };

  try {
    if (yamlTooDeepAt(source) !== undefined) throw new RangeError();
    const document = parseDocument(source, { prettyErrors: false, uniqueKeys: false, logLevel: 'silent' });
    const [error] = document.errors;
    if (error)
      return failure(
        error.pos[0],
        error.message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase()),
      );
    const dangling: number[] = [];
    let aliases = 0;
    visit(document, {
      Alias(_, alias) {
        if (++aliases > MAX_ALIASES) throw new RangeError();
        if (!alias.resolve(document)) dangling.push(alias.range?.[0] ?? 0);
      },
    });
    if (dangling[0] !== undefined) return failure(dangling[0], 'a value that starts with * needs quotes');

    const convert = (node: unknown, depth: number, fallback: number): Value => {
      if (depth > MAX_DEPTH || (isAlias(node) && ++aliases > 2 * MAX_ALIASES)) throw new RangeError();
      if (isAlias(node)) return convert(node.resolve(document), depth + 1, fallback);
      const [from, to] = (isNode(node) && node.range) || [fallback, fallback];
      const [start, end] = [span.start + from, span.start + from + source.slice(from, to).trimEnd().length];
      if (isSeq(node))
        return { kind: 'list', start, end, items: node.items.map((item) => convert(item, depth + 1, to)) };
      if (isMap(node)) {
        const fields = node.items.map((pair): Field => {
          const key = convert(pair.key, depth + 1, from);
          const value = convert(pair.value, depth + 1, key.end - span.start);
          return { key: key.kind === 'scalar' ? key.text : '', keySpan: { start: key.start, end: key.end }, value };
        });
        return { kind: 'map', start, end, fields };
      }
      const quote = start < end ? (/^["'|>]/.exec(text.slice(start, start + 1))?.[0] ?? '') : '';
      const inset = quote === '"' || quote === "'" ? 1 : 0;
      const content = isScalar(node) && node.value !== null ? (node.source ?? String(node.value)) : '';
      return { kind: 'scalar', start: start + inset, end: end - inset, text: content, quote };
    };
    const root = convert(document.contents, 0, 0);
    return root.kind === 'map'
      ? { fields: root.fields }
      : failure(0, 'expected "key: value", with a space after the colon');
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return failure(0, 'it nests or repeats too much');
  }
}
