import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { nameOf } from '../../core/paths.ts';
import { redact } from '../../core/secrets/redact.ts';
import type { Span } from '../../core/text/text-file.ts';
import { cuesOf, tellsOfPast } from '../../documents/cues.ts';
import { type CommandLine, commandLinesOf, isShellBlock, lineAt } from '../../documents/references/command-lines.ts';
import { sentenceAround } from '../../documents/sentence.ts';
import { IN_PACKAGE, OTHER_TREE, PROJECT_NOUN } from '../../documents/word-lists.ts';
import type { Block, Markdown } from '../../formats/markdown/markdown.ts';
import { manifestsOf } from '../versions/manifests.ts';
import { isQuoted, type Place } from './quotation.ts';
import { type Here, leavesHere, runsElsewhere } from './remote-commands.ts';

const REACH = 600;
const MOST_EARLIER_BLOCKS = 12;
const NAME = /[A-Za-z\d][\w.@:/+-]*\w|[A-Za-z\d]/g;
const VERSION_OR_COMMIT =
  /^(?:v\d+(?:\.[\dx]+)*|\d+(?:\.[\dx]+)+|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}|(?:19|20)\d\d(?:-\d\d){0,2})$/;
const ADDRESS =
  /^(?:[\w.-]+@[\w.-]+(?::|$)|\d+(?:\.\d+){3}|[\w.-]+\.(?:internal|lan|corp)\b)|\b(?:git(?:hub|lab|ee)\.com|bitbucket\.org|codeberg\.org)\/[\w.-]+\/[\w.-]+\/?$|\.git$/;
const PACKAGE = /(?<![\w./@-])(?:@[\w-]+\/)?[A-Za-z][\w-]+(?![\w/-]|\.\w)/g;
const SYSTEM_FOLDER = /^(?:opt|srv|var|mnt|home|Users)\//;

/**
 * Why a name in a document may mean something of another time, branch, machine or project, so that a rename in this
 * tree says nothing about it. Doubt is enough: all that it costs is that a person confirms the fix.
 */
export async function whyElsewhere(
  context: CheckContext,
  markdown: Markdown,
  place: Place,
): Promise<string | undefined> {
  const here = await hereOf(context);
  if (isQuoted(markdown, place)) return 'it stands in a quotation or in output';
  const command = commandLeading(here, markdown, place);
  if (command !== undefined) return `${command} may lead to another checkout or machine`;
  const name = textsAround(markdown, place)
    .map((span) => nameOfOtherPlace(here, markdown, span, place))
    .find(Boolean);
  if (name !== undefined) {
    // Out of its sentence, a key would pass for a commit id and be printed.
    const shown = redactedText(markdown).includes(name) ? name : 'what may be another place';
    return `the text names ${shown}, where the old name may still be right`;
  }

  const dependency = await dependencyAround(context, here, markdown, place);
  if (dependency !== undefined) return `the text may speak of the files of ${dependency}`;

  const sentence = sentenceAround(markdown, place);
  const cues = cuesOf(sentence);
  const words = [sentence.before, sentence.after, sentence.lead, sentence.headings[0]].join(' ').toLowerCase();
  if (cues.includes('elsewhere') || OTHER_TREE.test(words))
    return 'the text may speak of another branch, machine or project';
  return cues.includes('dated') || tellsOfPast(sentence) ? 'the text may speak of the past' : undefined;
}

/** A package that the text gives as a place, as in "`left-pad`'s `index.js`". It is known by a manifest, its scope or its noun. */
async function dependencyAround(
  context: CheckContext,
  here: Here,
  markdown: Markdown,
  place: Place,
): Promise<string | undefined> {
  for (const span of textsAround(markdown, place)) {
    const text = markdown.file.slice(span).replace(/[`*]/g, '');
    for (const { 0: name, index } of text.matchAll(PACKAGE)) {
      const end = index + name.length;
      const around = `${text.slice(Math.max(index - 30, 0), index)}◆${text.slice(end, end + 12)}`;
      if (!IN_PACKAGE.test(around.replace(/\s+/g, ' ')) || here.has(nameOf(name))) continue;
      const { own, declared } = await packagesOf(context);
      const [beside = ''] = /(?:\S+ )?◆(?: \S+)?/.exec(around) ?? [];
      const isCalledOne = PROJECT_NOUN.test(beside) && markdown.file.slice(span).includes(`\`${name}\``);
      const key = name.toLowerCase();
      if (!own.has(key) && (declared.has(key) || /^@.+\//.test(name) || isCalledOne)) return name;
    }
  }
  return undefined;
}

const packagesOf = memo(async (context: CheckContext) => {
  const manifests = (await manifestsOf(context)).map(({ manifest }) => manifest);
  const dependencies = manifests.flatMap(({ declared }) => declared).filter(({ role }) => role === 'dependency');
  return {
    own: new Set(manifests.map(({ name }) => name?.toLowerCase())),
    declared: new Set(dependencies.map(({ name }) => name)),
  };
});

const redactedText = memo(({ file }: Markdown) => redact(file.text));

const hereOf = memo(async ({ snapshot, history }: CheckContext): Promise<Here> => {
  const [refs, { gone }] = await Promise.all([history.otherRefs(), history.past()]);
  const has = (path: string): boolean =>
    [snapshot.paths, gone].some((index) => index.endingWith(path.replace(/^\.\/|\/$/g, '')).length > 0);
  return { refs, has };
});

/** The command that the name is part of, or one that comes before it in the same block or procedure. */
function commandLeading(here: Here, markdown: Markdown, place: Place): string | undefined {
  const { block } = place;
  const at = positionsOf(markdown).get(block) ?? 0;
  const earlier = markdown.blocks
    .slice(Math.max(at - MOST_EARLIER_BLOCKS, 0), at)
    .filter(
      (other) =>
        other.heading === block.heading &&
        (other === block.lead || block.kind === 'code' || (block.group !== undefined && other.group === block.group)),
    );
  const leaving = [...earlier, block].map(commandLinesIn(markdown)).map(firstLeaving(here)).find(Boolean);
  const own = lineAt(commandLinesIn(markdown)(block), place.start)?.commands();
  const found =
    leaving && leaving.start <= place.start ? leaving.command : own?.find((one) => runsElsewhere(here, one));
  const words = found?.words.slice(0, 2).map(({ value }) => value);
  return words && `\`${words.join(' ')}\``;
}

/** With the start of its line. */
const firstLeaving = memo((here: Here) =>
  memo((lines: CommandLine[]) =>
    lines
      .flatMap(({ start, commands }) => commands().map((command) => ({ start, command })))
      .find(({ command }) => leavesHere(here, command)),
  ),
);

const positionsOf = memo(({ blocks }: Markdown) => new Map(blocks.map((block, at) => [block, at])));

const commandLinesIn = memo((markdown: Markdown) =>
  memo((block: Block): CommandLine[] => {
    if (block.kind === 'code')
      return isShellBlock(block) || /^(?:te?xt)?$/.test(block.language) ? commandLinesOf(markdown, block) : [];
    return markdown
      .inlinesOf(block)
      .flatMap((one) => (one.kind === 'code' ? commandLinesOf(markdown, one.content) : []));
  }),
);

/** Its paragraph or the comments of its code block, what introduces that, and the headings below the title. */
function textsAround({ file }: Markdown, { block, start, end }: Place): Span[] {
  const near = { start: Math.max(block.start, start - REACH), end: Math.min(block.end, end + REACH) };
  const comments = (): Span[] =>
    [...file.slice({ ...near, end: file.lineAround(end).end }).matchAll(/(?<=^|\s)(?:#|\/\/).*/gm)].map(
      ({ 0: text, index }) => ({ start: near.start + index, end: near.start + index + text.length }),
    );
  const own = block.kind === 'code' ? comments() : [block.kind === 'front-matter' ? file.lineAround(start) : near];
  const headings = [block.heading, block.heading?.heading].filter((one) => one && one.level > 1);
  return [...own, ...[block.lead, block.lead?.lead, ...headings].flatMap((one) => one ?? [])];
}

/** A branch or tag that git knows, a version, a commit, a host, a folder outside, or an `owner/name` that is no path of this project. */
function nameOfOtherPlace(here: Here, { file }: Markdown, span: Span, place: Place): string | undefined {
  const text = file.slice(span);
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const start = span.start + index;
    if (start < place.end && place.start < start + name.length) continue;
    const [before, after] = [text.slice(Math.max(index - 8, 0), index), text.charAt(index + name.length)];
    const isSetOff = /[`("'“„«「（]$/.test(before) && /[`)"'”“»」）]/.test(after);
    const isRef =
      here.refs.has(name.replace(/^(?:origin|upstream)\//, '')) &&
      (isSetOff || !/^(?:main|master)$/.test(name)) &&
      !here.has(name);
    const isNumbering = /^[#*\s]*$/.test(before);
    const isRepository =
      /^[\w-]+\/[\w-]+$/.test(name) &&
      !/[@./]$/.test(before) &&
      after !== '/' &&
      (isSetOff ||
        /[-\d]/.test(name) ||
        PROJECT_NOUN.test(text.slice(Math.max(index - 30, 0), index + name.length + 30))) &&
      !here.has(name) &&
      !here.has(name.split('/')[0] ?? '');
    const isOutside = /(?:\.\.|~)\/$/.test(before) ? !here.has(name) : before.endsWith('/') && SYSTEM_FOLDER.test(name);
    if (isRef || isRepository || isOutside || ADDRESS.test(name)) return name;
    if (VERSION_OR_COMMIT.test(name) && !(isNumbering && /^\d\d?(?:\.\d+)+$/.test(name))) return name;
  }
  return undefined;
}
