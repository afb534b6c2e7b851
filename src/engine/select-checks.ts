import type { Category, ListedCheck } from '../core/check.ts';
import { UserError } from '../core/errors.ts';
import { extensions } from './extensions.ts';

const BY_DEFAULT: Category[] = ['documentation', 'harness', 'memory'];

/** `only` and `skip` hold check ids and categories. */
export async function selectChecks(only: string[] | undefined, skip: string[] = []): Promise<ListedCheck[]> {
  const checks = await extensions().checks();
  const isNamed = ({ id, category }: ListedCheck, names: string[]): boolean =>
    names.includes(id) || names.includes(category);
  const unknown = [...(only ?? []), ...skip].find((name) => !checks.some((check) => isNamed(check, [name])));
  if (unknown !== undefined) {
    throw new UserError(`There is no check or category named "${unknown}".`, {
      code: 'unknown-check',
      hint: '`harness-gc explain` lists them.',
    });
  }
  return checks.filter((check) => isNamed(check, only ?? BY_DEFAULT) && !isNamed(check, skip));
}

/** The ids and categories of all checks. */
export async function checkNames(): Promise<string[]> {
  return (await extensions().checks()).flatMap(({ id, category }) => [id, category]);
}
