// Git need not be asked again while the files behind its answer are unchanged. Their stamps are kept in groups, such as
// those of the settings or of one ref, which several answers may share.

import { sha256 } from '../../../core/digest.ts';
import { stampHolds } from '../../../core/stamp.ts';

export type Stamps = [path: string, stamp: string][];

export interface GitStamps {
  /** The top folder of the repository. */
  root: string;
  /** A digest of those that git reads. */
  variables: string;
  /** By name. One that is missing cannot be stamped in this repository. */
  groups: Record<string, Stamps>;
}

export const SETTINGS = 'settings';

const READ_BY_GIT = /^(?:GIT_|(?:DEVELOPER_DIR|HOME|PATH|SUDO_UID|XDG_CONFIG_HOME)$)/;

export function digestOfVariables(env: NodeJS.ProcessEnv): string {
  const names = Object.keys(env).filter((name) => READ_BY_GIT.test(name));
  return sha256(JSON.stringify(names.sort().map((name) => [name, env[name]])));
}

/** None if the settings have changed, since they say where git looks for all the rest. */
export function groupsThatHold({ variables, groups }: GitStamps, env: NodeJS.ProcessEnv): Map<string, Stamps> {
  const holds = (name: string): boolean => groups[name]?.every(([path, stamp]) => stampHolds(path, stamp)) === true;
  if (variables !== digestOfVariables(env) || !holds(SETTINGS)) return new Map();
  return new Map(Object.entries(groups).filter(([name]) => name === SETTINGS || holds(name)));
}
