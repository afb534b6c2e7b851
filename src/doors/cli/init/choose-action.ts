import { UserError } from '../../../core/errors.ts';
import { ACTION_ADDRESS } from '../../../formats/github-workflows.ts';
import { findTarget, serverOf } from '../../../system/github/target.ts';
import { mayAsk } from '../collect.ts';
import type { Invocation } from '../command.ts';
import { ownAddress } from './own-address.ts';

/** What follows `uses:` in the workflows. Nothing is guessed: a guessed name may be anybody's repository. */
export async function chooseAction(invocation: Invocation, root: string, given: string | undefined): Promise<string> {
  const { env } = invocation;
  if (given !== undefined && isComplete(given)) return given;
  const [{ repository, commit, tag }, target] = await Promise.all([ownAddress(env), findTarget(root, env)]);
  const ref = commit && tag ? `${commit} # ${tag}` : (commit ?? tag);
  // `uses` names no host. The same name on another server is another repository.
  const isReachable = repository?.host === (target ?? serverOf(env)).host;
  const name = given ?? (repository && isReachable ? `${repository.owner}/${repository.repo}` : undefined);
  if (name !== undefined && ref !== undefined) return `${name}@${ref}`;

  const form = ref === undefined ? `${name ?? 'OWNER/NAME'}@REF` : 'OWNER/NAME';
  const lack = name === undefined ? 'repository on your GitHub holds harness-gc' : `commit of ${name} to use`;
  const question = `Which ${lack}? Write it as ${form}`;
  const answer = mayAsk(invocation, {}) ? await ask(invocation, question, ref) : undefined;
  if (answer !== undefined) return isComplete(answer) ? answer : `${answer}@${ref}`;
  throw new UserError(`No workflow was written, since this copy cannot tell which ${lack}.`, {
    code: 'usage',
    hint: `Add --action ${form}${ref === undefined ? ", where REF is a release's tag or a commit id" : ''}.`,
  });
}

function isComplete(address: string): boolean {
  return address.includes('@') || address.startsWith('./');
}

/** Undefined if the user cancels. */
async function ask({ progress }: Invocation, message: string, ref: string | undefined): Promise<string | undefined> {
  const { isCancel, text } = await import('@clack/prompts');
  const validate = (value = ''): string | undefined => {
    if (!ACTION_ADDRESS.test(value.trim())) return 'That is no address of an Action.';
    return ref === undefined && !isComplete(value.trim()) ? 'Add @ and a tag or a commit id.' : undefined;
  };
  progress.stop();
  const answer = await text({ output: process.stderr, message, validate });
  return isCancel(answer) ? undefined : answer.trim();
}
