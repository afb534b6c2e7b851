import { inspect, serveParent } from '../../../../features/fleet/index.ts';
import type { Invocation, Outcome } from '../../command.ts';

export async function serve({ env }: Invocation): Promise<Outcome> {
  await serveParent((request, onNotice) => inspect(request, { env, onNotice }));
  return { status: 'done', render: () => '' };
}
