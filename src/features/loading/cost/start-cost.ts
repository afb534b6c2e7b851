import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { CostPart, StartCost } from '../../../core/figures.ts';
import { memo } from '../../../core/memo.ts';
import { HOME, isInside } from '../../../core/paths.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { tokensIn } from '../../../core/text/tokens.ts';
import { discover } from '../../../documents/discover.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Host, LIMITS } from '../../../formats/hosts/hosts.ts';
import { parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { loadSettingsOf } from '../context/setup.ts';
import { type Start, startsOf } from '../context/start.ts';
import { listedBy, tokensIfListed } from './listing.ts';
import type { Offer } from './offers.ts';

/** What each host in use loads when it starts at the project's root. It reads only the context's snapshot. */
export const startCostsOf = memo(
  async (context: CheckContext): Promise<StartCost[]> =>
    Promise.all((await startsOf(context)).map((start) => costOf(context, start))),
);

async function costOf(context: CheckContext, { host, files }: Start): Promise<StartCost> {
  const { allAgentFiles } = await discover(context);
  const parts: CostPart[] = [];
  const seen = new Set<string>();
  for (const path of files) {
    // An import may name a picture, which is no reason to fail.
    const file = await new Reader(context).text(path);
    const kind = allAgentFiles.find((one) => one.path === path)?.kind;
    // Copilot CLI sends one of two equal instruction files.
    if (!file || (host.id === 'copilot' && kind === 'instructions' && seen.has(file.text))) continue;
    seen.add(file.text);
    const text = await loadedTextOf(context, host, file);
    parts.push({
      kind: kind === 'instructions' || kind === 'rule' ? kind : 'import',
      file: path,
      tokens: context.byContent.recall(['tokens', text], () => tokensIn(text)),
      // What Claude Code leaves out is comments and front matter.
      ...(host.id !== 'claude' && text.length < file.text.trimEnd().length && { isCut: true }),
    });
  }
  for (const { offer, name, tokens } of await listedBy(context, host))
    parts.push({ kind: offer.kind, file: offer.file.path, name, tokens });
  // What is published, or compared with a commit, must come out the same on every machine.
  const counted = parts.filter(({ file }) => context.ignored.areChecked || context.snapshot.paths.hasFile(file));
  return {
    host: host.id,
    name: host.name,
    tokens: tokensOf(counted),
    parts: counted.sort((a, b) => b.tokens - a.tokens),
  };
}

/** What each host loads, without anybody's own files and settings. */
export async function sharedCostsOf(context: CheckContext): Promise<StartCost[]> {
  const { ignored, snapshot, userFiles } = context;
  const costs = await startCostsOf(context);
  const hasOwn =
    userFiles.files.length > 0 ||
    (await loadSettingsOf(context)).claudeOverrides.size > 0 ||
    costs.some(({ parts }) => parts.some(({ file }) => !snapshot.paths.hasFile(file)));
  return ignored.areChecked && hasOwn
    ? startCostsOf({ ...context, ignored: { ...ignored, areChecked: false } })
    : costs;
}

/** What one skill, command or subagent costs the host in use where it costs most. `names` are all the offers of its file. */
export async function tokensOfOffer(context: CheckContext, names: Offer[]): Promise<number> {
  const [first] = names;
  const listed = first && (await entriesByFile(context)).get(first.file.path);
  const tokens =
    listed?.map((part) => part.tokens) ?? (await Promise.all(names.map((offer) => tokensIfListed(context, offer))));
  return Math.max(0, ...tokens);
}

const entriesByFile = memo(
  async (context: CheckContext): Promise<Map<string, CostPart[]>> =>
    groupBy(
      (await startCostsOf(context)).flatMap(({ parts }) => parts.filter(({ name }) => name !== undefined)),
      ({ file }) => file,
    ),
);

export function tokensOf(parts: CostPart[]): number {
  return parts.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** What the host sends of an instruction file, an import or a rule. */
export async function loadedTextOf(context: CheckContext, host: Host, file: TextFile): Promise<string> {
  const { text, bytes, path } = file;
  if (host.id === 'codex' && !isInside(path, HOME)) {
    const { codexBytes } = await loadSettingsOf(context);
    return bytes.length > codexBytes ? Buffer.from(text).subarray(0, codexBytes).toString() : text;
  }
  if (host.id === 'windsurf' && host.ruleFolders.some((folder) => isInside(path, folder)))
    return text.slice(0, LIMITS.windsurfRuleCharacters);
  if (host.id !== 'claude') return text;
  if (bytes.length > LIMITS.claudeFileBytes) return '';
  if (!text.includes('<!--') && !text.startsWith('---')) return text;
  const blocks = (await new Reader(context).parse(path, parseMarkdown))?.blocks ?? [];
  const stripped = blocks.filter(({ kind }) => kind === 'comment' || kind === 'front-matter');
  return [...stripped, undefined]
    .map((block, at) => text.slice(stripped[at - 1]?.extent.end ?? 0, block?.extent.start))
    .join('');
}
