import type { CheckContext, CheckOutcome } from '../../../core/check.ts';
import type { Network } from '../../../core/network.ts';

/** The outcome of a check that uses the network. */
export async function networkOutcome(
  context: CheckContext,
  find: (context: CheckContext, network: Network) => Promise<CheckOutcome>,
): Promise<CheckOutcome> {
  const network = await context.network?.();
  return network
    ? find(context, network)
    : { observations: [], files: [], skipped: 'it uses the network, so --only must name it on the command line' };
}
