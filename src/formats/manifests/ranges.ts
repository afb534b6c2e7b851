export type Version = number[];

/** One alternative of a requirement. */
export interface Range {
  floor: Version;
  /** How many leading numbers every allowed version shares with the floor. 0 means no upper bound. */
  fixed: number;
  /** Exclusive. */
  ceiling?: Version | undefined;
}

export function parseVersion(text: string): Version {
  return (/\d+(?:\.\d+){0,2}/.exec(text)?.[0].split('.') ?? []).map(Number);
}

/** Compares only as many numbers as both have, so 18 is neither below nor above 18.2. */
export function compareVersions(a: Version, b: Version): number {
  const at = a.findIndex((number, index) => b[index] !== undefined && number !== b[index]);
  return at === -1 ? 0 : (a[at] ?? 0) - (b[at] ?? 0);
}

/** npm, Cargo and Python write requirements alike. `bare` is the operator of a number that has none. */
export function parseRanges(requirement: string, bare: '=' | '^' | '>='): Range[] {
  const ranges = requirement.split('||').map((alternative): Range | undefined => {
    const terms = [...alternative.matchAll(/(?:^|[\s,])(?:(>=?|<=?|[\^~]|~=|={1,3})\s*)?v?(\d+(?:\.\d+){0,2})/g)];
    const { 1: operator = bare, 2: number } = terms.find(({ 1: one }) => !one?.startsWith('<')) ?? [];
    if (number === undefined) return undefined;
    const floor = parseVersion(number);
    const caret = floor[0] === 0 ? 2 : 1;
    const fixed =
      operator[0] === '>' || alternative.includes(' - ')
        ? 0
        : operator === '^'
          ? caret
          : operator === '~'
            ? 2
            : operator === '~='
              ? floor.length - 1
              : floor.length;
    const upper = terms.find(({ 1: one }) => one === '<')?.[2];
    return { floor, fixed, ceiling: upper === undefined ? undefined : parseVersion(upper) };
  });
  return ranges.includes(undefined) ? [] : ranges.filter((range) => range !== undefined);
}

/** Whether some version that starts with these numbers is in the range. */
export function allows({ floor, fixed, ceiling }: Range, version: Version): boolean {
  if (compareVersions(version, floor) < 0 || compareVersions(version, floor.slice(0, fixed)) !== 0) return false;
  const order = ceiling ? compareVersions(version, ceiling) : -1;
  return order < 0 || (order === 0 && (ceiling ?? []).slice(version.length).some(Boolean));
}
