import { traceInFiles } from '../../../claims/engine/trace.ts';
import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Change } from '../../../core/history.ts';
import { memo } from '../../../core/memo.ts';
import { parentOf, stemOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';

const DECLARES_TOOLS =
  /^(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|requirements[\w.-]*\.(?:txt|in)|Pipfile|tox\.ini|environment\.ya?ml|pixi\.toml|Cargo\.toml|go\.mod|tools\.go|Gemfile|composer\.json|dotnet-tools\.json|\.?mise\.toml|\.tool-versions|aqua\.ya?ml|Brewfile|(?:flake|shell|devenv)\.nix|devbox\.json|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|devcontainer\.json|Dockerfile[\w.-]*|action\.ya?ml|\.gitlab-ci\.yml|Jenkinsfile|[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml)$/;
const WORKFLOWS = /^\.(?:github\/workflows|circleci|buildkite|forgejo\/workflows)\/[^/]+$/;

/** Programs that come with a language's toolchain, by the file that shows the language is used. */
const TOOLCHAINS: [RegExp, RegExp][] = [
  [/^(?:node|npm|npx|corepack)$/, /^package\.json$/],
  [/^pnpm$/, /^pnpm-(?:lock|workspace)\.yaml$/],
  [/^yarn$/, /^yarn\.lock$/],
  [/^bunx?$/, /^bun\.lockb?$/],
  [/^(?:python[\d.]*|pip3?|py)$/, /\.py$|^pyproject\.toml$/],
  [/^uvx?$/, /^uv\.lock$/],
  [/^(?:cargo|rustc|rustfmt)$/, /^Cargo\.toml$/],
  [/^(?:go|gofmt)$/, /^go\.mod$/],
  [/^(?:ruby|bundle|rake)$/, /^Gemfile$/],
  [/^(?:php|composer)$/, /^composer\.json$/],
  [/^dotnet$/, /\.(?:cs|fs)proj$/],
  [/^(?:java|mvn|gradle)$/, /^pom\.xml$|\.gradle(?:\.kts)?$/],
  [/^(?:dart|flutter)$/, /^pubspec\.yaml$/],
  [/^(?:mix|elixir)$/, /^mix\.exs$/],
  [/^(?:swift|xcodebuild|xcrun)$/, /\.swift$/],
  [/^deno$/, /^deno\.jsonc?$/],
  [/^make$/, /^(?:GNUm|[Mm])akefile$/],
  [/^just$/, /^\.?justfile$/i],
  [/^task$/, /^Taskfile/],
  [/^terraform$/, /\.tf$/],
];
/** Programs whose package has another name. */
const PACKAGES = new Map(
  Object.entries({
    tsc: 'typescript',
    rg: 'ripgrep',
    depcruise: 'dependency-cruiser',
    'lint-imports': 'import-linter',
  }),
);

const declarationsOf = memo(({ snapshot: { paths } }: CheckContext): string[] =>
  unique([...paths.withName(DECLARES_TOOLS), ...paths.matching(WORKFLOWS)])
    .filter((path) => !isForeign(path))
    .sort(),
);

function mentionOf(program: string): RegExp {
  const names = [program, PACKAGES.get(program) ?? program].map(literal);
  return new RegExp(`(?<![A-Za-z\\d])(?:${names.join('|')})(?![A-Za-z\\d])`, 'i');
}

/** The file of the tree, the manifest or the workflow that brings a program. */
export async function providerOf(context: CheckContext, program: string): Promise<string | undefined> {
  const { paths } = context.snapshot;
  const sign = TOOLCHAINS.find(([programs]) => programs.test(program))?.[1];
  const isScript = (path: string): boolean => /(?:^|\/)(?:bin|scripts?|tools)$/.test(parentOf(path));
  const own = sign ? paths.withName(sign)[0] : paths.filesBy(stemOf, program).find(isScript);
  if (own !== undefined || paths.hasFolder(`cmd/${program}`)) return own ?? `cmd/${program}`;
  return firstMention(context, declarationsOf(context), program);
}

/** A page that tells people about the program, and so probably to install it. */
export function guideFor(context: CheckContext, program: string): Promise<string | undefined> {
  const isGuide = (path: string): boolean =>
    /^(?:README|CONTRIBUTING|INSTALL|DEVELOP\w*|SETUP|AGENTS|CLAUDE)\.md$/i.test(path);
  return firstMention(context, context.snapshot.paths.children('').filter(isGuide), program);
}

async function firstMention(context: CheckContext, paths: string[], program: string): Promise<string | undefined> {
  const mention = mentionOf(program);
  const files = await Promise.all(paths.map((path) => new Reader(context).text(path)));
  return files.find((file) => file && mention.test(file.text))?.path;
}

/** The change that took a program out of one of the manifests at the root. */
export function findDrop(
  context: CheckContext,
  program: string,
): Promise<{ path: string; change: Change } | undefined> {
  const mention = mentionOf(program);
  const manifests = declarationsOf(context).filter(
    (path) => /^(?:package\.json|requirements.*|\.tool-versions|Gemfile|.*\.toml)$/.test(path) && !path.includes('/'),
  );
  return traceInFiles(context, manifests, (world, path) => world.read(path, ({ text }) => mention.test(text)));
}
