import type { Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { memo } from '../../../core/memo.ts';
import { childOf, isInside, nameOf, parentOf, relativePath } from '../../../core/paths.ts';
import { listFolder } from '../../../core/snapshot/locate.ts';
import type { ProjectTool } from '../../../core/tools.ts';
import { Reader } from '../../../documents/reader.ts';
import { valueAt } from '../../../formats/data.ts';
import { npmPackagesOf } from '../graph/npm-packages.ts';
import { isWritten } from '../graph/sources.ts';
import { scriptsNamedIn, withNamedScripts } from './named-scripts.ts';

interface Kind {
  program: string;
  /** The names of the files that configure it. */
  config?: RegExp;
  /** A dependency that shows it to be in use, and a key of `package.json` that configures it. */
  npm?: string;
  /** The table of `pyproject.toml` that configures it. */
  table?: string;
  /** Other files that it loads. */
  alsoRuns?: RegExp;
  /** It loads the configuration files that the scripts of `package.json` pass to other tools. */
  loadsFromCommands?: boolean;
  reads: string[];
  writes?: string[];
}

const KINDS: Kind[] = [
  {
    program: 'knip',
    config: /^(?:\.?knip\.jsonc?|knip(?:\.config)?\.[cm]?[jt]s)$/,
    npm: 'knip',
    loadsFromCommands: true,
    alsoRuns: /(?:\.config|rc)\.[cm]?[jt]s$|(?:^|\/)\.storybook\/main\./,
    reads: ['--reporter', 'json', '--no-progress', '--include', 'files,exports,types'],
  },
  {
    program: 'depcruise',
    config: /^\.dependency-cruiser\.(?:[cm]?js|json)$/,
    reads: ['--output-type', 'json', '--no-cache'],
  },
  {
    program: 'prettier',
    config: /^(?:\.prettierrc(?:\.\w+)?|prettier\.config\.\w+)$/,
    npm: 'prettier',
    alsoRuns: /(?:^|\/)package\.yaml$/,
    reads: ['--check', '.'],
    writes: ['--write', '.'],
  },
  {
    program: 'biome',
    config: /^biome\.jsonc?$/,
    reads: ['format', '--no-errors-on-unmatched', '--max-diagnostics=none', '.'],
    writes: ['format', '--write', '--no-errors-on-unmatched', '.'],
  },
  { program: 'black', table: 'black', reads: ['--check', '.'], writes: ['.'] },
  {
    program: 'ruff',
    config: /^\.?ruff\.toml$/,
    table: 'ruff',
    reads: ['format', '--check', '--no-cache', '.'],
    writes: ['format', '--no-cache', '.'],
  },
  { program: 'gofmt', config: /^go\.mod$/, reads: ['-l', '.'], writes: ['-w', '.'] },
  {
    program: 'cargo',
    config: /^Cargo\.toml$/,
    alsoRuns: /(?:^|\/)(?:\.cargo\/config|rust-toolchain)(?:\.toml)?$/,
    reads: ['fmt', '--check'],
    writes: ['fmt'],
  },
];
/** Their manifest only shows where they apply. */
const NEEDS_NO_CONFIG = new Set(['gofmt', 'cargo']);

const SOURCE_FOLDERS = ['src', 'lib', 'app', 'apps', 'packages'];

/** The tools that the project is set up for, installed or not. */
export const projectToolsOf = memo(async (files: Files): Promise<ProjectTool[]> => {
  const found = (await Promise.all(KINDS.map((kind) => toolsOfKind(files, kind)))).flat();
  // Beside Black, Ruff only lints.
  const isLinter = ({ program, folder }: ProjectTool): boolean =>
    program === 'ruff' && found.some((tool) => tool.program === 'black' && tool.folder === folder);
  // Prettier is often installed for something else, such as a code generator.
  const isUnused = ({ program, folder, scripts, settings }: ProjectTool): boolean =>
    program === 'prettier' &&
    scripts.length === 0 &&
    settings === undefined &&
    found.some((tool) => tool.program === 'biome' && isInside(folder, tool.folder));
  return found.filter((tool) => !isUnused(tool) && !isLinter(tool));
});

async function toolsOfKind(files: Files, kind: Kind): Promise<ProjectTool[]> {
  const { program, npm, table, reads, writes } = kind;
  const { paths } = files.snapshot;
  const reader = new Reader(files);
  const configs = paths.files.filter((path) => kind.config?.test(nameOf(path))).sort();
  const packages = npm ? await npmPackagesOf(files) : [];
  const inManifests = [
    ...packages.map(({ folder, manifest, needs }) => ({
      folder,
      value: valueAt(manifest, program),
      isNeeded: needs.has(program),
    })),
    ...(await Promise.all(
      (table ? paths.named('pyproject.toml') : []).map(async (path) => ({
        folder: parentOf(path),
        value: valueAt(await reader.data(path), 'tool', program),
        isNeeded: false,
      })),
    )),
  ].filter(({ value, isNeeded }) => value !== undefined || isNeeded);

  const folders = unique([...configs.map(parentOf), ...inManifests.map(({ folder }) => folder)]).filter((folder) =>
    isWritten(childOf(folder, 'a')),
  );
  const outermost = folders
    .filter((folder) => !folders.some((other) => other !== folder && isInside(folder, other)))
    .sort();
  const tools = outermost.map(async (folder): Promise<ProjectTool> => {
    // A tool also obeys a configuration that git ignores.
    const beside = listFolder(files.snapshot, folder).filter((path) => kind.config?.test(nameOf(path)));
    const own = NEEDS_NO_CONFIG.has(program)
      ? []
      : unique([...configs.filter((path) => isInside(path, folder)), ...beside]);
    const others = kind.alsoRuns
      ? paths.files.filter((path) => isInside(path, folder) && kind.alsoRuns?.test(path))
      : [];
    const values = inManifests.filter((one) => isInside(one.folder, folder) && one.value !== undefined);
    const commands = kind.loadsFromCommands ? packages.filter((one) => isInside(one.folder, folder)) : [];
    const named = await Promise.all([
      ...values.map((one) => scriptsNamedIn(files, one.folder, JSON.stringify(one.value, plainly))),
      ...commands.map((one) => scriptsNamedIn(files, one.folder, configOptionsIn(one.manifest))),
    ]);
    const sources = SOURCE_FOLDERS.filter((name) => paths.hasFolder(childOf(folder, name)));
    const config = own.find((path) => parentOf(path) === folder) ?? '';
    const cruised =
      program === 'depcruise'
        ? [
            '--config',
            relativePath(folder, config),
            ...(sources.length > 0 ? sources : ['--do-not-follow', 'node_modules', '.']),
          ]
        : [];
    return {
      program,
      folder,
      reads: [...reads, ...cruised],
      writes,
      scripts: await withNamedScripts(files, [...own, ...others, ...named.flat()]),
      settings:
        values.length > 0
          ? JSON.stringify(
              values.map((one) => [one.folder, one.value]),
              plainly,
            )
          : undefined,
    };
  });
  return Promise.all(tools);
}

const plainly = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? String(value) : value);

function configOptionsIn(manifest: unknown): string {
  return (
    JSON.stringify(valueAt(manifest, 'scripts') ?? '', plainly).match(/\s(?:-c|--config)[ =][^\s"]+/g) ?? []
  ).join('');
}
