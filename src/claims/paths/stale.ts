import type { Observation } from '../../core/finding.ts';
import type { Facts } from './facts.ts';

/** Which check a reference belongs to. */
export type Use = 'path' | 'link' | 'script';

export interface Stale {
  use: Use;
  facts: Facts;
  observation: Observation;
}
