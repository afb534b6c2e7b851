import type { Network, NetworkOptions } from '../core/network.ts';
import type { Personal } from '../core/usage.ts';
import { loadNetwork } from '../features/code/index.ts';
import { ThisUser } from '../features/skills/index.ts';

export async function openNetwork(options: NetworkOptions): Promise<Network> {
  return (await loadNetwork()).theNetwork(options);
}

export function openPersonal(root: string, env: NodeJS.ProcessEnv): Personal {
  return new ThisUser(root, env);
}
