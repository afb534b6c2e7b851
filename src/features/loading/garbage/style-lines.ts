import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { extensionOf } from '../../../core/paths.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { isForeign } from '../../../documents/provenance.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';
import { isCode } from '../../../formats/source/definitions.ts';
import type { Enforcer } from './formatters.ts';
import { removalOf } from './removal.ts';
import { type Setting, styleIn } from './style-settings.ts';

const MAY_BE_STYLE =
  /quot|semi-?colon|\btabs?\b|(?<![a-z])space|comma(?!nd)|line.(?:length|width|limit)|\d.?(?:char|col)|print ?width/i;
const LONGEST_LINE = 200;
/** Commit messages and prose have widths and quotes too. */
const NOT_CODE =
  /\b(?:commits?|git|prs?|pull|markdown|docs?|documentation|docstrings?|comments?|writing|ya?ml|json|sql|shell|bash|html|css|output|messages?|logs?|logging)\b/i;
/** A line that names no language speaks of the project's main one. */
const MAIN_SHARE = 0.8;

/** Lines that say nothing but what a formatter, which the project runs, makes of the code anyway. */
export async function enforcedStyleLines(context: CheckContext, markdown: Markdown): Promise<Observation[]> {
  const { file, blocks } = markdown;
  const found: Observation[] = [];
  for (const [at, block] of blocks.entries()) {
    const text = block.kind === 'paragraph' && block.end - block.start <= LONGEST_LINE ? file.slice(block) : '';
    const said = MAY_BE_STYLE.test(text) && blocks[at + 1]?.lead !== block ? styleIn(text) : undefined;
    const around = said ? titlesOver(markdown, block) : '';
    if (
      !said ||
      said.rest.length > 4 ||
      NOT_CODE.test(around) ||
      /^\s*\d/.test(file.text.slice(file.lineAround(block.start).start, block.start))
    )
      continue;
    const enforcers = await (await import('./formatters.ts')).enforcersOf(context);
    const titleWords: string[] = around.toLowerCase().match(/[a-z+]+/g) ?? [];
    const concerned = enforcers.filter(
      (one) =>
        said.rest.every((word) => one.formatter.words.includes(word)) &&
        (one.formatter.words.some((word) => said.rest.includes(word) || titleWords.includes(word)) ||
          isMain(context, one)),
    );
    const agrees = ({ style }: Enforcer): boolean =>
      Object.entries(said.style).every(([key, value]) => style[key as Setting] === value);
    const [enforcer] = concerned;
    if (!enforcer || !concerned.every(agrees)) continue;
    const { formatter, settings, runner } = enforcer;
    found.push(
      ...removalOf(markdown, {
        blocks: [block],
        message: `${formatter.name} already enforces this: ${quoted(text, 60)}`,
        evidence: [{ text: `${runner} runs it, with ${settings ? `the settings of ${settings}` : 'its defaults'}` }],
        premises: [runner, settings ?? []].flat().map((path) => ({ path, state: 'content' })),
      }),
    );
  }
  return found;
}

/** Its label and its headings below the title, and the name of its file. */
function titlesOver({ file }: Markdown, block: Block): string {
  const titles = block.group && block.lead ? [file.slice(block.lead)] : [];
  for (let heading = block.heading; heading; heading = heading.heading)
    if (heading.level > 1 || heading === block.heading) titles.push(file.slice(heading));
  return [...titles, file.path].join(' ');
}

const codeExtensionsOf = memo(({ snapshot }: CheckContext): string[] =>
  snapshot.paths.files
    .filter(
      (path) => isCode(path) && !isForeign(path) && path[0] !== '.' && !/\.(?:\w*sh|ps1|sql|s?css|html)$/.test(path),
    )
    .map(extensionOf),
);

function isMain(context: CheckContext, { formatter }: Enforcer): boolean {
  const all = codeExtensionsOf(context);
  return all.filter((extension) => formatter.extensions.includes(extension)).length >= MAIN_SHARE * all.length;
}
