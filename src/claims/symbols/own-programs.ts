import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { childOf, nameOf, parentOf } from '../../core/paths.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { isForeign } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';

/** The names of the programs that the project builds. Patterns suffice here, and spare loading a TOML parser. */
export const programsOf = memo(async (context: CheckContext): Promise<Set<string>> => {
  const { paths } = context.snapshot;
  const own = (name: string): string[] => paths.named(name).filter((path) => !isForeign(path));
  const manifests = await Promise.all(
    ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod']
      .flatMap(own)
      .map((path) => new Reader(context).text(path)),
  );
  const inFolders = [...own('cmd'), 'bin', 'exe'].flatMap((folder) => paths.children(folder)).map(nameOf);
  const names = [...manifests.flatMap((file) => (file ? programsIn(context, file) : [])), ...inFolders];
  return new Set(names.filter((name) => /^[a-z][\w-]+$/.test(name)));
});

function programsIn({ snapshot: { paths } }: CheckContext, { path, text }: TextFile): string[] {
  const all = (source: string, pattern: RegExp): string[] =>
    [...source.matchAll(pattern)].map(({ 1: name = '' }) => name);
  const hasBeside = (name: string): boolean => paths.hasFile(childOf(parentOf(path), name));
  switch (nameOf(path)) {
    case 'package.json':
      return /"bin"\s*:\s*"/.test(text)
        ? all(text, /"name"\s*:\s*"(?:@[^/"]+\/)?([^"]+)"/g).slice(0, 1)
        : all(/"bin"\s*:\s*\{[^}]*/.exec(text)?.[0] ?? '', /"([^"]+)"\s*:\s*"/g);
    case 'pyproject.toml':
      return all(/^\[(?:project|tool\.poetry)\.scripts\][^[]*/m.exec(text)?.[0] ?? '', /^"?([\w-]+)"?\s*=/gm);
    case 'Cargo.toml':
      return all(
        text,
        hasBeside('src/main.rs')
          ? /^\[(?:package|\[bin\])\][^[]*?^name\s*=\s*"([^"]+)"/gm
          : /^\[\[bin\]\][^[]*?^name\s*=\s*"([^"]+)"/gm,
      );
    default:
      return hasBeside('main.go') ? all(text, /^module \S*?([\w-]+)(?:\/v\d+)?$/gm) : [];
  }
}

const RUNNER = /^\s*(?:[$%] +)?(?:[A-Z_]+=\S* +)*(?:(?:uv run|uvx|npx|bunx|poetry run|pnpm exec|pnpm|bun run) +)?/;

/** Where the arguments start in a line that runs one of these programs. */
export function argumentsAt(line: string, programs: Set<string>): number | undefined {
  const start = RUNNER.exec(line)?.[0].length ?? 0;
  const [written = '', name = ''] = /^(?:\.\/)?(?:[\w.-]+\/)*([\w-]+) +/.exec(line.slice(start, start + 200)) ?? [];
  return programs.has(name) ? start + written.length : undefined;
}
