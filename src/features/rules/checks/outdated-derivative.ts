import type { Check, CheckContext, CheckOutcome } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import type { Change, Past } from '../../../core/history.ts';
import { decode } from '../../../core/text/encoding.ts';
import { listed, oneLine } from '../../../core/text/phrases.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { HARNESS_FILES, type Harness, readHarness } from '../../../formats/harness-md/harness.ts';
import { plainName, wordsOf } from '../../../formats/harness-md/rules.ts';
import {
  CONVENTION_FILES,
  type Derivation,
  type Lineage,
  OBJECTION_RECORDS,
  ONBOARDING,
  PROMPTS,
} from '../schedule/derivations.ts';

export const outdatedDerivative: Check = {
  id: 'outdated-derivative',
  category: 'schedule',
  summary: 'A source was committed after the file that is made from it.',
  explanation: `Compares commits and their text, never modification times. It knows these pairs:

- \`ONBOARDING.md\`, made from \`HARNESS.md\`, \`AGENTS.md\` and \`REFLECTION_LOG.md\`, or from those of them that it or its rule names.
- The rules of Cursor, Copilot and Windsurf, made from \`HARNESS.md\`, if they say so or the rule "Convention file sync" does.
- \`commands/NAME.md\` and \`.github/prompts/NAME.prompt.md\`, each made from the other.
- A record in \`docs/superpowers/objections\`, made from its spec.

It reports:

- **warning**: a source says something else than it did when the file was last committed. White space and the \`Status\` of \`HARNESS.md\` do not count, nor do its GC rules for a host's rules.
- **warning**: a host's rules name most of the live constraints, but not all.

A file with uncommitted changes is taken to be in the mending. There is no fix.`,
  needs: ['history'],

  async find(context) {
    return outdatedDerivatives(
      context,
      [ONBOARDING, CONVENTION_FILES, PROMPTS, OBJECTION_RECORDS],
      'no file that is made from another',
    );
  },
};

export async function outdatedDerivatives(
  context: CheckContext,
  lineages: Lineage[],
  nothing: string,
): Promise<CheckOutcome> {
  const reader = new Reader(context);
  const [past, gap] = await Promise.all([context.history.past(), context.history.gap()]);
  const observations: Observation[] = [];
  const files: string[] = [];
  for (const lineage of lineages) {
    const derivations = await lineage.derivationsIn(context);
    const lacking = lineage.listsConstraints ? await lackingConstraints(context, reader, derivations) : [];
    const rest = derivations.filter(({ made }) => !lacking.some(({ file }) => file === made));
    const behind = await Promise.all(rest.map((derivation) => judge(reader, past, lineage, derivation)));
    observations.push(...lacking, ...behind.filter((one) => one !== undefined));
    files.push(...derivations.map(({ made }) => made));
  }
  const outcome = outcomeInScope(context, { observations, files, problems: reader.problems }, nothing);
  // In a shallow clone, files seem to have been committed together.
  const isBlind = gap !== undefined && observations.length === 0;
  return { ...outcome, skipped: outcome.skipped ?? (isBlind ? `${gap}, so commits cannot be compared` : undefined) };
}

async function judge(
  reader: Reader,
  past: Past,
  lineage: Lineage,
  { made, sources, omits }: Derivation,
): Promise<Observation | undefined> {
  const [making] = past.changesTo(made);
  const file = await reader.text(made);
  // A link cannot fall behind its source, and a file with uncommitted edits may be being updated.
  if (!making || file?.path !== made) return undefined;
  const gistAt = async (change: Change, path: string): Promise<string> =>
    gistOf(path, await change.readAfter(path), omits);
  if ((await gistAt(making, made)) !== gistOf(made, file.bytes, omits)) return undefined;

  const ahead: { source: string; change: Change }[] = [];
  for (const source of sources) {
    const later = past.changesTo(source).filter(({ age }) => age < making.age);
    const [newest] = later;
    if (!newest) continue;
    const now = await gistAt(newest, source);
    const renames = (await later.at(-1)?.renames()) ?? [];
    const [formerName = source] = [...renames].find(([, { to }]) => to === source) ?? [];
    if (now === (await gistAt(making, formerName))) continue;
    let change = newest;
    for (const older of later.slice(1)) {
      if ((await gistAt(older, source)) !== now) break;
      change = older;
    }
    ahead.push({ source, change });
  }
  if (ahead.length === 0) return undefined;
  return {
    severity: 'warning',
    ...wholeFile(made),
    message: `${listed(ahead.map(({ source }) => source))} changed after this file was last committed`,
    evidence: [
      ...ahead.map(({ source, change }) => changeEvidence(`${source} changed`, change)),
      changeEvidence('this file last changed', making),
      { text: lineage.remedy },
    ],
  };
}

/**
 * The part of a source that a derived file repeats: no white space, and of `HARNESS.md` not the status that every audit
 * rewrites.
 */
function gistOf(path: string, bytes: Uint8Array | undefined, omits: RegExp | undefined): string {
  if (!bytes || !decode(bytes)) return '';
  const file = new TextFile(path, bytes);
  const harness = HARNESS_FILES.includes(path) ? readHarness(file) : undefined;
  const rules = omits ? (harness?.items.filter(({ kind }) => kind === 'rule') ?? []) : [];
  const omitted = [
    ...(harness?.sections.filter(({ title }) => /^status\b/.test(title) || omits?.test(title)) ?? []),
    ...rules.map(({ start, end, fields }) => ({ start, end: fields.at(-1)?.end ?? end })),
  ].sort((a, b) => a.start - b.start);
  const kept = [...omitted, { start: file.text.length }].map(({ start }, at) =>
    file.text.slice(omitted[at - 1]?.end ?? 0, start),
  );
  return oneLine(kept.join(' '));
}

/** A host's files that list some of the constraints must list them all. */
async function lackingConstraints(
  context: CheckContext,
  reader: Reader,
  derivations: Derivation[],
): Promise<Observation[]> {
  const harness = await harnessOf(context, reader);
  const byHost = groupBy(derivations, ({ made }) => made.split('/')[0]);
  const found = [...byHost.values()].map(async (copies) => {
    const files = await Promise.all(copies.map(({ made }) => reader.text(made)));
    return harness && files.every((file) => file !== undefined) ? (lackingIn(harness, files) ?? []) : [];
  });
  return (await Promise.all(found)).flat();
}

function lackingIn(harness: Harness, files: TextFile[]): Observation | undefined {
  const names = harness.items.filter(({ kind, isLive }) => kind === 'constraint' && isLive).map(({ name }) => name);
  const held = files.map(({ path, text }) => {
    const words = wordsOf(text);
    return { path, names: names.filter((name) => words.includes(plainName(name))) };
  });
  const lacking = names.filter((name) => !held.some((file) => file.names.includes(name)));
  const [fullest] = held.sort((a, b) => b.names.length - a.names.length);
  // A file that names only a few of the constraints probably says the others in its own words.
  if (!fullest || lacking.length === 0 || lacking.length > names.length / 2) return undefined;
  return {
    severity: 'warning',
    ...wholeFile(fullest.path),
    message: `this file lacks ${lacking.length} of the ${names.length} constraints of ${harness.file.path}`,
    evidence: [{ text: `it does not name ${listed(lacking.map((name) => `"${name}"`))}` }],
  };
}
