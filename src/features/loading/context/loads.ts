import type { CheckContext } from '../../../core/check.ts';
import { HOME, isInside } from '../../../core/paths.ts';
import { listed } from '../../../core/text/phrases.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Host, LIMITS } from '../../../formats/hosts/hosts.ts';
import { isOn, ruleFormatOf } from '../../../formats/hosts/rules.ts';
import { textOf } from '../../../formats/markdown/front-matter-fields.ts';
import { parseMarkdown } from '../../../formats/markdown/markdown.ts';
import type { Limit, Load } from '../../../report/html/health.ts';
import { type Skill, skillsLoadedBy } from '../skill-files/skills.ts';
import { type LoadSettings, loadSettingsOf } from './setup.ts';
import { type Start, startsOf } from './start.ts';

/** About right for English and code in the tokenizers of today. */
const BYTES_PER_TOKEN = 4;

interface Weighed {
  file: TextFile;
  /** How many of its bytes the host loads. */
  bytes: number;
}

interface Weight {
  /** The largest first. */
  loaded: Weighed[];
  /** Too large for the host. */
  skipped: Weighed[];
  skills: Skill[];
  listingBytes: number;
  /** The most characters that the listing gives one skill. */
  longestListing: number;
}

export function tokensIn(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

export function listingOf({ frontMatter }: Skill): string {
  return [textOf(frontMatter, 'description'), textOf(frontMatter, 'when_to_use')].filter(Boolean).join(' ');
}

export function listingBytesOf(skill: Skill, longest: number): number {
  return Buffer.byteLength(`- ${skill.id}: ${listingOf(skill).slice(0, longest)}\n`);
}

export async function weigh(context: CheckContext, reader: Reader, { host, files }: Start): Promise<Weight> {
  const settings = await loadSettingsOf(context);
  const isClaude = host.id === 'claude';
  // An import may name a picture, which is no reason to fail.
  const texts = await Promise.all(files.map((path) => new Reader(context).text(path)));
  const all = await Promise.all(
    texts
      .filter((file) => file !== undefined)
      .map(async (file) => ({ file, bytes: await loadedBytes(reader, host, file, settings) })),
  );
  const skipped = all.filter(({ bytes }) => isClaude && bytes > LIMITS.claudeFileBytes);
  const skills = (await skillsLoadedBy(context, host)).filter(
    ({ frontMatter }) => !isOn(frontMatter, 'disable-model-invocation'),
  );
  const longestListing = isClaude ? settings.claudeListingCharacters : Infinity;
  return {
    loaded: all.filter((one) => !skipped.includes(one)).sort((a, b) => b.bytes - a.bytes),
    listingBytes: skills.reduce((sum, skill) => sum + listingBytesOf(skill, longestListing), 0),
    ...{ skipped, skills, longestListing },
  };
}

async function loadedBytes(reader: Reader, host: Host, file: TextFile, { codexBytes }: LoadSettings): Promise<number> {
  const { length } = file.bytes;
  if (host.id === 'codex' && !isInside(file.path, HOME)) return Math.min(length, codexBytes);
  if (host.id !== 'claude' || length > LIMITS.claudeFileBytes || !file.text.includes('<!--')) return length;
  const comments =
    (await reader.parse(file.path, parseMarkdown))?.blocks.filter(({ kind }) => kind === 'comment') ?? [];
  return comments.reduce((rest, comment) => rest - Buffer.byteLength(file.slice(comment)), length);
}

/** For each host that the project is set up for, and that has something to load. */
export async function loadsOf(context: CheckContext): Promise<Load[]> {
  const settings = await loadSettingsOf(context);
  const loads = (await startsOf(context)).map(async (start): Promise<Load> => {
    const { loaded, skipped, listingBytes } = await weigh(context, new Reader(context), start);
    const files = [...skipped, ...loaded].map(({ file }) => file);
    return {
      host: start.host.name,
      instructionTokens: tokensIn(loaded.reduce((sum, { bytes }) => sum + bytes, 0)),
      skillTokens: tokensIn(listingBytes),
      limits: limitsOf(start.host, files, settings),
    };
  });
  return (await Promise.all(loads)).filter(
    (load) => load.instructionTokens + load.skillTokens + load.limits.length > 0,
  );
}

function limitsOf({ id, name }: Host, files: TextFile[], { codexBytes }: LoadSettings): Limit[] {
  const worstOf = (some: TextFile[], unit: Limit['unit'], most: number, isAdvice?: boolean): Limit[] =>
    some
      .map((file) => ({ of: file.path, used: sizeIn(unit, file), most, unit, isAdvice }))
      .sort((a, b) => b.used - a.used)
      .slice(0, 1);
  const rules = files.filter(({ path }) => ruleFormatOf(path)?.host === name);
  if (id === 'windsurf') return worstOf(rules, 'character', LIMITS.windsurfRuleCharacters);
  if (id === 'cursor') return worstOf(rules, 'line', LIMITS.cursorAdvisedLines, true);
  if (id === 'claude')
    return [
      ...worstOf(files, 'line', LIMITS.claudeAdvisedLines, true),
      ...worstOf(files, 'byte', LIMITS.claudeFileBytes),
    ];
  const own = id === 'codex' ? files.filter(({ path }) => !isInside(path, HOME)) : [];
  const used = own.reduce((sum, file) => sum + sizeIn('byte', file), 0);
  return own.length > 0 ? [{ of: listed(own.map(({ path }) => path)), used, most: codexBytes, unit: 'byte' }] : [];
}

function sizeIn(unit: Limit['unit'], file: TextFile): number {
  const { length } = file.text.trimEnd();
  return { byte: file.bytes.length, character: length, line: file.position(length).line }[unit];
}
