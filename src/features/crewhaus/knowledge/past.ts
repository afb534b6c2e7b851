// Which items of a store are a harness's own, now or formerly. It never pulls those.

import type { Author } from '../format/shared-store.ts';
import { type Exchange, keyOf } from './exchange.ts';
import type { Holdings } from './holdings.ts';
import { hashesOf, keysOf } from './outgoing.ts';

export interface Past {
  /** As `keyOf` gives them. */
  keys: string[];
  /** How many of them are new to the harness's log, and have nothing but its folder's name to go by. */
  byNameAlone: number;
}

/** One for each harness. */
export function pastsOf(all: Holdings[], { store, redactor }: Exchange): Past[] {
  const items: [string, Author][] = [
    ...store.memories,
    ...[...store.fragments.values()].flatMap((it): [string, Author][] =>
      it ? [[keyOf(it.kind, it.contentHash), it]] : [],
    ),
  ];
  const owned = all.map(
    ({ memories, former, fragments, identity }) =>
      new Set([
        ...identity.log.items,
        ...[...memories, ...former].flatMap((it) => (it.sources.length === 0 ? hashesOf(it, redactor) : [])),
        ...fragments.flatMap((it) => (it.origin === 'own' ? keysOf(it) : [])),
      ]),
  );
  return all.map(({ identity: { name } }, at) => {
    const namesakes = owned.filter((_, other) => all[other]?.identity.name === name);
    // An item that was pushed under this harness's name with no id, and that no other harness of that name has, is one
    // that it has forgotten or rewritten.
    const named = items.filter(
      ([key, { harness, harnessId }]) => harness === name && !harnessId && !namesakes.some((it) => it.has(key)),
    );
    const held = items.filter(([key]) => owned[at]?.has(key));
    const isEcho = (key: string): boolean => (store.memories.get(key)?.sources.length ?? 0) > 1;
    return { keys: [...held, ...named].map(([key]) => key), byNameAlone: named.filter(([key]) => !isEcho(key)).length };
  });
}
