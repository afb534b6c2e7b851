import { serveParent } from '../../../system/fleet/pool.ts';
import { inspect } from '../../../workflows/fleet/inspect.ts';
import type { Invocation, Outcome } from '../../command.ts';

export async function serve({ env }: Invocation): Promise<Outcome> {
  await serveParent((request, onNotice) => inspect(request, { env, onNotice }));
  return { status: 'done', render: () => '' };
}
