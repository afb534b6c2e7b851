// The records of a store. Each names the fields that it cannot do without, and keeps all others as they are.

import { randomInt } from 'node:crypto';
import { unique } from '../../../core/collections.ts';
import { isRecord } from '../../../formats/data.ts';

type WithStrings<Key extends string> = Record<Key, string> & Record<string, unknown>;

export const ENTRY_KEYS = ['id', 'timestamp', 'entry_type', 'scope', 'summary'] as const;
export const DECISION_KEYS = ['id', 'timestamp', 'status', 'scope', 'summary'] as const;
export const ENTITY_KEYS = ['id', 'name', 'type'] as const;
export const RELATION_KEYS = ['id', 'source', 'target', 'type'] as const;

export type AnyRecord = WithStrings<'id'>;
export type BoardEntry = WithStrings<(typeof ENTRY_KEYS)[number]>;
/** Also a row of the index. */
export type Decision = WithStrings<(typeof DECISION_KEYS)[number]>;
export type Entity = WithStrings<(typeof ENTITY_KEYS)[number]>;
export type Relation = WithStrings<(typeof RELATION_KEYS)[number]>;

const ID_DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const MOST_SCOPES = 12;
const LONGEST_SCOPE = 480;

export function isRecordWith<Key extends string>(value: unknown, keys: readonly Key[]): value is WithStrings<Key> {
  return value instanceof Object && keys.every((key) => typeof Reflect.get(value, key) === 'string');
}

/** A ULID. */
export function newId(now: Date): string {
  const time = [...now.getTime().toString(32).padStart(10, '0')].map((digit) => Number.parseInt(digit, 32));
  return [...time, ...Array.from({ length: 16 }, () => randomInt(32))].map((digit) => ID_DIGITS[digit]).join('');
}

/** Twining makes a file name of an id. */
export function isSafeId(id: string): boolean {
  return id.trim() !== '' && !/[/\\\0]|\.\./.test(id);
}

export function indexRowOf(decision: Decision): Decision {
  const { id, timestamp, domain, scope, summary, confidence, status } = decision;
  const lists = ['affected_files', 'affected_symbols', 'commit_hashes'].map((key) => [key, decision[key] ?? []]);
  return { id, timestamp, domain, scope, summary, confidence, status, ...Object.fromEntries(lists) };
}

export function propertiesOf({ properties }: AnyRecord): Record<string, unknown> {
  return isRecord(properties) ? { ...properties } : {};
}

/** The scopes that an entity has all stay. Others join them while there is room. */
export function joinedScopes(stored: string, others: string[]): string {
  const membersOf = (scopes: string[]): string[] =>
    unique(scopes.flatMap((scope) => scope.split(',')).map((one) => one.trim()))
      .filter(Boolean)
      .sort();
  const members = membersOf([stored]);
  for (const member of membersOf(others).filter((one) => !members.includes(one))) {
    if (members.length >= MOST_SCOPES || [...members, member].join().length > LONGEST_SCOPE) break;
    members.push(member);
  }
  return members.sort().join();
}

/** The newer properties win, but a derived origin never replaces a declared one. */
export function foldedProperties(
  older: Record<string, unknown>,
  newer: Record<string, unknown>,
): Record<string, unknown> {
  return {
    ...older,
    ...newer,
    ...(older.origin === 'declared' && newer.origin === 'derived' && { origin: 'declared' }),
  };
}
