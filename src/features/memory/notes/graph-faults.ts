import { groupBy, unique, uniqueBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { Span } from '../../../core/text/text-file.ts';
import { placeOf, type Replacement, textFix } from '../../../documents/edit.ts';
import { essenceOf } from '../../../documents/names.ts';
import { valueAt } from '../../../formats/data.ts';
import { cutOfLine, type Entity, type Graph, type Relation } from '../format/memory-graph.ts';

function at({ file }: Graph, span: Span, subject: string): Pick<Observation, 'file' | 'line' | 'column' | 'subject'> {
  return { ...placeOf(file, span), subject };
}

function told({ from, type, to }: Relation): string {
  return `${from} ${type} ${to}`;
}

export function graphFaults(graph: Graph): Observation[] {
  const { file, entities, relations, malformed } = graph;
  // An end may be on the line that cannot be read.
  if (malformed.length > 0) {
    const message = 'this line is not valid JSON, so every call of the memory server fails';
    return malformed.map((span) => ({
      severity: 'error',
      ...at(graph, span, ''),
      message,
      evidence: [{ text: 'mend the line, or delete it' }],
    }));
  }
  const names = new Set(entities.map(({ name }) => name));
  const byEssence = new Map(entities.map(({ name }) => [essenceOf(name, true), name]));
  return relations.flatMap((relation): Observation[] => {
    const missing = unique([relation.from, relation.to]).filter((name) => !names.has(name));
    if (missing.length === 0) return [];
    const meant = missing.flatMap((name) => byEssence.get(essenceOf(name, true)) ?? []);
    return [
      {
        severity: 'warning',
        ...at(graph, relation, told(relation)),
        message: `the relation ${quoted(told(relation))} dangles: there is no entity ${listed(missing.map((name) => quoted(name)))}`,
        evidence: meant.map((name) => ({ text: `names are exact, and there is an entity ${quoted(name)}` })),
        fix: textFix(file, [{ span: cutOfLine(file, relation), text: '' }], false, []),
      },
    ];
  });
}

export function graphDuplicates(graph: Graph): Observation[] {
  const { file, entities, relations, malformed } = graph;
  const fixOf = (replacements: Replacement[], safe: boolean): Observation['fix'] =>
    malformed.length > 0 ? undefined : textFix(file, replacements, safe, []);
  const cut = (span: Span): Replacement => ({ span: cutOfLine(file, span), text: '' });
  const lineOf = ({ start }: Span): number => file.position(start).line;
  const without = (value: object, key: string): string =>
    JSON.stringify(
      Object.entries(value)
        .filter(([other]) => other !== key)
        .sort(),
    );

  const ofRelations = [
    ...groupBy(relations, ({ from, to, type }) => JSON.stringify([from, to, type])).values(),
  ].flatMap(([first, ...copies]) =>
    copies.map(
      (copy): Observation => ({
        severity: 'warning',
        ...at(graph, copy, told(copy)),
        message: `the relation ${quoted(told(copy))} is there twice`,
        evidence: [{ text: `it is also on line ${lineOf(first ?? copy)}` }],
        fix: fixOf([cut(copy)], without(copy.value, '') === without(first?.value ?? {}, '')),
      }),
    ),
  );
  const ofEntities = [...groupBy(entities, ({ name }) => name).values()].flatMap(
    ([first, ...copies]): Observation[] => {
      if (!first) return [];
      const observations = unique([first, ...copies].flatMap((entity) => entity.observations));
      const repeats = first.observations.length - unique(first.observations).length;
      if (copies.length === 0 && repeats === 0) return [];
      const isChanged = repeats > 0 || observations.length > first.observations.length;
      const rewrite = isChanged ? [{ span: first, text: JSON.stringify({ ...first.value, observations }) }] : [];
      // Merging keeps every observation. It is a matter of judgement only if the records differ in something else.
      const isPlain = (entity: Entity): boolean =>
        without(entity.value, 'observations') === without(first.value, 'observations') &&
        JSON.stringify(valueAt(entity.value, 'observations') ?? []) === JSON.stringify(entity.observations) &&
        !/\d{16}/.test(file.slice(entity));
      return [
        {
          severity: 'warning',
          ...at(graph, copies[0] ?? first, first.name),
          message:
            copies.length > 0
              ? `the entity ${quoted(first.name)} is there ${copies.length + 1} times`
              : `the entity ${quoted(first.name)} repeats ${amount(repeats, 'observation')}`,
          evidence: copies.length > 0 ? [{ text: `the server adds only to the one on line ${lineOf(first)}` }] : [],
          fix: fixOf([...rewrite, ...copies.map(cut)], [first, ...copies].every(isPlain)),
        },
      ];
    },
  );
  const distinct = uniqueBy(entities, ({ name }) => name);
  const ofSpellings = [
    ...groupBy(
      distinct,
      ({ name, value }) => `${name.toLowerCase().replace(/[-_ ]/g, '')}\0${valueAt(value, 'entityType')}`,
    ).values(),
  ].flatMap(([first, ...others]) =>
    others.map(
      (other): Observation => ({
        severity: 'warning',
        ...at(graph, other, other.name),
        message: `${quoted(other.name)} and ${quoted(first?.name ?? '')} are two entities, and differ only in spelling`,
        evidence: [{ text: `the other is on line ${lineOf(first ?? other)}` }],
      }),
    ),
  );
  return [...ofRelations, ...ofEntities, ...ofSpellings];
}
