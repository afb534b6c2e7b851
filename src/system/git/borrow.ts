import { Git } from './git.ts';
import { openRepository } from './repository.ts';

/** Makes an empty folder a repository with the project's commits, no files, and no way to push back. */
export async function borrowHistory(root: string, folder: string, env: NodeJS.ProcessEnv): Promise<void> {
  const repository = await openRepository(root, env);
  if (typeof repository === 'string') return;
  const git = new Git(folder, env);
  const options = { env: { GIT_ALLOW_PROTOCOL: 'file' }, hint: 'Free some space, or set TMPDIR.' };
  // The clone of a partial clone would have to fetch. Its files alone still serve most commands.
  const { status } = await git.run(
    ['clone', '--quiet', '--shared', '--no-checkout', '--template=', '--origin=origin', '--', root, '.'],
    options,
  );
  if (status !== 0) return;
  await git.output(['config', '--remove-section', 'remote.origin'], options);
  if (repository.head !== undefined) await git.run(['read-tree', repository.head]);
}
