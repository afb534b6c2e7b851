import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { CostPart } from '../../../core/figures.ts';
import { amount } from '../../../core/text/phrases.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { Reader } from '../../../documents/reader.ts';
import { loadedTextOf, sharedCostsOf, startCostsOf } from '../../../features/loading/index.ts';
import { loadSections } from '../../../features/trim/index.ts';
import { HOSTS, type Host, type HostId } from '../../../formats/hosts/hosts.ts';
import { parseMarkdown } from '../../../formats/markdown/markdown.ts';
import type { Load, LoadedPart } from '../../../report/html/health.ts';

/** Each host that loads something at the project's root, the dearest first. */
export async function loadsOf(context: CheckContext): Promise<Load[]> {
  const shared = await sharedCostsOf(context);
  const loads: Load[] = [];
  for (const { host, name, tokens, parts } of await startCostsOf(context)) {
    const texts = parts.filter((part) => part.name === undefined);
    const sections = await Promise.all(texts.map((part) => sectionsIn(context, HOSTS[host as HostId], part)));
    const entries = parts.filter((part) => part.name !== undefined);
    const lists = [...groupBy(entries, ({ kind }) => kind)].map(([kind, own]) => ({
      title: `The list of ${amount(own.length, kind)}`,
      tokens: own.reduce((sum, part) => sum + part.tokens, 0),
    }));
    const personalTokens = tokens - (shared.find((one) => one.host === host)?.tokens ?? 0);
    if (tokens > 0) loads.push({ host, name, tokens, personalTokens, parts: [...sections.flat(), ...lists] });
  }
  return loads.sort((a, b) => b.tokens - a.tokens);
}

/** The sections that `trim` speaks of. They share out the file's tokens, so that they add up despite rounding. */
async function sectionsIn(context: CheckContext, host: Host, { file, tokens }: CostPart): Promise<LoadedPart[]> {
  const [whole, { sectionsOf }] = await Promise.all([new Reader(context).text(file), loadSections()]);
  const loaded = whole && new TextFile(file, Buffer.from(await loadedTextOf(context, host, whole)));
  const sections =
    loaded && /\.mdc?$|(?:^|\/)\.\w+rules$/i.test(file) ? sectionsOf(parseMarkdown(loaded), () => false) : [];
  if (sections.length < 2) return [{ title: 'The whole file', file, tokens }];
  const sum = sections.reduce((total, section) => total + section.tokens, 0);
  let passed = 0;
  const shareSoFar = (): number => Math.round((passed / sum) * tokens);
  return sections.map((section) => {
    const before = shareSoFar();
    passed += section.tokens;
    return { title: section.title || 'Before the first heading', file, tokens: shareSoFar() - before };
  });
}
