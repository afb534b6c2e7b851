import { messageOf, UserError } from '../../../core/errors.ts';

/** Plain JSON, since a worker gets it too. */
export interface Session {
  event: 'session-start' | 'session-end';
  cwd: string;
  /** Not resumed, cleared or compacted. */
  isStartup: boolean;
  now?: number;
  /** After this time nobody waits for the answer. */
  deadline: number;
}

export interface Answer {
  /** Lines for the agent. */
  context: string[];
  /** Sentences for the person. */
  messages: string[];
  hasMovedSkills?: boolean;
}

export const SILENCE: Answer = { context: [], messages: [] };

export function complaintOf(error: unknown): Answer {
  return { context: [], messages: [error instanceof UserError ? `${error.message} ${error.hint}` : messageOf(error)] };
}
