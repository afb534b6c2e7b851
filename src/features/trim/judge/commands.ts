import { isShellBlock } from '../../../documents/references/command-lines.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';
import { type Piece, piecesOf } from '../outline/pieces.ts';
import { fileTitleOf, titleOf } from '../outline/sections.ts';
import { topicsOf } from './topics.ts';
import { CHECKING } from './words.ts';

const RUNNER = String.raw`(?:\./)?(?:npm|pnpm|yarn|bunx?|npx|deno|make|just|task|mise|cargo|go|uvx?|poetry|python3?|tox|nox|mvnw?|gradlew?|dotnet|mix|bundle|rake|composer|swift|zig|flutter|dart|cmake|bazel|xcodebuild|(?:bin|scripts)/\S*?)`;
const TASK = 'test|build|lint|format|fmt|check|typecheck|clippy|vet|verify|dev';
const TOOL = 'pytest|ruff|mypy|rspec|rubocop|phpunit|eslint|vitest|jest|tsc|ctest|golangci-lint|pre-commit';
const EVERYDAY = new RegExp(
  String.raw`(?:^|[\s\x60])(?:(${RUNNER})(?:[ \t]+[\w:./@=-]+){0,3}?[ \t:]*\b(${TASK})|(${TOOL}))\b`,
  'gm',
);
/** A longer paragraph names a command in passing. */
const LONGEST_PARAGRAPH = 500;

/**
 * The pieces that say how to build, test or lint: the lists of such commands, and the first to give each one. As that may
 * name it in passing, so does the first under a heading about testing or building.
 */
export function everydayCommandsOf(markdown: Markdown): Set<Piece> {
  const topicOf = ({ blocks }: Piece) => topicsOf(markdown).get(blocks[0]?.heading);
  const isRare = (piece: Piece): boolean => topicOf(piece) === 'occasion';
  const isAboutChecking = (heading: Block | undefined): boolean =>
    heading !== undefined &&
    heading !== fileTitleOf(markdown) &&
    (CHECKING.test(titleOf(markdown.file, heading)) || isAboutChecking(heading.heading));
  const [known, explained] = [new Set<string>(), new Set<string>()];
  const found = new Set<Piece>();
  // The steps of a rare task count last, for the commands that nothing else gives.
  for (const piece of piecesOf(markdown).toSorted((a, b) => Number(isRare(a)) - Number(isRare(b)))) {
    const commands = commandsIn(markdown, piece).filter(
      (one) => !isRare(piece) || piece.kind !== 'steps' || one.endsWith('test'),
    );
    const isList =
      topicOf(piece) === 'some-commands' ? commands.length > 0 : !isRare(piece) && new Set(commands).size > 2;
    const seen = commands.length > 0 && !isRare(piece) && isAboutChecking(piece.blocks[0]?.heading) ? explained : known;
    if (isList || commands.some((one) => !seen.has(one))) found.add(piece);
    for (const one of commands) for (const set of [known, seen]) set.add(one);
  }
  return found;
}

/** Each as its program and its task, such as `cargo test`. */
function commandsIn({ file }: Markdown, { blocks }: Piece): string[] {
  return blocks.flatMap((block) => {
    const text = file.slice(block);
    const isCode = block.kind === 'code';
    if (isCode ? block.language !== '' && !isShellBlock(block) : text.length > LONGEST_PARAGRAPH) return [];
    const inline = (text.match(/`[^`]+`/g) ?? []).filter((one) => one.includes(' '));
    const code = isCode ? text.replace(/^.*[─│].*|#.*/gm, '') : inline.join('\n');
    return [...code.matchAll(EVERYDAY)].map(([, runner, task, tool]) => tool ?? `${runner} ${task}`);
  });
}
