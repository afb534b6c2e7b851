import type { ListedCheck } from '../../core/check.ts';
import { uniqueBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { amount } from '../../core/text/phrases.ts';
import { onePerPlace, placeKeyOf } from '../../engine/findings.ts';
import type { RuleResult } from './rule-report.ts';

/** `Auto-fix: true` only gives permission: the fix has to be safe as well. */
export function autoFixesOf(results: RuleResult[]): Finding[] {
  const permitted = results.flatMap(({ autoFix, findings }) => (autoFix ? findings : []));
  return uniqueBy(
    permitted.filter(({ fix }) => fix?.safety === 'safe'),
    ({ id }) => id,
  );
}

/** Where the `checks` of two rules report the same words, one finding stays: the one to be fixed, or else as in `check`. */
export function withoutRepeats(results: RuleResult[], checks: ListedCheck[]): RuleResult[] {
  const isBuiltIn = ({ check }: Finding): boolean => checks.some(({ id }) => id === check);
  const toFix = autoFixesOf(results).filter(isBuiltIn);
  const settled = new Set(toFix.map(placeKeyOf));
  const others = results
    .flatMap(({ findings }) => findings)
    .filter((one) => isBuiltIn(one) && !settled.has(placeKeyOf(one)));
  const kept = new Set([...toFix, ...onePerPlace(others, checks)].map(({ id }) => id));
  const isRepeat = (finding: Finding): boolean => isBuiltIn(finding) && !kept.has(finding.id);
  return results.map((result) => {
    const repeats = result.findings.filter(isRepeat);
    if (repeats.length === 0) return result;
    return {
      ...result,
      findings: result.findings.filter((one) => !isRepeat(one)),
      unlisted: [...result.unlisted, ...repeats],
      notes: [...result.notes, `another rule lists ${amount(repeats.length, 'finding')} of this one`],
    };
  });
}
