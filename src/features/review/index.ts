export { staleStatement } from './checks/stale-statement.ts';

export const loadReview = () => import('./on-request.ts');
export type { AgentOptions, Asked } from './agent.ts';
export type { Recorded, Review } from './review.ts';
