export { staleStatement } from './checks/stale-statement.ts';
export { coverageByFile } from './coverage.ts';
export { reviewsOf } from './ledger/reviews.ts';

export const loadReview = () => import('./on-request.ts');
export type { AgentOptions, Asked } from './agent.ts';
export type { LinePlace } from './ledger/moves.ts';
export type { Review } from './review.ts';
