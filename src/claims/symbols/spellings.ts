import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { nameOf } from '../../core/paths.ts';
import { isTest, wordsOfName } from '../../documents/names.ts';

/** `dry-run`, `dry_run`, `dryRun`, `DryRun` and `DRY_RUN`. Libraries derive flags, keys and variables from one another. */
export function spellingsOf(name: string): string[] {
  const words = wordsOfName(name);
  const pascal = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  const camel = pascal.charAt(0).toLowerCase() + pascal.slice(1);
  return unique([name, words.join('-'), words.join('_'), camel, pascal, words.join('_').toUpperCase()]);
}

/** A file or folder that is called so, whatever its extension. A test that is left over does not count. */
export function pathCalled({ snapshot: { paths } }: CheckContext, name: string): string | undefined {
  return paths.filesBy(withoutExtensions, name).findLast((path) => !isTest(path)) ?? paths.named(name)[0];
}

function withoutExtensions(path: string): string {
  return nameOf(path).replace(/(?<=.)\..*/, '');
}
