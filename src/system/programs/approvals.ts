import { digestOf } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import type { StateStore } from '../../core/state.ts';

const VERSION = 1;

/** What the user has approved in one project: for each command, the hash of all that it depends on. */
export class Approvals {
  private readonly state: StateStore;
  private readonly root: string;
  private readonly record: string;

  constructor(state: StateStore, root: string) {
    this.state = state;
    this.root = root;
    this.record = `trust/${digestOf(root)}`;
  }

  read(): Map<string, unknown> {
    const value = this.state.read(this.record);
    if (value === undefined) return new Map();
    if (
      value instanceof Object &&
      'version' in value &&
      value.version === VERSION &&
      'commands' in value &&
      value.commands instanceof Object
    )
      return new Map(Object.entries(value.commands));
    throw new UserError(`${this.record}.json in ${this.state.folder} has a newer or unknown format.`, {
      code: 'state-too-new',
      hint: 'Upgrade harness-gc, or move that file away.',
    });
  }

  write(commands: Map<string, string>): void {
    this.state.write(this.record, { version: VERSION, root: this.root, commands: Object.fromEntries(commands) });
  }
}
