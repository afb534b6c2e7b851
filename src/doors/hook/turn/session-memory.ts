import { Cache } from '../../../core/cache.ts';
import { digestOf } from '../../../core/digest.ts';
import { StateStore } from '../../../core/state.ts';
import type { Session } from '../session/session.ts';
import type { Checkpoint } from './checkpoint.ts';

const VERSION = 1;

/** One session's checkpoint. It holds uncommitted text, so it goes when the session ends, or else with the cache. */
export class SessionMemory {
  private readonly cache: Cache;
  private readonly name: string;

  constructor({ id, cwd }: Pick<Session, 'id' | 'cwd'>, env: NodeJS.ProcessEnv) {
    this.cache = new Cache(StateStore.open(env));
    this.name = `turn-${digestOf(id || cwd)}`;
  }

  read(): Checkpoint | undefined {
    const { version, ...checkpoint } = JSON.parse(this.cache.read(this.name)?.toString() ?? '{}');
    return version === VERSION ? checkpoint : undefined;
  }

  /** False if it could not be kept. */
  write(checkpoint: Checkpoint): boolean {
    const bytes = Buffer.from(JSON.stringify({ version: VERSION, ...checkpoint }));
    this.cache.write(this.name, bytes);
    return this.cache.read(this.name)?.equals(bytes) === true;
  }

  forget(): void {
    this.cache.remove(this.name);
  }
}
