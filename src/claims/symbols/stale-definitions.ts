import type { CheckContext } from '../../core/check.ts';
import { groupBy, sole, unique } from '../../core/collections.ts';
import type { Observation } from '../../core/finding.ts';
import type { Past } from '../../core/history.ts';
import { listed, sizeOf } from '../../core/text/phrases.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { clearBest, wordOverlap } from '../../documents/names.ts';
import { definedNames, definitionTest, signaturesOf } from '../../formats/source/definitions.ts';
import type { SymbolMention } from './mentions.ts';
import { absentFromCode, absentFromTheRest, readSource } from './presence.ts';
import { findDefinitions, findRemoval, mayBeInLibrary, type Removal, textOf } from './removals.ts';
import { judgeMention, type Loss } from './verdict.ts';

/** Functions, classes, variables and flags that the code once defined and no longer has. */
export async function staleDefinitions(
  context: CheckContext,
  mentions: SymbolMention[],
): Promise<{ observations: (Observation | undefined)[]; notes: string[] }> {
  if (mentions.length === 0) return { observations: [], notes: [] };
  const byName = groupBy(mentions, ({ name }) => name);
  const calls = mentions.filter(({ parameters }) => parameters.length > 0);
  const { absent, definers, unread } = await absentFromCode(
    context,
    [...byName.keys()],
    new Set(calls.map(({ name }) => name)),
  );
  const past = await context.history.past();
  const signatures = calls.map((call) =>
    staleParameter(context, past, call, sole(unique(definers.get(call.name) ?? []))),
  );
  if (absent.length === 0) return { observations: await Promise.all(signatures), notes: [] };

  const { found: definitions, isCut } = await findDefinitions(
    context,
    past,
    absent.flatMap((name) => byName.get(name)?.slice(0, 1) ?? []),
  );
  const rest = definitions.size > 0 ? await absentFromTheRest(context, [...definitions.keys()]) : undefined;
  const gone = new Set(rest?.absent);
  const unseen = [...unread, ...(rest?.unread ?? [])];
  const caveats =
    unseen.length > 0 ? [{ text: `it may still be in ${listed(unseen, 2)}, which could not be read` }] : [];
  const removed = [...definitions]
    .filter(([name]) => gone.has(name))
    .map(async ([name, version]) => {
      const test = definitionTest(name);
      const removal = await findRemoval(past, version, (text) => test(text) !== undefined);
      if (!removal) return [];
      const { kind } = version;
      const heir = await heirOf(context, name, removal);
      const loss: Loss = {
        change: removal.change,
        message: `${kind === 'name' ? '' : `the ${kind} `}${name} no longer exists${heir ? `; did you mean ${heir}?` : ''}`,
        evidence: [changeEvidence(`removed from ${removal.path}`, removal.change), ...caveats],
        heir,
        goneWith: context.snapshot.paths.has(removal.path) ? undefined : removal.path,
        // Libraries and other programs read variables and take flags too, and a plain word may mean anything.
        mayBeForeign:
          unseen.length > 0 ||
          kind === 'environment variable' ||
          kind === 'flag' ||
          /^[A-Za-z][a-z]+$/.test(name) ||
          mayBeInLibrary(removal),
      };
      return Promise.all((byName.get(name) ?? []).map((mention) => judgeMention(past, mention, loss)));
    });
  const untraced = absent.filter((name) => !definitions.has(name));
  return {
    observations: [...(await Promise.all(removed)).flat(), ...(await Promise.all(signatures))],
    notes: isCut ? [searchWasCut(context, untraced)] : [],
  };
}

function searchWasCut({ policy }: CheckContext, names: string[]): string {
  return `stale-symbol searched only the likeliest ${sizeOf(policy.limits.historyBytes)} of old code for ${listed(names, 2)}, which the code does not have now. To search more, raise "limits.historyBytes" in harness-gc.json.`;
}

/** The one new name that took its place in the same change, and is still there. */
async function heirOf(
  context: CheckContext,
  name: string,
  { path, before, after }: Removal,
): Promise<string | undefined> {
  const [old, current] = [definedNames(before), definedNames(after)];
  const fresh = [...current].filter((other) => !old.has(other));
  const lost = [...old].filter((other) => !current.has(other));
  const rest = (text: string, one: string): string | undefined =>
    new RegExp(`\\b${one}(\\(.*\\w.*\\n.*)`).exec(text)?.[1];
  const isAlike = (other: string): boolean =>
    wordOverlap(other, name) > 0 || (rest(after, other) ?? '') === rest(before, name);
  const heir =
    lost.length === 1 && lost[0] === name && fresh.length === 1
      ? fresh.find(isAlike)
      : clearBest(fresh, (other) => wordOverlap(other, name), 0.66);
  return heir !== undefined && (await readSource(context, path))?.includes(heir) ? heir : undefined;
}

/** A parameter that the function's one definition had and has no more. */
async function staleParameter(
  context: CheckContext,
  past: Past,
  call: SymbolMention,
  path: string | undefined,
): Promise<Observation | undefined> {
  const bytes = path === undefined ? undefined : await readSource(context, path);
  const signature = bytes && sole(signaturesOf(textOf(bytes), call.name));
  if (path === undefined || signature === undefined || /\*\*\w|\.\.\./.test(signature)) return undefined;
  const takes = (list: string, name: string): boolean =>
    new RegExp(`(?:^|[,{])\\s*${name}\\s*(?:[,:=?}]|$)`).test(list.trim());
  const missing = call.parameters.filter(({ name }) => !new RegExp(`\\b${name}\\b`).test(signature));
  const oldest = past.changesTo(path).at(-1);
  const [first] = missing;
  if (!first || !oldest) return undefined;
  const has = (text: string): boolean => signaturesOf(text, call.name).some((list) => takes(list, first.name));
  const removal = await findRemoval(past, { path, change: oldest, isBefore: true }, has);
  if (!removal) return undefined;
  const message = `${call.name} no longer has the parameter ${first.name}`;
  const evidence = [changeEvidence(`removed from ${path}`, removal.change)];
  return judgeMention(past, { ...call, ...first }, { change: removal.change, message, evidence, mayBeForeign: true });
}
