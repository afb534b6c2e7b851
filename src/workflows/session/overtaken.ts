import { isLostRace } from '../races.ts';
import { type Answer, complaintOf, SILENCE } from './session.ts';

/** Sessions start and end side by side. It is no news that another one's hook was quicker, or is still at it. */
export function complaintUnlessOvertaken(error: unknown): Answer {
  return isLostRace(error) ? SILENCE : complaintOf(error);
}
