export const LOCK_FILES = [
  'package-lock.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'uv.lock',
  'poetry.lock',
  'Cargo.lock',
];

/** Every version of one package that a lock file holds. */
export function lockedVersions(text: string, name: string): string[] {
  const it = name.replace(/[-_.]/g, '[-_.]').replace(/[^\w@/[\].-]/g, '\\$&');
  const pattern = new RegExp(
    [
      `"node_modules/${it}": \\{\\s*"version": "([\\d.]+)`,
      `^ {2}['/]?${it}@(\\d[\\d.]*)`,
      `\\["${it}@(\\d[\\d.]*)`,
      `^"?${it}@.*\\n +version:? "?([\\d.]+)`,
      `^name = "${it}"\\nversion = "([\\d.]+)`,
    ].join('|'),
    'gim',
  );
  return [...text.matchAll(pattern)].flatMap((found) => found.slice(1).find(Boolean) ?? []);
}
