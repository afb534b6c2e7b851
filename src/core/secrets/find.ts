import { valuesNear } from './beside.ts';
import { type Certainty, FAMILIES, type Family } from './families.ts';
import { isExample } from './harmless.ts';
import { familiesHintedAt } from './hints.ts';
import { namesIn } from './names.ts';
import { jumbledWordsNear, valuesStated } from './stated.ts';

export interface Secret {
  start: number;
  end: number;
  family: string;
  confidence: Certainty;
}

const MASK = /\[REDACTED:[a-z0-9-]{1,20}\]/g;

/** Only the clear secrets: no doubtful values, placeholders or examples from vendors' documentation. */
export function findSecrets(text: string): Secret[] {
  const isClear = ({ confidence }: Secret): boolean => confidence === 'certain' || confidence === 'likely';
  // A doubt matters only where it lengthens a clear secret, and most texts have none.
  const hasClear =
    familiesHintedAt(text, false).some((family) => shapesOf(family, text).some(isClear)) ||
    shapesBesideNames(text).some(isClear);
  return hasClear ? findShapes(text).filter(isClear) : [];
}

/** In order and without overlaps. Doubts and examples too: to mask one costs little, and to miss a secret costs much. */
export function findShapes(text: string): Secret[] {
  const known = familiesHintedAt(text, true).flatMap((family) =>
    shapesOf(family, text).map((shape) => ({ shape, rank: FAMILIES.indexOf(family) })),
  );
  const beside = shapesBesideNames(text).map((shape) => ({ shape, rank: FAMILIES.length }));
  // Of two matches that overlap, a doubtful one is dropped. Otherwise the earlier family in the table, which is the
  // more specific, wins.
  const shapes = [...known, ...beside].map(({ shape, rank }) => ({
    shape,
    rank: shape.confidence === 'possible' ? 3 * FAMILIES.length - rank : rank,
  }));
  const merged: typeof shapes = [];
  for (const next of shapes.sort((a, b) => a.shape.start - b.shape.start)) {
    const last = merged.at(-1);
    if (!last || next.shape.start >= last.shape.end) {
      merged.push(next);
      continue;
    }
    const { shape, rank } = next.rank < last.rank ? next : last;
    last.shape = { ...shape, start: last.shape.start, end: Math.max(last.shape.end, next.shape.end) };
    last.rank = rank;
  }
  return merged.map(({ shape }) => shape);
}

export function maskFor(family: string): string {
  return `[REDACTED:${family}]`;
}

function shapesBesideNames(text: string): Secret[] {
  const names = namesIn(text);
  const stated = names.flatMap((name) => [...valuesStated(text, name), ...jumbledWordsNear(text, name)]);
  return [...stated, ...valuesNear(text, names)].map(({ start, end, isClear }) => ({
    start,
    end,
    family: 'named-value',
    confidence: isClear && !isExample(text.slice(start, end)) && !isCall(text, start) ? 'likely' : 'possible',
  }));
}

/** As in `SigningKey::from(`, where the colons assign nothing. */
function isCall(text: string, start: number): boolean {
  return /^\w?::\w+\(/.test(text.slice(Math.max(start - 2, 0), start + 60));
}

function shapesOf({ name, pattern, judge, extend }: Family, text: string): Secret[] {
  const shapes: Secret[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const start = pattern.lastIndex - (match[1] ?? match[2] ?? match[0]).length;
    const end = extend ? extend(text, pattern.lastIndex) : pattern.lastIndex;
    if (end === undefined) continue;
    // The text beside a `[REDACTED:…]` mask is judged by itself, so that typing a mask cannot hide a secret.
    const value = text.slice(start, end).replace(MASK, '');
    const confidence = value ? judge(value, match) : undefined;
    if (confidence) shapes.push({ start, end, family: name, confidence });
  }
  return shapes;
}
