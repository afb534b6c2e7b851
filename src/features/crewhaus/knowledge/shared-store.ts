import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../../../core/errors.ts';

const STORE = '.crewhaus-shared';

interface Choice {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The value of `--shared`. */
  shared?: string;
}

/**
 * The store that was named, or else the one in `home`. CrewHaus's defaults for that differ between sync and retirement,
 * and a push is never undone, so no second store is started by default where one lies in or above `start`.
 */
export function sharedStoreOf({ cwd, env, shared }: Choice, home: string, start = home): string {
  const named = shared ?? (env.CREWHAUS_SHARED_DIR || undefined);
  if (named !== undefined) return resolve(cwd, named);
  const usual = join(home, STORE);
  const other = fs.existsSync(usual) ? undefined : nearestStore(start);
  if (other === undefined) return usual;
  throw new Refusal(`There is no store at ${usual}, but there is one at ${other}. No files were modified.`, {
    code: 'ambiguous-store',
    hint: 'Name with --shared the one to use, or to start.',
  });
}

function nearestStore(folder: string): string | undefined {
  const store = join(folder, STORE);
  if (fs.existsSync(store)) return store;
  return dirname(folder) === folder ? undefined : nearestStore(dirname(folder));
}
