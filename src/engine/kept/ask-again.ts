import type { FullReply } from '../../core/recording.ts';
import { replyOf } from '../../system/git/answers.ts';
import { Git } from '../../system/git/git.ts';
import { GitStamper } from '../../system/git/stamps/take.ts';
import type { KeptReply } from './conditions.ts';

export interface Asking {
  stamper: GitStamper;
  answers: Promise<{ then: KeptReply; now: FullReply }[]>;
}

export function askAgain(kept: KeptReply[], env: NodeJS.ProcessEnv): Asking {
  const stamper = new GitStamper(env, 'renewal');
  const answers = kept.map(async (then) => {
    const { folder, args, ...options } = then.question;
    return { then, now: replyOf(args, await new Git(folder, env).unrecorded().run(args, options)) };
  });
  return { stamper, answers: Promise.all(answers) };
}
