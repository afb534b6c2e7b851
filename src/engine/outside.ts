import type { CheckContext } from '../core/check.ts';
import { lazy } from '../core/memo.ts';
import type { Policy } from '../core/policy/policy.ts';
import type { Snapshot } from '../core/snapshot/snapshot.ts';
import { StateStore } from '../core/state.ts';
import type { ProjectOptions } from './project.ts';

/** The ways in which a check can start a program or use the network. A bare `check` loads neither. */
export function outsideWorld(
  root: string,
  onDisk: Snapshot | undefined,
  { limits }: Policy,
  { env = process.env, trust = false, only, isConfined, keepsNetwork, onNotice }: ProjectOptions,
): Pick<CheckContext, 'tools' | 'network'> {
  const tools = lazy(async () => {
    const [{ ProjectTools }, { Approvals }] = await Promise.all([
      import('../system/programs/project-tools.ts'),
      import('../system/programs/approvals.ts'),
    ]);
    return new ProjectTools({
      root,
      onDisk,
      env,
      trustsAll: trust,
      isConfined,
      approvals: new Approvals(StateStore.open(env), root),
    });
  });
  const network = lazy(async () =>
    (await import('../features/code/registries/network.ts')).theNetwork({
      root,
      env,
      seconds: limits.networkSeconds,
      isTrusted: trust,
      onNotice,
    }),
  );
  return { tools, network: only === undefined || (isConfined && !keepsNetwork) ? undefined : network };
}
