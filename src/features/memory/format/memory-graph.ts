import { memo } from '../../../core/memo.ts';
import { jsonOrUndefined } from '../../../core/text/lenient.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { stringsOf, valueAt } from '../../../formats/data.ts';

/** One line of the MCP memory server's file. */
interface Line extends Span {
  value: object;
}

export interface Entity extends Line {
  name: string;
  observations: string[];
}

export interface Relation extends Line {
  from: string;
  to: string;
  type: string;
}

export interface Graph {
  file: TextFile;
  entities: Entity[];
  relations: Relation[];
  /** One of these makes every call of the server fail. */
  malformed: Span[];
}

export const GRAPH_NAMES = ['memory.jsonl', 'memory.json'];

export const readGraph = memo((file: TextFile): Graph => {
  const graph: Graph = { file, entities: [], relations: [], malformed: [] };
  for (const { 0: text, index: start } of file.text.matchAll(/[^\n]+/g)) {
    if (text.trim() === '') continue;
    const span = { start, end: start + text.length };
    const value = parseLine(text);
    const [type, name, from, to, relationType] = ['type', 'name', 'from', 'to', 'relationType'].map(
      (key) => stringsOf(valueAt(value, key))[0],
    );
    if (!value) graph.malformed.push(span);
    else if (type === 'entity' && name !== undefined)
      graph.entities.push({ ...span, value, name, observations: stringsOf(valueAt(value, 'observations')) });
    else if (type === 'relation' && from !== undefined && to !== undefined)
      graph.relations.push({ ...span, value, from, to, type: relationType ?? '' });
  }
  return graph;
});

function parseLine(text: string): object | undefined {
  const value = jsonOrUndefined(text);
  return value instanceof Object ? value : undefined;
}

/** With the line end before it, since the file has none at its end. */
export function cutOfLine(file: TextFile, { start, end }: Span): Span {
  return start > 0 ? { start: start - 1, end } : file.withLineEnd({ start, end });
}
