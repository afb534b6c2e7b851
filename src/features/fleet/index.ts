export { checkFleet } from './fleet.ts';
export { inspect } from './inspect.ts';
export { fleetJson, renderFleet, repositoriesCounted, standingOf } from './report/text.ts';
export type { Job } from './result.ts';
export { serverAt } from './workers/connection.ts';
export { LocalWorkers, type WorkerOptions } from './workers/local-workers.ts';
export { serveParent } from './workers/pool.ts';
export { joinQueue } from './workers/queue-worker.ts';

export const loadFleetPage = () => import('./report/page.ts');
