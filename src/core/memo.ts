/** Computes once per key object, so that every check of a run shares listings and parses. */
export function memo<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, { value: Value }>();
  return (key) => {
    let known = values.get(key);
    if (!known) {
      known = { value: compute(key) };
      values.set(key, known);
    }
    return known.value;
  };
}

/** Computes once per string or number. */
export function memoByName<Value, Name extends string | number = string>(
  compute: (name: Name) => Value,
): (name: Name) => Value {
  const values = new Map<Name, { value: Value }>();
  return (name) => {
    let known = values.get(name);
    if (!known) {
      known = { value: compute(name) };
      values.set(name, known);
    }
    return known.value;
  };
}

/** Computes on first use. */
export function lazy<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}
