import { digestOf } from '../../../core/digest.ts';
import { UserError } from '../../../core/errors.ts';
import { StateStore } from '../../../core/state.ts';
import { stringsOf, textAt, valueAt } from '../../../formats/data.ts';

const VERSION = 1;

export interface Remembered {
  /** Until a session has started here, the hook only reports. */
  hasStarted: boolean;
  /** What the person has been told, so that it is said once. */
  toldSkills: string;
  toldReflections: string;
  /** Messages that wait for the next start. */
  news: string[];
}

/** What the hooks remember of one project. Losing it costs a message, so no failure is an error. */
export class HookMemory {
  private readonly state: StateStore;
  private readonly name: string;

  constructor(env: NodeJS.ProcessEnv, root: string) {
    this.state = StateStore.open(env);
    this.name = `hooks/${digestOf(root)}`;
  }

  read(): Remembered {
    const stored = forgiving(() => this.state.read(this.name));
    const record = valueAt(stored, 'version') === VERSION ? stored : undefined;
    return {
      hasStarted: valueAt(record, 'hasStarted') === true,
      toldSkills: textAt(record, 'toldSkills'),
      toldReflections: textAt(record, 'toldReflections'),
      news: stringsOf(valueAt(record, 'news')),
    };
  }

  /** False if it could not be kept. */
  update(changes: Partial<Remembered>): boolean {
    const before = this.read();
    const after = { ...before, ...changes };
    const write = (): boolean => {
      this.state.write(this.name, { version: VERSION, ...after });
      return true;
    };
    return JSON.stringify(after) === JSON.stringify(before) || forgiving(write) === true;
  }

  keepForLater(messages: string[]): void {
    this.update({ news: [...new Set([...this.read().news, ...messages])] });
  }
}

function forgiving<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
