import { inspect } from '../../../../features/fleet/inspect.ts';
import { serveParent } from '../../../../features/fleet/workers/pool.ts';
import type { Invocation, Outcome } from '../../command.ts';

export async function serve({ env }: Invocation): Promise<Outcome> {
  await serveParent((request, onNotice) => inspect(request, { env, onNotice }));
  return { status: 'done', render: () => '' };
}
