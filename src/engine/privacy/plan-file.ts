import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../core/errors.ts';
import { type Plan, PROJECT } from '../../core/plan/plan.ts';
import { Visibility } from '../../system/git/visibility.ts';

/** A saved plan quotes the files that it changes, and a preview may add no ignore rule for it. */
export async function refuseExposedPlan(
  { project, file, env }: { project: string; file: string; env?: NodeJS.ProcessEnv },
  { operations }: Plan,
): Promise<void> {
  const git = new Visibility(project, env);
  if (!fs.existsSync(dirname(file))) return;
  const target = join(fs.realpathSync.native(dirname(file)), basename(file));
  if (!git.isInCheckout(target)) return;
  const quoting = operations.filter(({ op }) => op === 'edit' || op === 'append' || op === 'create');
  const paths = quoting.flatMap((one) =>
    one.root === PROJECT ? [one.path, ...(('from' in one && one.from) || [])] : [],
  );
  const ignored = await git.ignoredAmong([target, ...paths.map((path) => join(project, path))]);
  const secret = paths.find((path) => ignored.has(join(project, path)));
  const personal = quoting.find(({ root }) => root !== PROJECT);
  const quoted = secret ?? (personal && `${personal.root}/${personal.path}`);
  if (quoted === undefined || ignored.has(target)) return;
  throw new Refusal(
    `The plan quotes ${quoted}, which git does not see, and git would see ${file}. No files were modified.`,
    {
      code: 'would-expose',
      hint: 'Give --save-plan a file outside the repository, or one that git ignores.',
    },
  );
}
