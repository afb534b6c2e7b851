/** Parsed flags as the words that would repeat them, without those that choose between preview and execution. */
export function flagWords({ execute, dryRun, savePlan, spec, ...flags }: Record<string, unknown>): string[] {
  const words = Object.entries(flags).flatMap(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return value === undefined
      ? []
      : value === true
        ? [flag]
        : [flag, value instanceof Date ? value.toISOString() : String(value)];
  });
  return typeof spec === 'string' ? [spec, ...words] : words;
}
