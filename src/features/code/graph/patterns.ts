/** What a map such as `paths` or `exports` gives for a name. Of the keys with a `*`, the longest beginning wins. */
export function mappedBy(map: readonly [string, string[]][], name: string): string[] {
  const exact = map.find(([key]) => key === name);
  if (exact) return exact[1];
  const fitting = map.flatMap(([key, targets]) => {
    const [before = '', after] = key.split('*');
    const fits =
      after !== undefined && name.length >= key.length - 1 && name.startsWith(before) && name.endsWith(after);
    return fits ? [{ before, targets, middle: name.slice(before.length, name.length - after.length) }] : [];
  });
  const [best] = fitting.sort((a, b) => b.before.length - a.before.length);
  return best?.targets.map((target) => target.replaceAll('*', () => best.middle)) ?? [];
}
