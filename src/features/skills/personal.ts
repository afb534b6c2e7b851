import type { Usage } from '../../core/usage.ts';
import { takeIn } from './intake.ts';
import { LoggedUser } from './logged-user.ts';

/** Reads what is new in the transcripts when it is first asked for the usage. */
export class ThisUser extends LoggedUser {
  override usage(watched: string[]): Usage {
    this.intake ??= takeIn(this.log(), this.backlog(), this.env, watched);
    return super.usage(watched);
  }
}
