import type { CheckContext, ListedCheck } from '../core/check.ts';
import { OF_CODE } from '../core/check.ts';
import { groupBy } from '../core/collections.ts';
import type { Finding, Fix } from '../core/finding.ts';
import { memo } from '../core/memo.ts';
import { Reserved } from '../core/plan/overlaps.ts';
import { placesOf } from '../core/plan/plan.ts';
import { overlay } from '../core/snapshot/overlay.ts';
import { Reader } from '../documents/reader.ts';
import { scopeTest } from '../documents/scope.ts';
import { isGenerated } from '../formats/markdown/generated.ts';
import { type Examination, runChecks } from './examine.ts';
import { planOf } from './files.ts';
import { newSince } from './findings.ts';

export type Fixable = Finding & { fix: Fix };

/** What the checks say of the project as some fixes would leave it. */
export interface Recheck {
  /** Their findings are still there, or their new text is reported in turn. */
  ineffective: Fixable[];
  added: Finding[];
}

const MOST_ROUNDS = 8;

const rechecksOf = memo((_: Examination) => new Map<string, Promise<Recheck>>());

/** Tries exactly these fixes, together, on an overlay. With `ownChecksOnly`, `added` is empty. */
export function tryFixes(examination: Examination, fixes: Fixable[], ownChecksOnly = false): Promise<Recheck> {
  // A fix changes nothing that another check of the code reads, and those are slow or use the network.
  const checks = examination.checks.filter(
    ({ id, category }) => fixes.some(({ check }) => check === id) || !(ownChecksOnly || OF_CODE.includes(category)),
  );
  const key = [ownChecksOnly, ...fixes.map(({ id }) => id).sort()].join();
  const recheck = rechecksOf(examination).get(key) ?? runRecheck(examination, fixes, checks, ownChecksOnly);
  rechecksOf(examination).set(key, recheck);
  return recheck;
}

async function runRecheck(
  { project: { context }, results }: Examination,
  fixes: Fixable[],
  checks: ListedCheck[],
  ownChecksOnly: boolean,
): Promise<Recheck> {
  if (fixes.length === 0 || checks.length === 0) return { ineffective: [], added: [] };
  const { operations } = await planOf(
    context,
    fixes.map(({ fix }) => fix),
  );
  const snapshot = await overlay(context.snapshot, operations);
  const trial = { files: ownChecksOnly ? new Set(fixes.map(({ file }) => file)) : undefined };
  const rerun = await runChecks({ ...context, snapshot, trial }, checks, true);
  const before = results.filter(({ check }) => checks.includes(check)).flatMap(({ findings }) => findings);
  const after = rerun.flatMap(({ findings }) => findings);

  // When one of two findings on equal lines is mended, the other takes its id. So findings are also counted by their
  // text.
  const fixed = new Set(fixes.map(({ id }) => id));
  const rest = before.filter(({ id }) => !fixed.has(id));
  const [expected, left] = [rest, after].map((all) => groupBy(all, (one) => keyOf(one, one.subject)));
  const isLeft = (key: string): boolean => (left?.get(key)?.length ?? 0) > (expected?.get(key)?.length ?? 0);
  const failed = rerun.filter(({ failure }) => failure !== undefined).map(({ check }) => check.id);
  const ineffective = fixes.filter(
    (one) => failed.includes(one.check) || [one.subject, one.suggestion].some((text) => isLeft(keyOf(one, text))),
  );
  if (ownChecksOnly) return { ineffective, added: [] };

  // A mended import brings in a file that nobody read before. Its faults were there already.
  const known = new Set([
    ...results.flatMap(({ files }) => files),
    ...operations.flatMap(placesOf).map(({ path }) => path),
  ]);
  const added = newSince(
    after.filter(({ severity, file }) => severity !== 'info' && known.has(file)),
    before,
    (file) => snapshot.paths.hasFile(file),
  );
  // A generated copy falls behind when its source is mended, until its generator runs again.
  const old = new Set(before.map(({ id }) => id));
  const reader = new Reader({ ...context, snapshot });
  const isOfCopy = await Promise.all(
    added.map(async ({ file, line }) => {
      const text = await reader.text(file);
      return text !== undefined && isGenerated(text, text.lineSpan(line).start);
    }),
  );
  const fresh = added.filter(({ id }, at) => !old.has(id) && !isOfCopy[at]);
  return { ineffective, added: await withoutThoseOfCopies({ ...context, snapshot }, checks, fixes, fresh) };
}

/**
 * Of two equal files, the user may have only one mended, and then they differ. A finding is not the fault of the fixes if
 * the same fixes in the files that the user left out would clear it.
 */
async function withoutThoseOfCopies(
  context: CheckContext,
  checks: ListedCheck[],
  fixes: Fixable[],
  added: Finding[],
): Promise<Finding[]> {
  if (added.length === 0) return added;
  const { scope, policy } = context;
  const findingsIn = async (where: CheckContext, like: Finding[]): Promise<Finding[]> => {
    const concerned = checks.filter(({ id }) => like.some(({ check }) => check === id));
    return (await runChecks(where, concerned, true)).flatMap(({ findings }) => findings);
  };
  const changeOf = ({ check, subject, suggestion }: Finding): string => [check, subject, suggestion].join('\0');
  const [changes, isInScope] = [new Set(fixes.map(changeOf)), scopeTest(context)];
  const whole = { ...context, scope: { ...scope, paths: [] }, policy: { ...policy, ignoresFile: () => false } };
  const inCopies = (await findingsIn(whole, fixes))
    .filter((one) => changes.has(changeOf(one)) && (!isInScope(one.file) || policy.ignoresFile(one.file, one.check)))
    .flatMap(({ fix }) => fix ?? []);
  const reserved = new Reserved();
  const apart = inCopies.filter(({ operations }) => reserved.tryAdd(operations));
  if (apart.length === 0) return added;
  const snapshot = await overlay(context.snapshot, (await planOf(context, apart)).operations);
  const left = new Set((await findingsIn({ ...context, snapshot }, added)).map(({ id }) => id));
  return added.filter(({ id }) => left.has(id));
}

function keyOf({ check, file }: Finding, text: string | undefined): string {
  return [check, file, text].join('\0');
}

export interface Proof {
  /** Tried together, these clear their findings and add none. */
  proven: Fixable[];
  /** These were left out for the finding that each would add. */
  harmful: Map<Finding, Finding>;
}

/** Leaves fixes out until the checks find nothing new with all that remain. */
export async function proveFixes(examination: Examination, fixes: Fixable[]): Promise<Proof> {
  const harmful = new Map<Finding, Finding>();
  let remaining = fixes;
  for (let round = 1; ; round++) {
    const { ineffective, added } = await tryFixes(examination, remaining);
    const [first] = added;
    if (ineffective.length > 0) {
      const dropped = new Set(ineffective);
      remaining = remaining.filter((one) => !dropped.has(one));
    } else if (first) {
      const isBeside = ({ file, line }: Finding): boolean =>
        added.some((one) => one.file === file && one.line === line);
      const suspects =
        round < MOST_ROUNDS ? [await causeOf(examination, remaining, first)] : remaining.filter(isBeside);
      for (const one of suspects.length > 0 ? suspects : remaining) if (one) harmful.set(one, first);
      remaining = remaining.filter((one) => !harmful.has(one));
    } else {
      return { proven: remaining, harmful };
    }
  }
}

/** The fixes that hold in each of several examinations of one project, such as one for each rule. */
export async function provenInAll(examinations: Examination[], fixes: Fixable[]): Promise<Fixable[]> {
  for (const examination of examinations) {
    const { proven } = await proveFixes(examination, fixes);
    if (proven.length < fixes.length) return provenInAll(examinations, proven);
  }
  return fixes;
}

/** The first fix that, with those before it, adds this finding. */
async function causeOf(examination: Examination, fixes: Fixable[], finding: Finding): Promise<Fixable | undefined> {
  let [low, high] = [0, fixes.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    const { added } = await tryFixes(examination, fixes.slice(0, middle + 1));
    if (added.some(({ id }) => id === finding.id)) high = middle;
    else low = middle + 1;
  }
  return fixes[low];
}
