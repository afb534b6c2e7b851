import type { Category, Check } from '../core/check.ts';
import { UserError } from '../core/errors.ts';
import { lazy } from '../core/memo.ts';
import { CHECKS } from '../doors/checks.ts';

const BY_DEFAULT: Category[] = ['documentation', 'harness', 'memory'];

/** `only` and `skip` hold check ids and categories. */
export function selectChecks(only: string[] | undefined, skip: string[] = []): Check[] {
  const isNamed = ({ id, category }: Check, names: string[]): boolean => names.includes(id) || names.includes(category);
  const unknown = [...(only ?? []), ...skip].find((name) => !CHECKS.some((check) => isNamed(check, [name])));
  if (unknown !== undefined) {
    throw new UserError(`There is no check or category named "${unknown}".`, {
      code: 'unknown-check',
      hint: '`harness-gc explain` lists them.',
    });
  }
  return CHECKS.filter((check) => isNamed(check, only ?? BY_DEFAULT) && !isNamed(check, skip));
}

/** The ids and categories of all checks. */
export const checkNames = lazy(() => CHECKS.flatMap(({ id, category }): string[] => [id, category]));
